package io.tidecube.refresh;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.Expiry;
import io.tidecube.cube.Cube;
import io.tidecube.cuboid.TimeLevel;
import io.tidecube.kafka.Brokers;
import io.tidecube.refresh.Refresh.Source;
import io.tidecube.segment.Reshaping;
import io.tidecube.segment.Segment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Days whose events lack a dimension or measure of their cube, and what can be done about it.
 *
 * @param source RAW or KAFKA, or NOTHING if neither holds them
 * @param obstacle why neither does
 */
public record Rebuild(Span range, Source source, @Nullable String obstacle) {
  /**
   * In order of time. The cube's definition may be one that its segments are yet to be fitted to.
   */
  static List<Rebuild> plan(Catalog catalog, Brokers brokers, CubeSnapshot snapshot, Cube cube) {
    Reshaping reshaping = new Reshaping(cube);
    List<Segment> segments = snapshot.segments().stream().map(reshaping::apply).toList();
    long horizon = Expiry.horizon(cube, catalog.clock().instant());
    List<Long> days =
        segments.stream()
            .filter(segment -> !reshaping.isComplete(segment))
            .flatMap(segment -> segment.eventsByDay().tailMap(horizon).keySet().stream())
            .distinct()
            .sorted()
            .toList();
    if (days.isEmpty()) {
      return List.of();
    }
    RawEvents raw = new RawEvents(cube, cube.keptFields(), null);
    TopicHistory topic = new TopicHistory(catalog, brokers, snapshot, snapshot.progress());
    Optional<String> awaited = catalog.lookups().awaitedBy(cube);
    Function<Span, Rebuild> best =
        range -> {
          if (awaited.isPresent()) {
            return new Rebuild(
                range,
                Source.NOTHING,
                "a lookup has no rows yet: load it, and apply the file again");
          }
          Optional<String> notRaw = raw.refusal(segments, range.from(), range.to());
          if (notRaw.isEmpty()) {
            return new Rebuild(range, Source.RAW, null);
          }
          return topic
              .refusal(range.from(), range.to())
              .map(
                  notKafka ->
                      new Rebuild(range, Source.NOTHING, notRaw.get() + ", and " + notKafka))
              .orElse(new Rebuild(range, Source.KAFKA, null));
        };
    Deque<Rebuild> plan = new ArrayDeque<>();
    for (long day : days) {
      Rebuild next = best.apply(new Span(day, TimeLevel.DAY.next(day, cube.time().zone())));
      Rebuild last = plan.peekLast();
      if (last != null
          && last.source == next.source
          && (next.source == Source.NOTHING
              || last.range.to() == day
              || best.apply(new Span(last.range.to(), next.range.to())).source == next.source)) {
        plan.removeLast();
        next =
            new Rebuild(new Span(last.range.from(), next.range.to()), last.source, last.obstacle);
      }
      plan.add(next);
    }
    return List.copyOf(plan);
  }
}
