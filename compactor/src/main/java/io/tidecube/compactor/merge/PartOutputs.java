package io.tidecube.compactor.merge;

import static java.util.Objects.requireNonNull;

import io.tidecube.column.Batch;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.cuboid.CuboidRows;
import io.tidecube.segment.Part;
import io.tidecube.segment.PartWriter;
import io.tidecube.segment.Period;
import io.tidecube.segment.RowGroup;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Supplier;

/** The parts of one cuboid that a merge is writing: one for each period, opened on first use. */
final class PartOutputs implements AutoCloseable {
  /** A finished part, with the range of its rows' times. */
  record Written(Part part, long minTime, long maxTime) {}

  private final Cuboid cuboid;
  private final Part.Role role;
  private final NavigableMap<Long, Period> periodsFrom;
  private final Supplier<PartWriter> newWriter;
  private final Map<Period, PartWriter> open = new HashMap<>();
  private final Map<Period, Written> written = new HashMap<>();

  /** A row goes to the period of the last entry at or before its time. */
  PartOutputs(
      Cuboid cuboid,
      Part.Role role,
      NavigableMap<Long, Period> periodsFrom,
      Supplier<PartWriter> newWriter) {
    this.cuboid = cuboid;
    this.role = role;
    this.periodsFrom = periodsFrom;
    this.newWriter = newWriter;
  }

  Cuboid cuboid() {
    return cuboid;
  }

  /**
   * Writes the first rows of a batch that is ordered by time.
   *
   * @param settledBefore no row that is still to come is earlier
   */
  void write(Batch batch, int count, long settledBefore) {
    CuboidRows rows = CuboidRows.of(cuboid, batch);
    for (int from = 0; from < count; ) {
      Long end = periodsFrom.higherKey(rows.timeAt(from));
      int to = end == null ? count : Math.min(count, rows.firstRowFrom(end));
      Period period = periodOf(rows.timeAt(from));
      writerOf(period).write(batch.slice(from, to));
      if (period.to() <= settledBefore) {
        finish(period);
      }
      from = to;
    }
  }

  boolean canCopy(RowGroup rows) {
    return rows.isStoredAs(cuboid)
        && periodsFrom.subMap(rows.minTime(), false, rows.maxTime(), true).isEmpty();
  }

  void copy(RowGroup rows) {
    writerOf(periodOf(rows.minTime())).copy(rows);
  }

  Map<Period, Written> finish() {
    List.copyOf(open.keySet()).forEach(this::finish);
    return written;
  }

  private void finish(Period period) {
    try (PartWriter writer = requireNonNull(open.remove(period))) {
      if (written.put(period, new Written(writer.finish(role), writer.minTime(), writer.maxTime()))
          != null) {
        throw new IllegalStateException("Rows arrived for " + period + " after it was finished");
      }
    }
  }

  private Period periodOf(long time) {
    return requireNonNull(periodsFrom.floorEntry(time)).getValue();
  }

  private PartWriter writerOf(Period period) {
    return open.computeIfAbsent(period, unused -> newWriter.get());
  }

  @Override
  public void close() {
    open.values().forEach(PartWriter::close);
  }
}
