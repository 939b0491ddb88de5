package io.tidecube.compactor.planner;

import static java.util.Objects.requireNonNull;

import io.tidecube.cube.Cube;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.cuboid.TimeLevel;
import io.tidecube.files.FileStore;
import io.tidecube.measure.Measure;
import io.tidecube.segment.Part;
import io.tidecube.segment.PartReader;
import io.tidecube.segment.Segment;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * The size of any cuboid of a cube: as stored, where segments have it, and otherwise estimated from
 * a sample and scaled by how far the same estimate is off for its root.
 */
final class SizeEstimator {
  private final List<Segment> segments;
  private final Lattice lattice;
  private final PartReader reader;
  private final Map<TimeLevel, Double> buckets = new EnumMap<>(TimeLevel.class);
  private final Map<Cuboid, List<Part>> stored = new HashMap<>();
  private final Map<Cuboid, RootSample> samples = new HashMap<>();
  private final Map<Cuboid, Size> sizes = new HashMap<>();
  private final Map<Cuboid, Size> models = new HashMap<>();

  /** Takes at least one segment. */
  SizeEstimator(Cube cube, List<Segment> segments, Lattice lattice, FileStore files) {
    this.segments = segments;
    this.lattice = lattice;
    reader = new PartReader(files, 0);
    segments.stream()
        .flatMap(segment -> segment.parts().stream())
        .forEach(
            part -> stored.computeIfAbsent(part.cuboid(), unused -> new ArrayList<>()).add(part));
    Set<Long> days =
        segments.stream()
            .flatMap(segment -> segment.eventsByDay().keySet().stream())
            .collect(Collectors.toSet());
    long span =
        segments.stream().mapToLong(Segment::maxTime).max().orElseThrow()
            - segments.stream().mapToLong(Segment::minTime).min().orElseThrow();
    for (TimeLevel level : TimeLevel.values()) {
      buckets.put(
          level,
          Math.min((double) days.size() * TimeLevel.DAY.micros(), (double) span + level.micros())
              / level.micros());
    }
    buckets.put(
        TimeLevel.MONTH,
        (double)
            days.stream()
                .map(day -> TimeLevel.MONTH.floor(day, cube.time().zone()))
                .distinct()
                .count());
  }

  Size sizeOf(Cuboid cuboid) {
    Size size = sizes.get(cuboid);
    if (size == null) {
      size = stored.containsKey(cuboid) ? measure(cuboid) : estimate(cuboid);
      sizes.put(cuboid, size);
    }
    return size;
  }

  /** Segments that lack the cuboid are taken to be like those that have it. */
  private Size measure(Cuboid cuboid) {
    List<Part> parts = requireNonNull(stored.get(cuboid));
    double scale =
        (double) events(segment -> true)
            / events(
                segment -> segment.parts().stream().anyMatch(part -> part.cuboid().equals(cuboid)));
    Function<ToLongFunction<Part>, Long> total =
        each -> Math.round(scale * (double) parts.stream().mapToLong(each).sum());
    Map<Measure, Long> measureBytes = new HashMap<>();
    cuboid
        .measures()
        .forEach(
            measure ->
                measureBytes.put(
                    measure,
                    total.apply(
                        part -> part.measureBytes().get(cuboid.measures().indexOf(measure)))));
    return new Size(
        total.apply(Part::rows), total.apply(part -> part.file().bytes()), measureBytes);
  }

  private long events(Predicate<Segment> counted) {
    return segments.stream().filter(counted).mapToLong(Segment::events).sum();
  }

  private Size estimate(Cuboid cuboid) {
    Cuboid root = lattice.rootOf(cuboid).orElseThrow();
    Size actual = sizeOf(root);
    Size modelledRoot = models.computeIfAbsent(root, unused -> model(root, root));
    Size modelled = model(cuboid, root);
    long rows = Math.min(modelled.rows(), actual.rows());
    long keyBytes =
        actual.bytes() - actual.measureBytes().values().stream().mapToLong(Long::longValue).sum();
    long bytes = Math.round((double) keyBytes * rows / actual.rows());
    Map<Measure, Long> measureBytes = new HashMap<>();
    for (Measure measure : cuboid.measures()) {
      double estimate = requireNonNull(modelled.measureBytes().get(measure));
      Long inRoot = actual.measureBytes().get(measure);
      if (inRoot != null) {
        estimate =
            Math.min(
                inRoot,
                estimate
                    * inRoot
                    / Math.max(1, requireNonNull(modelledRoot.measureBytes().get(measure))));
      }
      measureBytes.put(measure, Math.round(estimate));
      bytes += Math.round(estimate);
    }
    return new Size(rows, bytes, measureBytes);
  }

  private Size model(Cuboid cuboid, Cuboid root) {
    RootSample sample =
        samples.computeIfAbsent(
            root, unused -> new RootSample(root, requireNonNull(stored.get(root)), reader));
    long rootRows = sizeOf(root).rows();
    double times = Math.min(requireNonNull(buckets.get(cuboid.level())), (double) rootRows);
    double events =
        (double) (root.measures().contains(Measure.COUNT_ALL) ? events(segment -> true) : rootRows)
            / times;
    KeyFrequencies cells = sample.frequencies(cuboid.keys());
    Map<Measure, Long> measureBytes = new HashMap<>();
    for (Measure measure : cuboid.measures()) {
      double share = measure.counter() ? sample.valuedShare(measure.counterTotal()) : 1;
      double distinctValues = sample.distinctValues(measure);
      measureBytes.put(
          measure,
          Math.round(
              times
                  * cells.sumOverCells(
                      events,
                      inCell -> StateSizes.bytes(measure, inCell * share, distinctValues))));
    }
    return new Size(Math.round(times * cells.sumOverCells(events, inCell -> 1)), 0, measureBytes);
  }
}
