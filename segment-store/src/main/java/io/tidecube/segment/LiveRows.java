package io.tidecube.segment;

import io.tidecube.column.Batch;
import io.tidecube.column.LongColumn;
import io.tidecube.cube.Cube;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.cuboid.CuboidRows;
import io.tidecube.measure.Measure;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The sorted rows of each root of a live segment. Any thread may write them. */
public final class LiveRows {
  private final Cube cube;
  private final List<Batch> byRoot;

  LiveRows(Cube cube, List<Batch> byRoot) {
    this.cube = cube;
    this.byRoot = byRoot;
  }

  /** Writes one durable file per root, however many days the events span. */
  public Segment write(FileSink sink, Lineage lineage) {
    List<Cuboid> roots = cube.roots();
    List<Part> parts = new ArrayList<>();
    for (int i = 0; i < roots.size(); i++) {
      try (PartWriter writer = new PartWriter(sink, cube.time().field().name(), roots.get(i))) {
        writer.write(byRoot.get(i));
        parts.add(writer.finish(cube.roleOf(roots.get(i))));
      }
    }
    CuboidRows base = CuboidRows.of(roots.get(0), byRoot.get(0));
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
