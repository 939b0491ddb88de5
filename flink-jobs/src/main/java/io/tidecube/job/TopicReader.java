package io.tidecube.job;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.base.source.reader.RecordEmitter;
import org.apache.flink.connector.base.source.reader.SingleThreadMultiplexSourceReaderBase;
import org.apache.flink.core.io.InputStatus;

/**
 * Emits each fetch's events and then its receipt, with no barrier between, and asks for commits.
 */
final class TopicReader
    extends SingleThreadMultiplexSourceReaderBase<Fetched, Parcel, PartitionSplit, PartitionSplit> {
  /** With more records than this still to read, throughput matters more than a prompt commit. */
  private static final long FAR_BEHIND = 250_000;

  /** The committer holds rejects until the barrier, so reading stops at this many bytes of them. */
  private static final long MAX_REJECT_BYTES = 4 << 20;

  private final Emitter emitter;
  private final JobServices services;

  TopicReader(StreamJob job, SourceReaderContext context) {
    this(
        job,
        JobServices.open(job.address(), context.getConfiguration()),
        new Emitter(context),
        context);
  }

  private TopicReader(
      StreamJob job, JobServices services, Emitter emitter, SourceReaderContext context) {
    super(() -> new PartitionFetcher(job, services), emitter, context.getConfiguration(), context);
    this.emitter = emitter;
    this.services = services;
  }

  private static final class Emitter implements RecordEmitter<Fetched, Parcel, PartitionSplit> {
    private final SourceReaderContext context;
    private CompletableFuture<Void> nextBarrier = new CompletableFuture<>();
    private long rejectBytes;
    private boolean commitWanted;

    /**
     * The first checkpoint that follows all that was emitted, or the greatest long if none does.
     */
    private long coveredBy;

    Emitter(SourceReaderContext context) {
      this.context = context;
    }

    @Override
    public void emitRecord(Fetched fetched, SourceOutput<Parcel> output, PartitionSplit unused) {
      coveredBy = Long.MAX_VALUE;
      if (fetched instanceof Fetched.Stuck stuck) {
        wantCommit(true);
        output.collect(stuck.notice());
      } else {
        emit((Fetched.Records) fetched, output);
      }
    }

    private void emit(Fetched.Records fetched, SourceOutput<Parcel> output) {
      Parcel.Receipt receipt = fetched.receipt();
      rejectBytes += receipt.rejects().stream().mapToLong(batch -> batch.packed().length).sum();
      long backlog = receipt.backlog().values().stream().mapToLong(Long::longValue).sum();
      wantCommit(backlog < FAR_BEHIND || full());
      if (fetched.events().size() > 0) {
        output.collect(new Parcel.Rows(fetched.events(), 0));
      }
      output.collect(receipt);
    }

    boolean full() {
      return rejectBytes > MAX_REJECT_BYTES;
    }

    void barrier(long checkpointId) {
      coveredBy = Math.min(coveredBy, checkpointId);
      rejectBytes = 0;
      CompletableFuture<Void> reached = nextBarrier;
      nextBarrier = new CompletableFuture<>();
      reached.complete(null);
    }

    void wantCommit(boolean wanted) {
      if (wanted != commitWanted) {
        commitWanted = wanted;
        context.sendSourceEventToCoordinator(new PartitionAssigner.CommitWanted(wanted));
      }
    }
  }

  @Override
  public InputStatus pollNext(ReaderOutput<Parcel> output) throws Exception {
    return emitter.full() ? InputStatus.NOTHING_AVAILABLE : super.pollNext(output);
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return emitter.full() ? emitter.nextBarrier : super.isAvailable();
  }

  @Override
  public List<PartitionSplit> snapshotState(long checkpointId) {
    emitter.barrier(checkpointId);
    return List.of();
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {
    if (checkpointId >= emitter.coveredBy) {
      emitter.wantCommit(false);
    }
  }

  @Override
  public void close() throws Exception {
    try (services) {
      super.close();
    }
  }

  @Override
  protected void onSplitFinished(Map<String, PartitionSplit> finished) {}

  @Override
  protected PartitionSplit initializedState(PartitionSplit split) {
    return split;
  }

  @Override
  protected PartitionSplit toSplitType(String id, PartitionSplit split) {
    return split;
  }
}
