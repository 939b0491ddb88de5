package io.tidecube.segment;

import io.tidecube.column.Batch;
import io.tidecube.column.Column;
import io.tidecube.cube.Cube;
import io.tidecube.cuboid.CuboidRows;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Cuts segments at times that lie on their cube's grain. No key or state changes. */
public final class Clipping {
  private final Cube cube;
  private final FileSink sink;
  private final PartReader reader;
  private final Runnable checkCancelled;

  /** The check runs between row groups, and stops the work by throwing. */
  public Clipping(Cube cube, FileSink sink, Runnable checkCancelled) {
    this.cube = cube;
    this.sink = sink;
    this.reader = new PartReader(sink.files(), 0);
    this.checkCancelled = checkCancelled;
  }

  /** The number of a segment's events in {@code [from, to)}, by day. */
  public NavigableMap<Long, Long> eventsByDay(Segment segment, long from, long to) {
    if (segment.minTime() >= from && segment.maxTime() < to) {
      return segment.eventsByDay();
    }
    NavigableMap<Long, Long> events = new TreeMap<>();
    for (RowGroup group : rowGroups(segment.base(), from, to)) {
      checkCancelled.run();
      CuboidRows rows = group.open();
      LiveRows.countByDay(
          rows, rows.firstRowFrom(from), rows.firstRowFrom(to), cube.time().zone(), events);
    }
    return events;
  }

  /**
   * Writes a segment's events before {@code from} as one segment and those from {@code to} on as
   * another, where there are any. They have only roots: the compactor builds the other cuboids.
   */
  public List<Segment> outside(Segment segment, long from, long to) {
    return Stream.of(slice(segment, Long.MIN_VALUE, from), slice(segment, to, Long.MAX_VALUE))
        .flatMap(Optional::stream)
        .toList();
  }

  private Optional<Segment> slice(Segment segment, long from, long to) {
    if (segment.minTime() >= to || segment.maxTime() < from) {
      return Optional.empty();
    }
    List<Part> parts = new ArrayList<>();
    LongSummaryStatistics times = new LongSummaryStatistics();
    for (Part root : segment.roots()) {
      try (PartWriter writer = new PartWriter(sink, cube.time().field().name(), root.cuboid())) {
        rowGroups(root, from, to).forEach(group -> write(group, from, to, writer));
        parts.add(writer.finish(root.role()));
        times.accept(writer.minTime());
        times.accept(writer.maxTime());
      }
    }
    return Optional.of(
        new Segment(
            Segment.newId(),
            segment.level(),
            times.getMin(),
            times.getMax(),
            eventsByDay(segment, from, to),
            segment.lineage(),
            parts));
  }

  private void write(RowGroup group, long from, long to, PartWriter writer) {
    checkCancelled.run();
    if (group.minTime() >= from && group.maxTime() < to && group.isStoredAs(group.cuboid())) {
      writer.copy(group);
      return;
    }
    CuboidRows rows = group.open();
    List<Column> columns =
        IntStream.range(0, group.cuboid().columnCount()).mapToObj(rows::column).toList();
    Batch kept =
        new Batch(rows.size(), columns).slice(rows.firstRowFrom(from), rows.firstRowFrom(to));
    if (kept.size() > 0) {
      writer.write(kept);
    }
  }

  /** Those of a part's row groups that may have rows in {@code [from, to)}. */
  public List<RowGroup> rowGroups(Part part, long from, long to) {
    return reader.rowGroups(part).stream()
        .filter(group -> group.minTime() < to && group.maxTime() >= from)
        .toList();
  }
}
