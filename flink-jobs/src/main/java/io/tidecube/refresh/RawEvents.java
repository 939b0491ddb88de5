package io.tidecube.refresh;

import io.tidecube.column.Column;
import io.tidecube.column.Events;
import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.column.Selection;
import io.tidecube.cube.Cube;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.cuboid.CuboidRows;
import io.tidecube.decode.Decoded;
import io.tidecube.decode.Rederiver;
import io.tidecube.load.Load;
import io.tidecube.load.RunningJob;
import io.tidecube.measure.Measure;
import io.tidecube.segment.Part;
import io.tidecube.segment.PartReader;
import io.tidecube.segment.RowGroup;
import io.tidecube.segment.Segment;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cube's stored events, as the source of a refresh. */
final class RawEvents {
  private static final int BATCH_EVENTS = 16_384;

  private final Cube cube;
  private final Set<Field> wanted;
  private final @Nullable Condition filter;
  private final Cuboid need;

  /** Gives the events that pass any filter, with the wanted fields. */
  RawEvents(Cube cube, Set<Field> wanted, @Nullable Condition filter) {
    this.cube = cube;
    this.filter = filter;
    this.wanted = new LinkedHashSet<>(wanted);
    this.wanted.addAll(filter == null ? List.of() : filter.inputs());
    need =
        new Cuboid(
            cube.time().grain(), Rederiver.inputsOf(cube, this.wanted), List.of(Measure.COUNT_ALL));
  }

  /** Why the segments do not hold all their events in {@code [from, to)} whole, if they do not. */
  Optional<String> refusal(List<Segment> segments, long from, long to) {
    return having(segments, from, to)
        .filter(segment -> segment.cheapest(need).isEmpty())
        .findFirst()
        .map(this::lackOf);
  }

  private String lackOf(Segment segment) {
    return segment.roots().stream()
        .filter(part -> part.role() == Part.Role.RAW)
        .findFirst()
        .map(
            raw ->
                "the raw events lack "
                    + need.keys().stream()
                        .filter(key -> !raw.cuboid().keys().contains(key))
                        .toList())
        .orElse(
            cube.retention().keepsRaw()
                ? "some raw events have expired, or are from before keep_raw was set"
                : "the cube keeps no raw events");
  }

  private Stream<Segment> having(List<Segment> segments, long from, long to) {
    long firstDay = Span.dayOf(from, cube);
    return segments.stream()
        .filter(
            segment ->
                segment.minTime() < to
                    && segment.maxTime() >= from
                    && !segment.eventsByDay().subMap(firstDay, to).isEmpty());
  }

  void read(RunningJob job, List<Segment> segments, long from, long to, Load load) {
    Rederiver rederiver = new Rederiver(cube, job.catalog(), wanted);
    UnaryOperator<Events> passing = filter == null ? UnaryOperator.identity() : filter.newFilter();
    PartReader reader = new PartReader(job.catalog().files(), 0);
    List<Part> parts =
        having(segments, from, to).map(segment -> segment.cheapest(need).orElseThrow()).toList();
    double total = (double) parts.stream().mapToLong(Part::rows).sum();
    long done = 0;
    for (Part part : parts) {
      for (RowGroup group : reader.rowGroups(part)) {
        job.report((double) done / total);
        if (group.minTime() < to && group.maxTime() >= from) {
          expand(
              group.open(),
              from,
              to,
              events -> {
                Decoded all = rederiver.apply(events);
                load.add(new Decoded(passing.apply(all.events()), 0, 0, all.lookups(), Map.of()));
              });
        }
        done += group.size();
      }
    }
  }

  /** A row stands for as many equal events as it counts. */
  private void expand(CuboidRows rows, long from, long to, Consumer<Events> out) {
    Map<Integer, Column> values = new HashMap<>(Map.of(Field.TIME_ID, rows.time()));
    need.keys().forEach(key -> values.put(key.id(), rows.key(key)));
    Events distinct = new Events(rows.size(), values, Map.of());
    long[] counts = ((LongColumn) rows.state(Measure.COUNT_ALL).get(0).plain()).values();
    int[] batch = new int[BATCH_EVENTS];
    int size = 0;
    for (int row = rows.firstRowFrom(from), end = rows.firstRowFrom(to); row < end; row++) {
      for (long copy = 0; copy < counts[row]; copy++) {
        batch[size++] = row;
        if (size == BATCH_EVENTS) {
          out.accept(distinct.take(new Selection(batch, size)));
          batch = new int[BATCH_EVENTS];
          size = 0;
        }
      }
    }
    if (size > 0) {
      out.accept(distinct.take(new Selection(batch, size)));
    }
  }
}
