package io.tidecube.compactor.merge;

import static java.util.Objects.requireNonNull;

import io.tidecube.cube.Cube;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.segment.FileSink;
import io.tidecube.segment.Level;
import io.tidecube.segment.Lineage;
import io.tidecube.segment.Part;
import io.tidecube.segment.PartReader;
import io.tidecube.segment.PartWriter;
import io.tidecube.segment.Period;
import io.tidecube.segment.Segment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Writes the segments that replace others. It commits nothing and deletes nothing: a result may
 * share files with its inputs, and files left by a failure are the sweeper's.
 */
public final class SegmentMerger {
  /** A smaller segment is scanned faster than another file is opened. */
  public static final int MIN_ROWS_FOR_CUBOIDS = 4096;

  private final Cube cube;
  private final FileSink sink;
  private final PartReader reader;
  private final long memoryBytes;
  private final Crew crew;

  /** The heap needed is about three times {@code memoryBytes}, whatever the size of the inputs. */
  public SegmentMerger(Cube cube, FileSink sink, long memoryBytes, Progress progress) {
    this(cube, sink, memoryBytes, progress, 1);
  }

  /** Writes so many parts at a time, each of which needs that much heap. */
  public SegmentMerger(Cube cube, FileSink sink, long memoryBytes, Progress progress, int threads) {
    this.cube = cube;
    this.sink = sink;
    this.reader = new PartReader(sink.files(), 0);
    this.memoryBytes = memoryBytes;
    this.crew = new Crew(threads, progress);
  }

  /**
   * Gives one segment for each period that the inputs' events fall in, and each {@link
   * Segment#shape}, with the planned cuboids.
   *
   * @param periodOfDay takes the start of a day, and gives a period that contains it
   */
  public List<Segment> merge(
      List<Segment> inputs, LongFunction<Period> periodOfDay, List<Cuboid> plan) {
    return Segment.byShape(inputs).stream()
        .flatMap(alike -> mergeAlike(alike, periodOfDay, plan).stream())
        .sorted(Comparator.comparingLong(Segment::minTime))
        .toList();
  }

  private List<Segment> mergeAlike(
      List<Segment> inputs, LongFunction<Period> periodOfDay, List<Cuboid> plan) {
    NavigableMap<Long, Period> periodsFrom = new TreeMap<>();
    Map<Period, NavigableMap<Long, Long>> eventsByDay = new LinkedHashMap<>();
    Map<Period, Set<Segment>> sources = new HashMap<>();
    for (Segment input : inputs) {
      input
          .eventsByDay()
          .forEach(
              (day, events) -> {
                Period period = periodsFrom.computeIfAbsent(day, periodOfDay::apply);
                eventsByDay
                    .computeIfAbsent(period, unused -> new TreeMap<>())
                    .merge(day, events, Long::sum);
                sources
                    .computeIfAbsent(
                        period, unused -> Collections.newSetFromMap(new IdentityHashMap<>()))
                    .add(input);
              });
    }
    Predicate<Segment> unsplit =
        input ->
            input.eventsByDay().keySet().stream().map(periodsFrom::get).distinct().count() == 1;
    Map<Period, Segment> unchanged = new HashMap<>();
    sources.forEach(
        (period, segments) -> {
          if (segments.size() == 1 && unsplit.test(segments.iterator().next())) {
            unchanged.put(period, segments.iterator().next());
          }
        });
    List<Segment> rewritten =
        inputs.stream().filter(input -> !unchanged.containsValue(input)).toList();
    List<Map<Period, PartOutputs.Written>> roots =
        crew.map(
            inputs.get(0).roots(),
            root ->
                write(
                    root.cuboid(),
                    root.role(),
                    cheapest(rewritten, root.cuboid()),
                    changesOnly(periodsFrom)));

    List<Segment> outputs = new ArrayList<>();
    eventsByDay.forEach(
        (period, days) -> {
          List<Segment> from = List.copyOf(requireNonNull(sources.get(period)));
          Segment same = unchanged.get(period);
          PartOutputs.Written base =
              same == null
                  ? requireNonNull(roots.get(0).get(period))
                  : new PartOutputs.Written(same.base(), same.minTime(), same.maxTime());
          List<Part> parts =
              same == null
                  ? roots.stream().map(root -> requireNonNull(root.get(period)).part()).toList()
                  : same.parts();
          Lineage lineage =
              from.stream().map(Segment::lineage).reduce(Lineage::mergedWith).orElseThrow();
          Segment merged =
              new Segment(
                  Segment.newId(),
                  period.level(),
                  base.minTime(),
                  base.maxTime(),
                  days,
                  lineage,
                  parts);
          outputs.add(
              withCuboids(merged, plan, from.stream().allMatch(unsplit) ? from : List.of()));
        });

    return outputs;
  }

