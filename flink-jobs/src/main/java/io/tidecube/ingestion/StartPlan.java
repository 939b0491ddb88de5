package io.tidecube.ingestion;

import io.tidecube.catalog.Gap;
import io.tidecube.catalog.StreamProgress;
import io.tidecube.cube.Cube;
import io.tidecube.kafka.Topic;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.ToLongBiFunction;
import java.util.stream.Collectors;

/**
 * Where a new writer starts in each partition, and what it would have to skip to start there.
 *
 * @param gaps empty unless Kafka has lost records that the cube has not read, or has already
 *     counted
 */
record StartPlan(Map<Integer, Long> offsets, List<Gap> gaps) {
  /**
   * The offsets at which a partition's log starts, is stable, and ends.
   *
   * @param cutBackTo where it parts from the log that the cube has read, if it is known to
   */
  record Log(long start, long stableEnd, long end, OptionalLong cutBackTo) {}

  static StartPlan of(
      Cube.Start start, StreamProgress progress, Topic topic, List<Log> logs, Instant now) {
    Map<Integer, Long> offsets = new TreeMap<>();
    List<Gap> gaps = new ArrayList<>();
    boolean recreated = progress.topicId() != null && !progress.topicId().equals(topic.id());
    if (recreated) {
      progress
          .offsets()
          .forEach(
              (partition, offset) ->
                  gaps.add(
                      new Gap(
                          partition,
                          offset,
                          offset,
                          "the topic was deleted and created again, and any records from offset "
                              + offset
                              + " on went with it",
                          now)));
    }
    for (int partition = 0; partition < logs.size(); partition++) {
      Log log = logs.get(partition);
      if (progress.offsets().isEmpty()) {
        offsets.put(partition, start == Cube.Start.LATEST ? log.stableEnd : log.start);
        continue;
      }
      long next = recreated ? 0 : progress.offsets().getOrDefault(partition, 0L);
      long intact = Math.min(next, log.cutBackTo.orElse(log.end));
      if (intact < next || log.cutBackTo.isPresent()) {
        gaps.add(
            new Gap(
                partition,
                intact,
                next,
                "the log was cut back to offset %s, after the cube had read up to %s"
                    .formatted(intact, next),
                now));
        next = intact;
      }
      if (next < log.start) {
        gaps.add(
            new Gap(
                partition,
                next,
                log.start,
                "offsets %s to %s expired before they were read".formatted(next, log.start - 1),
                now));
      }
      offsets.put(partition, Math.max(log.start, next));
    }
    return new StartPlan(offsets, gaps);
  }

  /**
   * This plan, but past the batches that cannot be unpacked where it would start.
   *
   * @param firstReadable takes a partition and an offset in it
   */
  StartPlan pastUnreadable(ToLongBiFunction<Integer, Long> firstReadable, Instant now) {
    Map<Integer, Long> moved = new TreeMap<>();
    List<Gap> all = new ArrayList<>(gaps);
    offsets.forEach(
        (partition, from) -> {
          long to = firstReadable.applyAsLong(partition, from);
          moved.put(partition, to);
          if (to > from) {
            all.add(
                new Gap(
                    partition,
                    from,
                    to,
                    "offsets %s to %s are damaged, and cannot be unpacked".formatted(from, to - 1),
                    now));
          }
        });
    return new StartPlan(moved, all);
  }

  /** Why a cube stops, and how it goes on. */
  String explainGaps(Cube cube) {
    int shown = Math.min(gaps.size(), 4);
    return "Kafka has lost records of topic %s. %s%s. To go on without them, run: tidecube resume %s --accept-gap"
        .formatted(
            cube.source().topic(),
            gaps.stream()
                .limit(shown)
                .map(gap -> "In partition " + gap.partition() + ", " + gap.reason())
                .collect(Collectors.joining(". ")),
            gaps.size() > shown ? ". There are " + (gaps.size() - shown) + " more such gaps" : "",
            cube.name());
  }
}
