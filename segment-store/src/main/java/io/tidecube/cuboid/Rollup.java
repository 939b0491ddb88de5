package io.tidecube.cuboid;

import io.tidecube.column.Batch;
import io.tidecube.column.CodedColumn;
import io.tidecube.column.Column;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Events;
import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.column.Selection;
import io.tidecube.kernel.GroupedRows;
import io.tidecube.kernel.Grouper;
import io.tidecube.kernel.RowOrder;
import io.tidecube.measure.Accumulator;
import io.tidecube.measure.Measure;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Builds rows of one cuboid in memory, from events or from the rows of a cuboid that covers it. */
public final class Rollup {
  private final Cuboid cuboid;
  private final ZoneId zone;
  private final Grouper grouper;
  private final List<Accumulator> accumulators;

  public Rollup(Cuboid cuboid, ZoneId zone) {
    this.cuboid = cuboid;
    this.zone = zone;
    grouper =
        new Grouper(
            Stream.concat(Stream.of(ColumnType.TIMESTAMP), cuboid.keys().stream().map(Field::type))
                .toList());
    accumulators = cuboid.measures().stream().map(Measure::newAccumulator).toList();
  }

  /**
   * Adds events whose times are already floored to the cuboid's level. Their exact distinct counts
   * must follow, through {@link #addIds}.
   */
  public GroupedRows addValues(Events events) {
    GroupedRows rows =
        group(
            events.values(Field.TIME_ID),
            key -> events.values(key.id()),
            Selection.all(events.size()));
    accumulate(events, rows, false);
    return rows;
  }

  /** Takes the ids by field, of the events that gave these rows. */
  public void addIds(Map<Integer, LongColumn> ids, GroupedRows rows) {
    accumulate(new Events(rows.count(), Map.of(), ids), rows, true);
  }

  private void accumulate(Events events, GroupedRows rows, boolean distinct) {
    for (int i = 0; i < accumulators.size(); i++) {
      Measure measure = cuboid.measures().get(i);
      if ((measure.kind() == Measure.Kind.COUNT_DISTINCT) == distinct) {
        accumulators.get(i).add(measure.inputsFrom(events), rows);
      }
    }
  }

  public void merge(CuboidRows source, Selection selection) {
    CodedColumn time = source.time();
    if (source.cuboid().level() != cuboid.level()) {
      time = time.withDictionary(cuboid.level().floor((LongColumn) time.dictionary(), zone));
    }
    GroupedRows rows = group(time, source::key, selection);
    for (int i = 0; i < accumulators.size(); i++) {
      source.mergeInto(accumulators.get(i), cuboid.measures().get(i), rows);
    }
  }

  private GroupedRows group(Column time, Function<Field, Column> keys, Selection rows) {
    return GroupedRows.assign(
        grouper, Stream.concat(Stream.of(time), cuboid.keys().stream().map(keys)).toList(), rows);
  }

  public int size() {
    return grouper.groupCount();
  }

  /** How many rows are earlier than a time. */
  public int rowsBefore(long time) {
    long[] times = ((LongColumn) grouper.key(0).plain()).values();
    int rows = 0;
    for (long each : times) {
      rows += each < time ? 1 : 0;
    }
    return rows;
  }

  public long retainedBytes() {
    return grouper.retainedBytes()
        + accumulators.stream().mapToLong(Accumulator::retainedBytes).sum();
  }

  /** Forgets every row, and keeps the memory for the next ones. */
  public void clear() {
    grouper.clear();
    accumulators.forEach(Accumulator::clear);
  }

  /** The rows so far, ordered by time and then by each key. */
  public Batch sorted() {
    List<CodedColumn> keys = grouper.keys().stream().map(RowOrder::ranked).toList();
    Selection order = RowOrder.of(keys, size());
    List<Column> columns = new ArrayList<>();
    keys.forEach(key -> columns.add(key.take(order)));
    accumulators.forEach(accumulator -> columns.addAll(accumulator.write(order)));
    return new Batch(size(), columns);
  }
}
