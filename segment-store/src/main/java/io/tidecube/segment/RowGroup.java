package io.tidecube.segment;

import io.tidecube.column.CodedColumn;
import io.tidecube.column.Column;
import io.tidecube.column.Field;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.cuboid.CuboidRows;
import io.tidecube.parquet.ParquetFile;
import io.tidecube.parquet.ParquetWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One row group of a {@link Part}, whose columns are decoded when asked for. */
public final class RowGroup {
  /** Names a row group among all files, for ever. */
  public record Id(String path, int index) {}

  private final PartReader reader;
  private final Part part;
  private final ParquetFile file;
  private final int index;
  private final List<Field> schema;
  private final long minTime;
  private final long maxTime;

  RowGroup(PartReader reader, Part part, ParquetFile file, int index, List<Field> schema) {
    this.reader = reader;
    this.part = part;
    this.file = file;
    this.index = index;
    this.schema = schema;
    minTime = file.min(index, 0);
    maxTime = file.max(index, 0);
  }

  /** These rows for one use by one thread, holding on to each column that is asked for. */
  public CuboidRows open() {
    @Nullable Column[] loaded = new Column[schema.size()];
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
          values = reader.cached(id(), column, () -> decode(column));
          loaded[column] = values;
        }
        return values;
      }
    };
  }

  /** Keys stay coded. States are expanded once, here, unless they are constant. */
  private Column decode(int column) {
    Column values = file.read(index, column, schema.get(column).type());
    boolean constant = values instanceof CodedColumn coded && coded.dictionary().size() == 1;
    return column <= part.cuboid().keys().size() || constant ? values : values.plain();
  }

  public Id id() {
    return new Id(part.file().path(), index);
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

  void copyTo(ParquetWriter writer) {
    writer.copy(file, index);
  }
}
