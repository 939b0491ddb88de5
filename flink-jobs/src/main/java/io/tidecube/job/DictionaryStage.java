package io.tidecube.job;

import static java.util.Objects.requireNonNull;

import io.tidecube.column.Column;
import io.tidecube.column.Events;
import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.dictionary.GlobalDictionary;
import io.tidecube.dictionary.PendingIds;
import io.tidecube.dictionary.Shards;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives one column's values their global ids, and holds rows back until those are committed. */
final class DictionaryStage extends ConnectedStage {
  private static final long MAX_HELD_BYTES = 16 << 20;

  /** About what the objects of a batch take, which is most of a batch of one event. */
  private static final long BATCH_OVERHEAD_BYTES = 4096;

  private record Held(Events events, PendingIds ids, long bytes) {}

  private final StreamJob job;
  private final Field field;
  private final boolean valuesAreStored;
  private final Deque<Held> held = new ArrayDeque<>();
  private transient @Nullable GlobalDictionary dictionary;
  private transient MemoryBudget.@Nullable Share memory;
  private long heldBytes;

  DictionaryStage(StreamJob job, Field field) {
    super(job.address());
    this.job = job;
    this.field = field;
    valuesAreStored = job.cube().storedFields().contains(field);
  }

  @Override
  public void open() {
    super.open();
    memory = services().memory().newShare();
    dictionary =
        new GlobalDictionary(
            services().catalog(), job.writer(), field, Shards.ownedBy(task(), tasks()));
  }

  @Override
  void accept(Parcel parcel) {
    if (!(parcel instanceof Parcel.Rows rows)) {
      emit(parcel);
      return;
    }
    hold(rows.events());
    if (requireNonNull(memory).mustRelease()) {
      releaseAll();
      return;
    }
    if (heldBytes > MAX_HELD_BYTES && !held.getFirst().ids.committed()) {
      requireNonNull(dictionary).commit();
    }
    // Two go for each that comes. Releasing all at once would stall the tasks upstream.
    for (int i = 0; i < 2 && !held.isEmpty() && held.getFirst().ids.committed(); i++) {
      release();
    }
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    releaseAll();
  }

  private void hold(Events events) {
    PendingIds ids = requireNonNull(dictionary).lookUp(events.values(field.id()));
    // The column's values stand in for the additions, which are a copy of some of them.
    long bytes =
        BATCH_OVERHEAD_BYTES
            + (long) events.size() * Long.BYTES * (events.ids().size() + 1)
            + events.values().values().stream().mapToLong(Column::retainedBytes).sum();
    Map<Integer, Column> values = new HashMap<>(events.values());
    if (!valuesAreStored) {
      values.remove(field.id());
    }
    held.add(new Held(new Events(events.size(), values, events.ids()), ids, bytes));
    account(bytes);
  }

  private void releaseAll() {
    requireNonNull(dictionary).commit();
    while (!held.isEmpty()) {
      release();
    }
  }

  private void release() {
    Held first = held.removeFirst();
    account(-first.bytes);
    Map<Integer, LongColumn> ids = new HashMap<>(first.events.ids());
    ids.put(field.id(), first.ids.ids());
    emit(new Parcel.Rows(new Events(first.events.size(), first.events.values(), ids), 0));
  }

  private void account(long bytes) {
    heldBytes += bytes;
    requireNonNull(memory).hold(heldBytes);
  }

  @Override
  public void close() throws Exception {
    if (memory != null) {
      memory.hold(0);
    }
    held.clear();
    dictionary = null;
    super.close();
  }
}
