package io.tidecube.catalog;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far a cube has read its topic.
 *
 * @param topicId null until a writer has found the topic
 * @param offsets the next offset to read, by partition
 * @param leaderEpochs for each offset, the Kafka leader epoch of the record before it, if known
 * @param sequence the number of the last commit
 * @param backlog the records still to read after the last commit, as far as its writer knew
 */
public record StreamProgress(
    @Nullable String topicId,
    Map<Integer, Long> offsets,
    Map<Integer, Integer> leaderEpochs,
    List<Gap> gaps,
    RecordCounts counts,
    long sequence,
    long backlog,
    @Nullable Instant lastCommit) {
  static final StreamProgress NONE =
      new StreamProgress(null, Map.of(), Map.of(), List.of(), RecordCounts.NONE, 0, 0, null);

  public StreamProgress {
    offsets = Collections.unmodifiableMap(new TreeMap<>(offsets));
    leaderEpochs = Collections.unmodifiableMap(new TreeMap<>(leaderEpochs));
    gaps = List.copyOf(gaps);
  }

  /** A partition's entry in {@link #leaderEpochs}, or -1. */
  public int leaderEpoch(int partition) {
    return leaderEpochs.getOrDefault(partition, -1);
  }

  /** After a commit of events that did not come from the stream. */
  StreamProgress loaded(RecordCounts added, Instant now) {
    return new StreamProgress(
        topicId, offsets, leaderEpochs, gaps, counts.plus(added), sequence + 1, backlog, now);
  }

  StreamProgress movedTo(@Nullable String topic, Map<Integer, Long> start, List<Gap> skipped) {
    Map<Integer, Integer> epochs = new TreeMap<>(leaderEpochs);
    epochs.keySet().retainAll(start.keySet());
    skipped.forEach(gap -> epochs.remove(gap.partition()));
    return new StreamProgress(
        topic,
        start,
        epochs,
        Stream.concat(gaps.stream(), skipped.stream()).toList(),
        counts,
        sequence,
        backlog,
        lastCommit);
  }
}
