package io.tidecube.job;

import static java.util.Objects.requireNonNull;

import io.tidecube.catalog.RecordCounts;
import io.tidecube.catalog.RejectBatch;
import io.tidecube.catalog.StreamCommit;
import io.tidecube.catalog.StreamCommit.Range;
import io.tidecube.catalog.Tally;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.kafka.Topic;
import io.tidecube.kafka.UnreadableRecordsException;
import io.tidecube.segment.LookupUse;
import io.tidecube.segment.Segment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.CheckpointingMode;
import org.jspecify.annotations.Nullable;

/**
 * Publishes all that it has received at each aligned barrier, in one transaction. It keeps it
 * across a checkpoint that is aborted. On any failure it deletes nothing: the sweeper decides.
 */
final class Committer extends ConnectedStage {
  private static final Duration TOPIC_CHECK_LIMIT = Duration.ofSeconds(30);

  private final StreamJob job;
  private final Map<Integer, Range> offsets = new HashMap<>();
  private final Map<Integer, Long> backlog = new HashMap<>();
  private final List<Segment> segments = new ArrayList<>();
  private final List<RejectBatch> rejects = new ArrayList<>();
  private RecordCounts counts = RecordCounts.NONE;
  private Tally tally = Tally.NONE;
  private @Nullable String unreadable;

  /** Of all the events since the last commit, and so true of each of their segments. */
  private Map<String, LookupUse> lookups = Map.of();

  Committer(StreamJob job) {
    super(job.address());
    this.job = job;
  }

  @Override
  public void open() {
    super.open();
    Configuration settings = getContainingTask().getJobConfiguration();
    if (!CheckpointingOptions.isCheckpointingEnabled(settings)
        || CheckpointingOptions.getCheckpointingMode(settings) != CheckpointingMode.EXACTLY_ONCE
        || CheckpointingOptions.isUnalignedCheckpointEnabled(settings)) {
      throw new TidecubeException(
          ErrorCode.NOT_SUPPORTED,
          "Ingestion needs aligned, exactly-once checkpoints. Remove the Flink setting that overrides them.");
    }
  }

  @Override
  void accept(Parcel parcel) {
    if (parcel instanceof Parcel.Unreadable dead) {
      unreadable = dead.clientMessage();
    } else if (parcel instanceof Parcel.Receipt receipt) {
      receipt
          .offsets()
          .forEach((partition, range) -> offsets.merge(partition, range, Committer::join));
      backlog.putAll(receipt.backlog());
      rejects.addAll(receipt.rejects());
      if (receipt.counts().accepted() > 0) {
        lookups =
            counts.accepted() == 0
                ? receipt.lookups()
                : LookupUse.merge(lookups, receipt.lookups());
      }
      counts = counts.plus(receipt.counts());
      tally = tally.plus(receipt.tally());
    } else {
      segments.add(((Parcel.Written) parcel).segment());
    }
  }

  private static Range join(Range first, Range second) {
    if (first.to() != second.from()) {
      throw new IllegalStateException("Offsets " + second + " do not follow " + first);
    }
    return new Range(first.from(), second.to(), second.leaderEpoch());
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId)
      throws ExecutionException, InterruptedException {
    if (!offsets.isEmpty() || !segments.isEmpty()) {
      commit();
    }
    if (unreadable != null) {
      throw new UnreadableRecordsException(unreadable);
    }
  }

  private void commit() throws ExecutionException, InterruptedException {
    long started = System.nanoTime();
    checkTopic();
    long behind = backlog.values().stream().mapToLong(Long::longValue).sum();
    segments.replaceAll(segment -> segment.withLookups(lookups));
    JobServices services = services();
    services
        .catalog()
        .commits()
        .commit(job.writer(), new StreamCommit(offsets, counts, segments, rejects, behind, tally));
    services
        .meters()
        .timer("tidecube.ingestion.commit")
        .record(System.nanoTime() - started, TimeUnit.NANOSECONDS);
    offsets.clear();
    segments.clear();
    rejects.clear();
    tally = Tally.NONE;
    counts = RecordCounts.NONE;
  }

  /**
   * A consumer reads on, unaware, in a topic that was deleted and created again. An id never comes
   * back, so if it is unchanged now, every record so far came from the right topic.
   */
  private void checkTopic() throws ExecutionException, InterruptedException {
    Topic topic = job.topic();
    var reply =
        services().brokers().describe(Set.of(topic.name()), TOPIC_CHECK_LIMIT).get(topic.name());
    if (requireNonNull(reply).get().filter(now -> now.id().equals(topic.id())).isEmpty()) {
      throw new TidecubeException(ErrorCode.CONFLICT, "Topic " + topic.name() + " was deleted.");
    }
  }
}
