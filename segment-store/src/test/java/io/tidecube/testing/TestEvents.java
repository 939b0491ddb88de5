package io.tidecube.testing;

import io.tidecube.column.Column;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Events;
import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.cube.Cube;
import io.tidecube.segment.FileSink;
import io.tidecube.segment.Lineage;
import io.tidecube.segment.LiveSegmentBuilder;
import io.tidecube.segment.Segment;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Turns rows of boxed values into {@link Events}, with a dictionary of its own for distinct ids.
 */
public final class TestEvents {
  private final Cube cube;
  private final Map<Field, Map<Object, Long>> dictionaries = new HashMap<>();

  public TestEvents(Cube cube) {
    this.cube = cube;
  }

  /** The same dictionaries, under a later definition. */
  public TestEvents of(Cube changed) {
    TestEvents events = new TestEvents(changed);
    events.dictionaries.putAll(dictionaries);
    return events;
  }

  /** Each row is an Instant, then a value or null for each of the cube's columns. */
  public Events of(List<Object[]> rows) {
    Map<Integer, Column> values = new HashMap<>();
    Map<Integer, LongColumn> ids = new HashMap<>();
    values.put(
        Field.TIME_ID,
        new LongColumn(
            rows.stream()
                .mapToLong(
                    row ->
                        cube.time()
                            .grain()
                            .floor(ColumnType.micros((Instant) row[0]), cube.time().zone()))
                .toArray()));
    for (Field field : cube.columns()) {
      int index = cube.columns().indexOf(field) + 1;
      List<Object> boxed = rows.stream().map(row -> row[index]).toList();
      values.put(field.id(), Column.of(field.type(), boxed));
      if (cube.distinctFields().contains(field)) {
        ids.put(
            field.id(),
            (LongColumn)
                Column.of(
                    ColumnType.BIGINT, boxed.stream().map(value -> idOf(field, value)).toList()));
      }
    }
    return new Events(rows.size(), values, ids);
  }

  /** An uncommitted live segment of at least one row. */
  public Segment segment(FileSink sink, List<Object[]> rows) {
    LiveSegmentBuilder builder = new LiveSegmentBuilder(cube);
    builder.add(of(rows));
    return builder.drain().write(sink, Lineage.uncommitted(Lineage.Origin.STREAM, 1));
  }

  private Long idOf(Field field, Object value) {
    Map<Object, Long> dictionary = dictionaries.computeIfAbsent(field, unused -> new HashMap<>());
    return value == null
        ? null
        : dictionary.computeIfAbsent(value, unused -> (long) dictionary.size());
  }
}
