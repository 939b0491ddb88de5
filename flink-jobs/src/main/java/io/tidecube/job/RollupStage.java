package io.tidecube.job;

import static java.util.Objects.requireNonNull;

import io.tidecube.column.Field;
import io.tidecube.dictionary.GlobalDictionary;
import io.tidecube.dictionary.NumberingBuilder;
import io.tidecube.environment.Daemons;
import io.tidecube.segment.LiveRows;
import io.tidecube.segment.LiveSegmentBuilder;
import io.tidecube.segment.Segment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Rolls events up, and writes them as a live segment at each barrier, or sooner when they grow
 * large. Between barriers, one segment is written on another thread while the next one fills.
 */
final class RollupStage extends ConnectedStage {
  private final StreamJob job;
  private final boolean numbered;
  private final Map<Field, GlobalDictionary> dictionaries = new HashMap<>();
  private final List<Segment> written = new ArrayList<>();
  private transient MemoryBudget.@Nullable Share memory;
  private transient @Nullable NumberingBuilder filling;
  private transient @Nullable FutureTask<Segment> writing;
  private long writingBytes;
  private boolean filledSinceBarrier;

  /** Unless events come numbered, it gives their distinct values ids. */
  RollupStage(StreamJob job, boolean numbered) {
    super(job.address());
    this.job = job;
    this.numbered = numbered;
  }

  @Override
  public void open() {
    super.open();
    memory = services().memory().newShare();
    if (!numbered) {
      for (Field field : job.cube().distinctFields()) {
        dictionaries.put(field, services().dictionary(job.writer(), field));
      }
    }
  }

  @Override
  void accept(Parcel parcel) throws ExecutionException, InterruptedException {
    if (!(parcel instanceof Parcel.Rows rows)) {
      emit(parcel);
      return;
    }
    if (filling == null) {
      filling = new NumberingBuilder(job.cube(), dictionaries, LiveSegmentBuilder.MAX_BYTES);
    }
    NumberingBuilder builder = filling;
    builder.add(rows.events());
    boolean full = builder.isFull();
    if (writing != null && (writing.isDone() || full)) {
      awaitWriting();
    }
    if (mustRelease()) {
      flush(false);
    } else if (full) {
      filledSinceBarrier = true;
      writingBytes = builder.retainedBytes();
      LiveRows drained = builder.drain();
      writing = new FutureTask<>(() -> write(drained));
      Daemons.named("tidecube-segment-" + job.cube().name()).newThread(writing).start();
    }
  }

  /** Says what is held, of which draining takes as much again, and learns whether to let go. */
  private boolean mustRelease() {
    requireNonNull(memory).hold(writingBytes + (filling == null ? 0 : 2 * filling.retainedBytes()));
    return memory.mustRelease();
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId)
      throws ExecutionException, InterruptedException {
    flush(filledSinceBarrier && !mustRelease());
    filledSinceBarrier = false;
    if (!written.isEmpty()) {
      emit(new Parcel.Written(List.copyOf(written)));
      written.clear();
    }
  }

  private void flush(boolean keepTables) throws ExecutionException, InterruptedException {
    if (filling != null && !filling.isEmpty()) {
      written.add(write(filling.drain()));
    }
    awaitWriting();
    filling = keepTables ? filling : null;
    requireNonNull(memory).hold(filling == null ? 0 : filling.retainedBytes());
  }

  private Segment write(LiveRows rows) {
    return rows.write(services().catalog().sink(job.writer()), job.writer().lineage());
  }

  private void awaitWriting() throws ExecutionException, InterruptedException {
    if (writing != null) {
      written.add(writing.get());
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
    dictionaries.clear();
    super.close();
  }
}
