package io.tidecube.segment;

import io.tidecube.column.Batch;
import io.tidecube.column.CodedColumn;
import io.tidecube.column.Column;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.cuboid.CuboidRows;
import io.tidecube.measure.Measure;
import io.tidecube.parquet.ParquetWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Writes the file of one {@link Part}. */
public final class PartWriter implements AutoCloseable {
  private static final int MIN_ROWS_TO_SET_LATE_APART = 16_384;
  private static final LongColumn NULL_COUNT = new LongColumn(1, new long[1], new boolean[] {true});

  private final Cuboid cuboid;
  private final ParquetWriter file;
  private long minTime = Long.MAX_VALUE;
  private long maxTime = Long.MIN_VALUE;

  public PartWriter(FileSink sink, String timeColumn, Cuboid cuboid) {
    this.cuboid = cuboid;
    file = sink.newFile(schema(timeColumn, cuboid));
  }

  static List<Field> schema(String timeColumn, Cuboid cuboid) {
    List<Field> schema = new ArrayList<>();
    schema.add(new Field(Field.TIME_ID, timeColumn, ColumnType.TIMESTAMP));
    schema.addAll(cuboid.keys());
    for (Measure measure : cuboid.measures()) {
      measure
          .state()
          .forEach(state -> schema.add(new Field(-1, measure + state.suffix(), state.type())));
    }
    return schema;
  }

  /** Appends at least one row, in ascending order of time. */
  public void write(Batch whole) {
    Batch batch = withoutRepeatedCounts(whole);
    CuboidRows rows = CuboidRows.of(cuboid, batch);
    long first = rows.timeAt(0);
    long last = rows.timeAt(batch.size() - 1);
    cover(first, last);
    // A few late rows get a row group of their own, or they would stretch the range of a large one.
    long bulkStart = rows.timeAt(batch.size() / 32);
    if (batch.size() >= MIN_ROWS_TO_SET_LATE_APART && bulkStart - first > (last - bulkStart) / 2) {
      int late = rows.firstRowFrom(bulkStart);
      file.write(batch, 0, late);
      file.write(batch, late, batch.size());
    } else {
      file.write(batch);
    }
  }

  /** A column's count is mostly that of the events, and is then stored as NULL. */
  private Batch withoutRepeatedCounts(Batch batch) {
    List<Column> columns = new ArrayList<>(batch.columns());
    for (Measure measure : cuboid.measures()) {
      int column = cuboid.columnOf(measure);
      if (cuboid.isCountOfValues(column)
          && Arrays.equals(
              counts(batch, measure),
              0,
              batch.size(),
              counts(batch, Measure.COUNT_ALL),
              0,
              batch.size())) {
        columns.set(column, CodedColumn.constant(batch.size(), NULL_COUNT));
      }
    }
    return new Batch(batch.size(), columns);
  }

  private long[] counts(Batch batch, Measure measure) {
    return ((LongColumn) batch.column(cuboid.columnOf(measure)).plain()).values();
  }

  /** Appends a row group of the same cuboid, without decoding it. */
  public void copy(RowGroup rows) {
    cover(rows.minTime(), rows.maxTime());
    rows.copyTo(file);
  }

  private void cover(long from, long to) {
    minTime = Math.min(minTime, from);
    maxTime = Math.max(maxTime, to);
  }

  public long minTime() {
    return minTime;
  }

  public long maxTime() {
    return maxTime;
  }

  public Part finish(Part.Role role) {
    List<Long> measureBytes = new ArrayList<>();
    for (Measure measure : cuboid.measures()) {
      int first = cuboid.columnOf(measure);
      measureBytes.add(
          IntStream.range(first, first + measure.state().size()).mapToLong(file::bytesOf).sum());
    }
    return new Part(cuboid, role, file.finish(), file.rows(), List.copyOf(measureBytes), null);
  }

  @Override
  public void close() {
    file.close();
  }
}