  /** The same events under a new id, with the planned cuboids and no others. */
  public Segment withCuboids(Segment segment, List<Cuboid> plan) {
    return withCuboids(segment, plan, List.of());
  }

  /** Whether {@link #withCuboids} would have nothing to build or drop. */
  public static boolean conforms(Segment segment, List<Cuboid> plan) {
    return segment.parts().stream()
        .map(Part::cuboid)
        .collect(Collectors.toSet())
        .equals(wanted(segment, plan));
  }

  private static Set<Cuboid> wanted(Segment segment, List<Cuboid> plan) {
    Set<Cuboid> wanted = new LinkedHashSet<>(segment.shape());
    if (segment.parts().stream().anyMatch(part -> part.rows() >= MIN_ROWS_FOR_CUBOIDS)) {
      plan.stream()
          .filter(
              cuboid ->
                  segment.roots().stream()
                      .anyMatch(
                          root -> root.role() == Part.Role.ROOT && root.cuboid().covers(cuboid)))
          .forEach(wanted::add);
    }
    return wanted;
  }

  /**
   * Builds each missing cuboid from its smallest parent, here or in segments of the same events.
   */
  private Segment withCuboids(Segment segment, List<Cuboid> plan, List<Segment> sameEvents) {
    Set<Cuboid> wanted = wanted(segment, plan);
    List<Part> parts = new ArrayList<>(segment.parts());
    List<Cuboid> missing = new ArrayList<>(wanted);
    parts.forEach(part -> missing.remove(part.cuboid()));
    NavigableMap<Long, Period> whole =
        new TreeMap<>(Map.of(Long.MIN_VALUE, Period.of(Level.LIVE, 0, cube.time().zone())));
    while (!missing.isEmpty()) {
      List<Cuboid> ready = withoutParentAmong(missing);
      missing.removeAll(ready);
      List<Segment> built = List.of(segment.withParts(parts));
      parts.addAll(
          crew.map(
              ready,
              next -> {
                List<Part> own = cheapest(built, next);
                List<Part> inherited = cheapest(sameEvents, next);
                List<Part> parents =
                    !inherited.isEmpty() && cost(inherited, next) < cost(own, next)
                        ? inherited
                        : own;
                return write(next, Part.Role.DERIVED, parents, whole)
                    .values()
                    .iterator()
                    .next()
                    .part();
              }));
    }
    parts.removeIf(part -> !wanted.contains(part.cuboid()));
    return segment.withParts(parts);
  }

  private static List<Cuboid> withoutParentAmong(List<Cuboid> cuboids) {
    return cuboids.stream()
        .filter(
            child ->
                cuboids.stream().noneMatch(parent -> parent.covers(child) && !child.covers(parent)))
        .toList();
  }

  private static List<Part> cheapest(List<Segment> segments, Cuboid cuboid) {
    return segments.stream().map(segment -> segment.cheapest(cuboid).orElseThrow()).toList();
  }

  private static long cost(List<Part> parts, Cuboid cuboid) {
    return parts.stream().mapToLong(part -> part.cost(cuboid)).sum();
  }

  private Map<Period, PartOutputs.Written> write(
      Cuboid cuboid, Part.Role role, List<Part> parents, NavigableMap<Long, Period> periodsFrom) {
    try (PartOutputs outputs =
        new PartOutputs(
            cuboid,
            role,
            periodsFrom,
            () -> new PartWriter(sink, cube.time().field().name(), cuboid))) {
      if (!parents.isEmpty()) {
        new PartMerger(outputs, cube.time().zone(), memoryBytes, crew)
            .merge(parents.stream().map(reader::rowGroups).toList());
      }
      return outputs.finish();
    }
  }

  private static NavigableMap<Long, Period> changesOnly(NavigableMap<Long, Period> periodsFrom) {
    NavigableMap<Long, Period> changes = new TreeMap<>();
    periodsFrom.forEach(
        (day, period) -> {
          if (changes.isEmpty() || !changes.lastEntry().getValue().equals(period)) {
            changes.put(day, period);
          }
        });
    return changes;
  }
}
