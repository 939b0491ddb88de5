package io.tidecube.segment;

import static java.util.Objects.requireNonNull;

import io.tidecube.column.Column;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.cuboid.CuboidRows;
import io.tidecube.measure.Measure;
import io.tidecube.parquet.ParquetFile;
import io.tidecube.parquet.ParquetWriter;
import org.jspecify.annotations.Nullable;

/** One row group of a {@link Part}, whose columns are decoded when asked for. */
public final class RowGroup {
  /** Names a row group, as one layout shows it, among all files and for ever. */
  public record Id(String path, int index, @Nullable Layout layout, @Nullable Cuboid shown) {}

  private final PartReader reader;
  private final Part part;
  private final ParquetFile file;
  private final int index;

  private final long minTime;
  private final long maxTime;

  RowGroup(PartReader reader, Part part, ParquetFile file, int index) {
    this.reader = reader;
    this.part = part;
    this.file = file;
    this.index = index;

    minTime = file.min(index, 0);
    maxTime = file.max(index, 0);
  }

  /** These rows for one use by one thread, holding on to each column that is asked for. */
  public CuboidRows open() {
    @Nullable Column[] loaded = new Column[part.cuboid().columnCount()];
    return new CuboidRows() {
      @Override
      public Cuboid cuboid() {
        return part.cuboid();
      }

      @Override
      public int size() {
        return RowGroup.this.size();
      }

      @Override
      public Column column(int column) {
        Column values = loaded[column];
        if (values == null) {
          values =
              repeatsEventCount(column)
                  ? column(part.cuboid().columnOf(Measure.COUNT_ALL))
                  : reader.cached(id(), column, () -> decode(column));
          loaded[column] = values;
        }
        return values;
      }
    };
  }

  private boolean repeatsEventCount(int column) {
    int stored = part.storedColumn(column);
    return stored != Layout.FILLED
        && file.isAllNull(index, stored)
        && part.cuboid().isCountOfValues(column);
  }

  private Column decode(int column) {
    int stored = part.storedColumn(column);
    if (stored == Layout.FILLED) {
      return requireNonNull(part.layout())
          .fill(
              part.cuboid(),
              column,
              size(),
              () -> decode(part.cuboid().columnOf(Measure.COUNT_ALL)));
    }
    return file.read(index, stored, PartWriter.schema("", part.cuboid()).get(column).type());
  }

  public Id id() {
    return new Id(
        part.file().path(), index, part.layout(), part.layout() == null ? null : part.cuboid());
  }

  public Cuboid cuboid() {
    return part.cuboid();
  }

  public int size() {
    return file.rows(index);
  }

  public long uncompressedBytes() {
    return file.uncompressedBytes(index);
  }

  public long minTime() {
    return minTime;
  }

  public long maxTime() {
    return maxTime;
  }

  /** Whether the file holds exactly this cuboid's columns. */
  public boolean isStoredAs(Cuboid cuboid) {
    return part.layout() == null && part.cuboid().equals(cuboid);
  }

  void copyTo(ParquetWriter writer) {
    writer.copy(file, index);
  }
}
