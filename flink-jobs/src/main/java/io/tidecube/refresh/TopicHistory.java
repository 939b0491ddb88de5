package io.tidecube.refresh;

import static java.util.Objects.requireNonNull;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.Ledger;
import io.tidecube.catalog.StreamProgress;
import io.tidecube.catalog.TopicMarks;
import io.tidecube.catalog.TopicMarks.Mark;
import io.tidecube.kafka.Brokers;
import io.tidecube.kafka.Topic;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Tells which of a cube's times its topic can give again, up to some offsets. */
final class TopicHistory {
  static final Duration BROKER_LIMIT = Duration.ofSeconds(10);

  /** Where each partition starts now, unless the log is no longer the one that was read. */
  private record Logs(List<Long> starts, @Nullable String trouble) {}

  private final Brokers brokers;
  private final CubeSnapshot cube;
  private final StreamProgress upTo;
  private final List<Ledger.Entry> ledger;
  private final NavigableMap<Long, Mark> days;
  private final @Nullable Mark start;
  private @Nullable Logs logs;

  TopicHistory(Catalog catalog, Brokers brokers, CubeSnapshot cube, StreamProgress upTo) {
    this.brokers = brokers;
    this.cube = cube;
    this.upTo = upTo;
    ledger = catalog.ledger().of(cube.uuid()).entries();
    days = catalog.topicMarks().of(cube.uuid(), TopicMarks.Kind.DAY);
    start = catalog.topicMarks().of(cube.uuid(), TopicMarks.Kind.START).get(0L);
  }

  /** Why the topic cannot give all the events of {@code [from, to)}, if it cannot. */
  Optional<String> refusal(long from, long to) {
    if (upTo.topicId() == null) {
      return Optional.of("the cube has read no topic");
    }
    for (Ledger.Entry entry : ledger) {
      if (entry.kind().departsFromTopic() && entry.overlaps(from, to)) {
        return Optional.of(
            "the range was "
                + switch (entry.kind()) {
                  case BACKFILL -> "backfilled";
                  case REPLAY -> "given replayed records";
                  default -> "corrected";
                }
                + ", so it differs from the topic");
      }
    }
    Optional<Mark> first = firstFed(from, to);
    int gaps = cube.progress().gaps().size();
    if (upTo.gaps().size() != gaps || first.filter(mark -> mark.gaps() != gaps).isPresent()) {
      return Optional.of("the topic has had a gap since it began to feed the range");
    }
    Logs now = logs();
    if (now.trouble != null) {
      return Optional.of(now.trouble);
    }
    return first.flatMap(
        mark ->
            upTo.offsets().keySet().stream()
                .filter(
                    partition ->
                        mark.offset(partition)
                            < Math.min(now.starts.get(partition), end(partition)))
                .findFirst()
                .map(
                    partition ->
                        "offsets %s to %s of partition %s, which may have fed the range, have expired"
                            .formatted(
                                mark.offset(partition), now.starts.get(partition) - 1, partition)));
  }

  /** No record before this fed the range. Empty if none did at all. */
  Optional<Mark> firstFed(long from, long to) {
    return days.subMap(Span.dayOf(from, cube.cube()), to).values().stream()
        .min(Comparator.comparingLong(Mark::records));
  }

  /** The first offset that the cube has read and the partition still has. */
  long start(int partition) {
    return start == null
        ? end(partition)
        : Math.max(start.offset(partition), logs().starts.get(partition));
  }

  long end(int partition) {
    return upTo.offsets().getOrDefault(partition, 0L);
  }

  private Logs logs() {
    if (logs == null) {
      try {
        logs = ask();
      } catch (CompletionException | KafkaException failure) {
        logs = new Logs(List.of(), "the brokers did not answer");
      }
    }
    return logs;
  }

  private Logs ask() {
    String name = cube.cube().source().topic();
    Optional<Topic> topic =
        requireNonNull(brokers.describe(Set.of(name), BROKER_LIMIT).get(name)).join();
    if (topic.isEmpty() || !topic.get().id().equals(upTo.topicId())) {
      return new Logs(List.of(), "the topic that the cube read has been deleted");
    }
    List<Long> ends = brokers.offsets(topic.get(), Brokers.Mark.END, BROKER_LIMIT);
    boolean cutBack =
        upTo.offsets().keySet().stream()
            .anyMatch(partition -> ends.get(partition) < end(partition));
    return new Logs(
        brokers.offsets(topic.get(), Brokers.Mark.START, BROKER_LIMIT),
        cutBack ? "the topic has lost records that the cube read" : null);
  }
}
