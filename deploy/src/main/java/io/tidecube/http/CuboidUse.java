package io.tidecube.http;

import io.tidecube.catalog.QueryHistory;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.segment.Part;
import io.tidecube.segment.Segment;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * One cuboid over all of a cube's segments.
 *
 * @param hits the needs in the query history for which it would now supply the most events
 */
record CuboidUse(Cuboid cuboid, Part.Role role, int segments, long rows, long bytes, long hits) {
  /** The roots first, and then by hits and size. */
  static List<CuboidUse> of(List<Segment> segments, List<QueryHistory.Entry> history) {
    Map<Cuboid, Long> hits = new HashMap<>();
    for (QueryHistory.Entry entry : history) {
      mainSource(segments, entry.need())
          .ifPresent(cuboid -> hits.merge(cuboid, entry.hits(), Long::sum));
    }
    return segments.stream()
        .flatMap(segment -> segment.parts().stream())
        .collect(Collectors.groupingBy(Part::cuboid, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(parts -> sum(parts, hits))
        .sorted(
            Comparator.comparing(CuboidUse::role)
                .thenComparingLong(use -> -use.hits())
                .thenComparingLong(use -> -use.bytes()))
        .toList();
  }

  private static Optional<Cuboid> mainSource(List<Segment> segments, Cuboid need) {
    Map<Cuboid, Long> events = new LinkedHashMap<>();
    for (Segment segment : segments) {
      segment
          .cheapest(need)
          .ifPresent(part -> events.merge(part.cuboid(), segment.events(), Long::sum));
    }
    return events.entrySet().stream().max(Map.Entry.comparingByValue()).map(Map.Entry::getKey);
  }

  private static CuboidUse sum(List<Part> parts, Map<Cuboid, Long> hits) {
    Part first = parts.get(0);
    return new CuboidUse(
        first.cuboid(),
        first.role(),
        parts.size(),
        parts.stream().mapToLong(Part::rows).sum(),
        parts.stream().mapToLong(part -> part.file().bytes()).sum(),
        hits.getOrDefault(first.cuboid(), 0L));
  }
}
