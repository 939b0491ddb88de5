package io.tidecube.server;

import io.tidecube.broker.EmbeddedBroker;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets the embedded broker delete week-old records that every cube on their topic has read. */
final class Reclaimer implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Reclaimer.class);
  private static final Duration KEPT_AT_LEAST = Duration.ofDays(7);

  private final java.util.concurrent.ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "reclaimer"));

  @SuppressWarnings("FutureReturnValueIgnored") // Each round handles its own failure.
  Reclaimer(Catalog catalog, EmbeddedBroker broker) {
    timer.scheduleWithFixedDelay(
        () -> {
          try {
            reclaim(catalog, broker, Instant.now().minus(KEPT_AT_LEAST));
          } catch (RuntimeException failure) {
            log.warn("Could not reclaim the broker's old records", failure);
          }
        },
        5,
        60,
        TimeUnit.MINUTES);
  }

  static void reclaim(Catalog catalog, EmbeddedBroker broker, Instant olderThan) {
    Map<TopicPartition, Long> readByAll = new HashMap<>();
    catalog.snapshots().stream()
        .filter(cube -> cube.cube().source().hasTopic())
        .collect(
            Collectors.groupingBy(
                cube -> cube.cube().source().topic(),
                Collectors.mapping(CubeSnapshot::progress, Collectors.toList())))
        .forEach(
            (topic, readers) -> {
              // Offsets in an earlier topic of the same name say nothing of this one.
              Optional<String> id = broker.topicId(topic);
              if (id.isPresent()
                  && readers.stream().allMatch(reader -> id.get().equals(reader.topicId()))) {
                for (int partition : readers.get(0).offsets().keySet()) {
                  long slowest =
                      readers.stream()
                          .mapToLong(reader -> reader.offsets().getOrDefault(partition, 0L))
                          .min()
                          .orElseThrow();
                  readByAll.put(new TopicPartition(topic, partition), slowest);
                }
              }
            });
    broker.reclaim(readByAll, olderThan);
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
