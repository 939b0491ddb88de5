package io.tidecube.measure;

import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;

/**
 * Totals per key with provable bounds, for many cells at once, on primitive arrays.
 *
 * <p>It is a mergeable summary in the manner of Agarwal et al. (2012), extended to negative and
 * NULL weights. Offers are counted exactly. Error arises only in {@link #summarize}, which drops
 * all but the greatest keys and records how far above or below zero an unlisted key's total can
 * lie. When summaries merge, a key that one of them does not list inherits that slack; it is never
 * credited with weight that it may not have.
 *
 * <p>Each key's slack is kept relative to its cell's, so a merge touches only the keys that it
 * brings.
 */
public final class TopNCounter {
  private static final long OCCUPIED = 1L << 63;
  private static final long VALUED = 1L << 31;

  private final Weights weights;

  /** Open addressing on pairs of longs: the cell, the key and the two flags; then the total. */
  private long[] table;

  /** Pairs beside the table's: slack above and below, less the cell's. Empty until needed. */
  private long[] slack = LongArrays.EMPTY_ARRAY;

  private int size;
  private int cellCount;
  private final Int2ObjectOpenHashMap<Unlisted> unlisted = new Int2ObjectOpenHashMap<>();

  /** Table positions ordered by cell, and where each cell's start. Valid while the size stands. */
  private int[] positions = IntArrays.EMPTY_ARRAY;

  private int[] cellStarts = new int[1];

  /**
   * Counts longs, or with {@code floating}, doubles as {@link ColumnType#fromDouble} holds them.
   */
  public TopNCounter(boolean floating, int expectedKeys) {
    weights = new Weights(floating);
    table = new long[2 * HashCommon.arraySize(expectedKeys + 1, 0.5f)];
  }

  /** Cells and keys are never negative. */
  public void offer(int cell, int key, long weight) {
    int at = locate(cell, key);
    table[at] |= VALUED;
    table[at + 1] = weights.add(table[at + 1], weight);
  }

  /** Notes that the key occurred with a NULL weight. */
  public void offerNull(int cell, int key) {
    locate(cell, key);
  }

  /** Notes that some weight did not fit a long, so that no bound holds. */
  void overflow() {
    weights.overflow();
  }

  public void merge(int cell, TopNSummary other) {
    if (other.overflowed) {
      overflow();
    }
    Unlisted added = other.unlisted;
    if (added.any()) {
      slack = LongArrays.ensureCapacity(slack, table.length);
      Unlisted before = unlisted.getOrDefault(cell, Unlisted.NONE);
      unlisted.put(
          cell,
          new Unlisted(
              weights.add(before.above(), added.above()),
              weights.add(before.below(), added.below()),
              before.nullTotals() || added.nullTotals()));
    }
    for (int i = 0; i < other.size; i++) {
      int at = locate(cell, other.keys[i]);
      table[at] |= other.valued[i] ? VALUED : 0;
      table[at + 1] = weights.add(table[at + 1], other.totals[i]);
      if (added.any()) {
        slack[at] = weights.add(slack[at], weights.subtract(other.above[i], added.above()));
        slack[at + 1] = weights.add(slack[at + 1], weights.subtract(other.below[i], added.below()));
      }
    }
  }

  /** Fills a summary with the cell's keys, keeping at most {@code capacity} of them. */
  public void summarize(int cell, int capacity, TopNSummary summary) {
    orderByCell();
    Unlisted rest = unlisted.getOrDefault(cell, Unlisted.NONE);
    int from = cellStarts[Math.min(cell, cellCount)];
    int to = cellStarts[Math.min(cell + 1, cellCount)];
    summary.reset(to - from, rest);
    for (int i = from; i < to; i++) {
      int at = positions[i];
      summary.add(
          (int) table[at] & Integer.MAX_VALUE,
          (table[at] & VALUED) != 0,
          table[at + 1],
          rest.any() ? weights.add(slack[at], rest.above()) : 0,
          rest.any() ? weights.add(slack[at + 1], rest.below()) : 0);
    }
    summary.truncate(capacity, weights);
    summary.overflowed = weights.overflowed();
  }

  long retainedBytes() {
    return ((long) table.length + slack.length) * Long.BYTES + (long) size * Integer.BYTES;
  }

  private int locate(int cell, int key) {
    long wanted = OCCUPIED | (long) cell << 32 | key;
    int at = probe(table, wanted);
    if (table[at] == 0) {
      if (++size * 4L > table.length) {
        grow();
        at = probe(table, wanted);
      }
      table[at] = wanted;
      cellCount = Math.max(cellCount, cell + 1);
    }
    return at;
  }

  private static int probe(long[] table, long wanted) {
    int mask = table.length - 2;
    int at = (int) HashCommon.mix(wanted) & mask;
    while ((table[at] & ~VALUED) != wanted && table[at] != 0) {
      at = (at + 2) & mask;
    }
    return at;
  }

  private void grow() {
    long[] grown = new long[Math.multiplyExact(table.length, 2)];
    long[] grownSlack = new long[slack.length * 2];
    for (int from = 0; from < table.length; from += 2) {
      if (table[from] != 0) {
        int to = probe(grown, table[from] & ~VALUED);
        grown[to] = table[from];
        grown[to + 1] = table[from + 1];
        if (slack.length > 0) {
          grownSlack[to] = slack[from];
          grownSlack[to + 1] = slack[from + 1];
        }
      }
    }
    table = grown;
    slack = grownSlack;
  }

  private void orderByCell() {
    if (positions.length == size + 1) {
      return;
    }
    int[] occupied = new int[size + 1];
    for (int at = 0, count = 0; at < table.length; at += 2) {
      occupied[count] = at;
      count += (int) (table[at] >>> 63);
    }
    cellStarts = new int[cellCount + 2];
    if (cellCount == 1) {
      cellStarts[1] = size;
      positions = occupied;
      return;
    }
    for (int i = 0; i < size; i++) {
      cellStarts[cellAt(occupied[i]) + 2]++;
    }
    for (int cell = 2; cell < cellStarts.length; cell++) {
      cellStarts[cell] += cellStarts[cell - 1];
    }
    positions = new int[size + 1];
    for (int i = 0; i < size; i++) {
      positions[cellStarts[cellAt(occupied[i]) + 1]++] = occupied[i];
    }
  }

  private int cellAt(int position) {
    return (int) (table[position] >>> 32) & Integer.MAX_VALUE;
  }
}
