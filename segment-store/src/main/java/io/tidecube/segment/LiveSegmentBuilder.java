package io.tidecube.segment;

import static java.util.Objects.requireNonNull;

import io.tidecube.column.Batch;
import io.tidecube.column.Events;
import io.tidecube.column.LongColumn;
import io.tidecube.cube.Cube;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.cuboid.CuboidRows;
import io.tidecube.cuboid.Rollup;
import io.tidecube.measure.Measure;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Rolls events up into a cube's root cuboids, and writes them as one live segment. */
public final class LiveSegmentBuilder {
  private final Cube cube;
  private final List<Cuboid> roots;
  private final List<Rollup> rollups;

  public LiveSegmentBuilder(Cube cube) {
    this.cube = cube;
    roots = cube.roots();
    rollups = roots.stream().map(root -> new Rollup(root, cube.time().zone())).toList();
  }

  /** Takes a column for each of {@link Cube#storedFields()}, and ids for each distinct field. */
  public void add(Events events) {
    rollups.forEach(rollup -> rollup.add(events));
  }

  public boolean isEmpty() {
    return rollups.get(0).size() == 0;
  }

  /** The memory held now. Writing needs about as much again. */
  public long retainedBytes() {
    return rollups.stream().mapToLong(Rollup::retainedBytes).sum();
  }

  /** Writes one durable file per root, however many days the events span. Must not be empty. */
  public Segment write(FileSink sink, Lineage lineage) {
    CuboidRows base = null;
    List<Part> parts = new ArrayList<>();
    for (int i = 0; i < roots.size(); i++) {
      Batch rows = rollups.get(i).sorted();
      try (PartWriter writer = new PartWriter(sink, cube.time().field().name(), roots.get(i))) {
        writer.write(rows);
        parts.add(writer.finish(cube.roleOf(roots.get(i))));
      }
      base = i == 0 ? CuboidRows.of(roots.get(0), rows) : base;
    }
    requireNonNull(base);
    return new Segment(
        Segment.newId(),
        Level.LIVE,
        base.timeAt(0),
        base.timeAt(base.size() - 1),
        eventsByDay(base),
        lineage,
        parts);
  }

  private NavigableMap<Long, Long> eventsByDay(CuboidRows base) {
    NavigableMap<Long, Long> events = new TreeMap<>();
    countByDay(base, 0, base.size(), cube.time().zone(), events);
    return events;
  }

  /** Adds the events of a base cuboid's rows {@code [first, end)} to their days. */
  static void countByDay(CuboidRows base, int first, int end, ZoneId zone, Map<Long, Long> events) {
    long[] counts = ((LongColumn) base.state(Measure.COUNT_ALL).get(0).plain()).values();
    for (int from = first; from < end; ) {
      Period day = Period.of(Level.DAY, base.timeAt(from), zone);
      int to = Math.min(end, base.firstRowFrom(day.to()));
      events.merge(day.from(), Arrays.stream(counts, from, to).sum(), Long::sum);
      from = to;
    }
  }
}
