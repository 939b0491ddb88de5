package io.tidecube.job;

import static java.util.Objects.requireNonNull;

import io.tidecube.catalog.StreamCommit;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.kafka.Topic;
import io.tidecube.kafka.UnreadableRecordsException;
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
  private final List<Segment> segments = new ArrayList<>();

  /** The backlog of every partition, as last told, which outlasts a commit. */
  private final Map<Integer, Long> backlog = new HashMap<>();

  /** Of all the records since the last commit. Its lookups are true of each of their segments. */
  private Parcel.Receipt account = Parcel.Receipt.NONE;

  private @Nullable String unreadable;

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
      account = account.plus(receipt);
      backlog.putAll(receipt.backlog());
    } else {
      segments.addAll(((Parcel.Written) parcel).segments());
    }
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId)
      throws ExecutionException, InterruptedException {
    if (!account.offsets().isEmpty() || !segments.isEmpty()) {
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
    segments.replaceAll(segment -> segment.withLookups(account.lookups()));
    JobServices services = services();
    services
        .catalog()
        .commits()
        .commit(
            job.writer(),
            new StreamCommit(
                account.offsets(),
                account.counts(),
                segments,
                account.rejects(),
                behind,
                account.tally()));
    services
        .meters()
        .timer("tidecube.ingestion.commit")
        .record(System.nanoTime() - started, TimeUnit.NANOSECONDS);
    segments.clear();
    account = Parcel.Receipt.NONE;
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
