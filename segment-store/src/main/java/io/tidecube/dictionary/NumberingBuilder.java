package io.tidecube.dictionary;

import io.tidecube.column.Events;
import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.cube.Cube;
import io.tidecube.segment.LiveRows;
import io.tidecube.segment.LiveSegmentBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A {@link LiveSegmentBuilder} that gives distinct values their ids. Events are rolled up at once,
 * and only their ids wait for the dictionary's commit, which always precedes a drain.
 */
public final class NumberingBuilder {
  /** About what the objects of a waiting batch take. */
  private static final long BATCH_OVERHEAD_BYTES = 512;

  private record Waiting(
      Map<Integer, LongColumn> given,
      Map<Integer, PendingIds> pending,
      Consumer<Map<Integer, LongColumn>> addIds) {
    void finish() {
      Map<Integer, LongColumn> ids = new HashMap<>(given);
      pending.forEach((field, found) -> ids.put(field, found.ids()));
      addIds.accept(ids);
    }
  }

  private final LiveSegmentBuilder builder;
  private final Map<Integer, GlobalDictionary> dictionaries = new HashMap<>();
  private final List<Waiting> waiting = new ArrayList<>();
  private final long maxWaitingBytes;
  private final long waitingBytesPerEvent;
  private long waitingBytes;

  /**
   * Takes the dictionaries of the fields that may come without ids. Other threads may share them.
   */
  public NumberingBuilder(Cube cube, Map<Field, GlobalDictionary> shared, long maxBytes) {
    builder = new LiveSegmentBuilder(cube, maxBytes);
    shared.forEach((field, dictionary) -> dictionaries.put(field.id(), dictionary.share()));
    maxWaitingBytes = maxBytes / 2;
    waitingBytesPerEvent =
        (long) cube.distinctFields().size() * Long.BYTES
            + (long) cube.roots().size() * Integer.BYTES;
  }

  /** A distinct field that comes without ids needs its values. */
  public void add(Events events) {
    Map<Integer, PendingIds> pending = new HashMap<>();
    dictionaries.forEach(
        (field, dictionary) -> {
          if (!events.ids().containsKey(field)) {
            pending.put(field, dictionary.lookUp(events.values(field)));
          }
        });
    Waiting batch = new Waiting(events.ids(), pending, builder.addValues(events));
    if (pending.values().stream().allMatch(PendingIds::committed)) {
      batch.finish();
      return;
    }
    waiting.add(batch);
    waitingBytes += BATCH_OVERHEAD_BYTES + events.size() * waitingBytesPerEvent;
    if (pendingBytes() > maxWaitingBytes) {
      commitIds();
    }
  }

  private long pendingBytes() {
    return waitingBytes
        + dictionaries.values().stream().mapToLong(GlobalDictionary::pendingBytes).sum();
  }

  private void commitIds() {
    dictionaries.values().forEach(GlobalDictionary::commit);
    waiting.forEach(Waiting::finish);
    waiting.clear();
    waitingBytes = 0;
  }

  public boolean isEmpty() {
    return builder.isEmpty();
  }

  public boolean isFull() {
    return builder.isFull();
  }

  public long retainedBytes() {
    return builder.retainedBytes() + pendingBytes();
  }

  /** Takes out all the rows, of which there must be some. */
  public LiveRows drain() {
    commitIds();
    return builder.drain();
  }
}
