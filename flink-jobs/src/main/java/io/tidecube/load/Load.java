package io.tidecube.load;

import io.tidecube.catalog.RecordCounts;
import io.tidecube.catalog.Reject;
import io.tidecube.catalog.RejectBatch;
import io.tidecube.catalog.StopWritingException;
import io.tidecube.catalog.TimeRanges;
import io.tidecube.decode.Decoded;
import io.tidecube.decode.EventDecoder;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.segment.LookupUse;
import io.tidecube.segment.Segment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns records and events into uncommitted segments. Adding waits while the threads are busy, and
 * throws whatever stopped one of them. The files of a load that is abandoned are swept once its
 * writer's lease has ended.
 */
public final class Load implements AutoCloseable {
  private static final int CHUNK_RECORDS = 4096;
  private static final int CHUNK_BYTES = 1 << 20;
  private static final long MAX_REJECT_BYTES = 64 << 20;

  private final Loader loader;
  private final List<Lane> lanes = new ArrayList<>();
  private final ConcurrentLinkedDeque<Lane> idle = new ConcurrentLinkedDeque<>();

  /** In the order of adding, which the rejects keep. */
  private final Deque<Future<Lane.Outcome>> running = new ArrayDeque<>();

  private final List<RejectBatch> rejects = new ArrayList<>();
  private List<Lane.Input> chunk = new ArrayList<>();
  private long chunkBytes;
  private long rejectBytes;
  private long clipped;
  private Map<String, LookupUse> lookups = Map.of();
  private RecordCounts counts = RecordCounts.NONE;
  private @Nullable Reject firstReject;

  Load(Loader loader, TimeRanges times, Supplier<EventDecoder> decoders) {
    this.loader = loader;
    for (int i = 0; i < loader.threads; i++) {
      lanes.add(new Lane(loader, times, decoders));
    }
    idle.addAll(lanes);
  }

  /** Adds a record, with what a {@link Reject} would say of its origin. The arrays are kept. */
  public void add(int partition, long offset, byte @Nullable [] key, byte[] value) {
    queue(new Lane.Input(partition, offset, key, value, null));
  }

  /** Adds a record that could not even be read. */
  public void reject(Reject reject) {
    queue(
        new Lane.Input(
            reject.partition(), reject.offset(), reject.key(), reject.value(), reject.reason()));
  }

  private void queue(Lane.Input record) {
    chunk.add(record);
    chunkBytes += record.value().length;
    if (chunk.size() == CHUNK_RECORDS || chunkBytes >= CHUNK_BYTES) {
      submitChunk();
    }
  }

  /** Adds decoded events. A distinct field that comes without ids needs its values. */
  public void add(Decoded decoded) {
    submit(lane -> lane.add(decoded));
  }

  private void submitChunk() {
    List<Lane.Input> records = chunk;
    chunk = new ArrayList<>();
    chunkBytes = 0;
    submit(lane -> lane.decode(records));
  }

  private void submit(Function<Lane, Lane.Outcome> work) {
    loader.checkCancelled.run();
    while (running.size() >= 4 * loader.threads) {
      collect();
    }
    running.add(
        loader.pool.submit(
            () -> {
              // The lane used last comes first, so that a small load makes few segments.
              Lane lane = idle.removeFirst();
              try {
                return work.apply(lane);
              } finally {
                idle.addFirst(lane);
              }
            }));
  }

  private void collect() {
    Lane.Outcome outcome = await(running.removeFirst());
    if (outcome.counts().accepted() > 0) {
      lookups =
          counts.accepted() == 0 ? outcome.lookups() : LookupUse.merge(lookups, outcome.lookups());
    }
    counts = counts.plus(outcome.counts());
    clipped += outcome.clipped();
    if (outcome.rejects().isEmpty()) {
      return;
    }
    Reject first = firstReject == null ? outcome.rejects().get(0) : firstReject;
    firstReject = first;
    for (RejectBatch batch : RejectBatch.pack(outcome.rejects())) {
      rejects.add(batch);
      rejectBytes += batch.packed().length;
    }
    if (rejectBytes > MAX_REJECT_BYTES) {
      throw new TidecubeException(
          ErrorCode.LIMIT_EXCEEDED,
          "%s records were rejected, which is more than the %s MB that one load keeps. Mend them or the cube. The first: %s"
              .formatted(counts.rejected(), MAX_REJECT_BYTES >> 20, first.reason()));
    }
  }

  /** Writes what is left. */
  public Loaded finish() {
    if (!chunk.isEmpty()) {
      submitChunk();
    }
    while (!running.isEmpty()) {
      collect();
    }
    List<Future<List<Segment>>> written =
        lanes.stream().map(lane -> loader.pool.submit(lane::finish)).toList();
    List<Segment> segments =
        written.stream()
            .flatMap(lane -> await(lane).stream())
            .map(segment -> segment.withLookups(lookups))
            .toList();
    loader.checkCancelled.run();
    return new Loaded(segments, List.copyOf(rejects), counts, clipped, firstReject);
  }

  private static <T> T await(Future<T> work) {
    try {
      return work.get();
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new StopWritingException("The server is stopping.");
    } catch (ExecutionException failure) {
      throw failure.getCause() instanceof RuntimeException cause
          ? cause
          : new IllegalStateException(failure.getCause());
    }
  }

  /** Drops the work that has not started. */
  @Override
  public void close() {
    running.forEach(work -> work.cancel(false));
  }
}
