package io.tidecube.job;

import static java.util.Objects.requireNonNull;

import io.tidecube.segment.LiveSegmentBuilder;
import io.tidecube.segment.Segment;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Rolls events up, and writes them as a live segment at each barrier, or sooner when they grow
 * large. Between barriers, one segment is written on another thread while the next one fills.
 */
final class RollupStage extends ConnectedStage {
  /** A larger table would merge a few more rows, and miss the processor's cache far more often. */
  private static final long MAX_SEGMENT_BYTES = 32 << 20;

  private final StreamJob job;
  private transient MemoryBudget.@Nullable Share memory;
  private transient @Nullable LiveSegmentBuilder filling;
  private transient @Nullable FutureTask<Segment> writing;
  private long writingBytes;

  RollupStage(StreamJob job) {
    super(job.address());
    this.job = job;
  }

  @Override
  public void open() {
    super.open();
    memory = services().memory().newShare();
  }

  @Override
  void accept(Parcel parcel) throws ExecutionException, InterruptedException {
    if (!(parcel instanceof Parcel.Rows rows)) {
      emit(parcel);
      return;
    }
    if (filling == null) {
      filling = new LiveSegmentBuilder(job.cube());
    }
    LiveSegmentBuilder builder = filling;
    builder.add(rows.events());
    long bytes = builder.retainedBytes();
    if (writing != null && (writing.isDone() || bytes > MAX_SEGMENT_BYTES)) {
      awaitWriting();
    }
    // Writing takes as much memory again.
    requireNonNull(memory).hold(2 * (bytes + writingBytes));
    if (memory.mustRelease()) {
      flush();
    } else if (bytes > MAX_SEGMENT_BYTES) {
      filling = null;
      writingBytes = bytes;
      writing = new FutureTask<>(() -> write(builder));
      Thread thread = new Thread(writing, "tidecube-segment-" + job.cube().name());
      thread.setDaemon(true);
      thread.start();
    }
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId)
      throws ExecutionException, InterruptedException {
    flush();
  }

  private void flush() throws ExecutionException, InterruptedException {
    if (filling != null) {
      emit(new Parcel.Written(write(filling)));
      filling = null;
    }
    awaitWriting();
    requireNonNull(memory).hold(0);
  }

  private Segment write(LiveSegmentBuilder builder) {
    return builder.write(services().catalog().sink(job.writer()), job.writer().lineage());
  }

  private void awaitWriting() throws ExecutionException, InterruptedException {
    if (writing != null) {
      emit(new Parcel.Written(writing.get()));
      writing = null;
      writingBytes = 0;
    }
  }

  @Override
  public void close() throws Exception {
    if (writing != null) {
      writing.cancel(true);
    }
    if (memory != null) {
      memory.hold(0);
    }
    filling = null;
    super.close();
  }
}
