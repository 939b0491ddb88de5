package io.tidecube.measure;

import io.tidecube.column.Selection;
import it.unimi.dsi.fastutil.booleans.BooleanArrays;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;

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
  /** The upper bound of a total that is certainly NULL, which is the first to be dropped. */
  private static final long NO_TOTAL = Long.MIN_VALUE;

  private final Weights weights;
  private final TopNEntries entries = new TopNEntries();
  private final Int2ObjectOpenHashMap<Unlisted> unlisted = new Int2ObjectOpenHashMap<>();
  private long[] totals = LongArrays.EMPTY_ARRAY;
  private boolean[] valued = BooleanArrays.EMPTY_ARRAY;

  /** Each entry's slack, less its cell's. An entry past the end has just its cell's. */
  private long[] slackAbove = LongArrays.EMPTY_ARRAY;

  private long[] slackBelow = LongArrays.EMPTY_ARRAY;

  private long[] uppers = LongArrays.EMPTY_ARRAY;

  /**
   * Counts longs, or with {@code floating}, doubles as {@link ColumnType#fromDouble} holds them.
   */
  public TopNCounter(boolean floating) {
    weights = new Weights(floating);
  }

  /** Cells and keys are dense numbers, such as a dictionary gives. */
  public void offer(int cell, int key, long weight) {
    int entry = entryOf(cell, key);
    valued[entry] = true;
    totals[entry] = weights.add(totals[entry], weight);
  }

  /** Notes that the key occurred with a NULL weight. */
  public void offerNull(int cell, int key) {
    entryOf(cell, key);
  }

  /** Notes that some key occurred with a NULL weight, without listing it. That adds no slack. */
  void skipNullTotal(int cell) {
    Unlisted rest = unlisted.getOrDefault(cell, Unlisted.NONE);
    if (!rest.nullTotals()) {
      unlisted.put(cell, new Unlisted(rest.above(), rest.below(), true));
    }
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
    makeRoom(entries.size() + other.size);
    if (added.any()) {
      Unlisted before = unlisted.getOrDefault(cell, Unlisted.NONE);
      unlisted.put(
          cell,
          new Unlisted(
              weights.add(before.above(), added.above()),
              weights.add(before.below(), added.below()),
              before.nullTotals() || added.nullTotals()));
    }
    // Short loops let the processor wait for many entries' memory at once.
    int[] found = new int[other.size];
    for (int i = 0; i < found.length; i++) {
      found[i] = entries.of(cell, other.keys[i]);
    }
    for (int i = 0; i < found.length; i++) {
      valued[found[i]] |= other.valued[i];
      totals[found[i]] = weights.add(totals[found[i]], other.totals[i]);
    }
    slackAbove = addSlack(slackAbove, found, other.above, added.above());
    slackBelow = addSlack(slackBelow, found, other.below, added.below());
  }

  private long[] addSlack(long[] slack, int[] found, long[] own, long ofCell) {
    if (ofCell == 0) {
      return slack;
    }
    long[] grown = LongArrays.ensureCapacity(slack, totals.length);
    for (int i = 0; i < found.length; i++) {
      grown[found[i]] =
          weights.add(grown[found[i]], weights.subtract(TopNSummary.slack(own, i), ofCell));
    }
    return grown;
  }

  /** Fills a summary with the cell's keys, keeping at most {@code capacity} of them. */
  public void summarize(int cell, int capacity, TopNSummary summary) {
    Unlisted rest = unlisted.getOrDefault(cell, Unlisted.NONE);
    Selection all = entries.inCell(cell);
    if (all.count() <= capacity) {
      summary.reset(all.count(), rest);
      for (int i = 0; i < all.count(); i++) {
        list(all.row(i), rest, summary);
      }
    } else {
      truncate(all, capacity, rest, summary);
    }
    summary.overflowed = weights.overflowed();
  }

  /** Keeps the entries with the greatest upper bounds, which leaves the least slack. */
  private void truncate(Selection all, int capacity, Unlisted rest, TopNSummary summary) {
    int count = all.count();
    uppers = LongArrays.grow(uppers, count, 0);
    for (int i = 0; i < count; i++) {
      int entry = all.row(i);
      long above = above(entry, rest);
      uppers[i] = valued[entry] || above != 0 ? weights.add(totals[entry], above) : NO_TOTAL;
    }
    long greatestDropped = Quickselect.greatest(uppers, count, capacity + 1);

    int[] kept = new int[capacity + 1];
    int keptCount = 0;
    for (int i = 0; i < count; i++) {
      kept[keptCount] = all.row(i);
      keptCount += Quickselect.isLess(greatestDropped, uppers[i]);
    }
    for (int i = 0; keptCount < capacity && greatestDropped != NO_TOTAL; i++) {
      if (uppers[i] == greatestDropped) {
        kept[keptCount++] = all.row(i);
      }
    }
    summary.reset(keptCount, rest);
    for (int i = 0; i < keptCount; i++) {
      list(kept[i], rest, summary);
    }

    // Ties that were kept count here too, which only widens the bounds.
    long restBelow = rest.below();
    boolean nullTotals = rest.nullTotals();
    for (int i = 0; i < count; i++) {
      int entry = all.row(i);
      long depth = weights.subtract(below(entry, rest), totals[entry]);
      if ((depth > restBelow || !valued[entry]) && uppers[i] <= greatestDropped) {
        restBelow = Math.max(restBelow, depth);
        nullTotals |= !valued[entry];
      }
    }
    long restAbove =
        greatestDropped == NO_TOTAL
            ? rest.above()
            : Math.max(Math.max(1, rest.above()), greatestDropped);
    summary.unlisted = new Unlisted(restAbove, restBelow, nullTotals);
  }

  private void list(int entry, Unlisted rest, TopNSummary summary) {
    summary.add(
        entries.key(entry), valued[entry], totals[entry], above(entry, rest), below(entry, rest));
  }

  private long above(int entry, Unlisted rest) {
    return weights.add(TopNSummary.slack(slackAbove, entry), rest.above());
  }

  private long below(int entry, Unlisted rest) {
    return weights.add(TopNSummary.slack(slackBelow, entry), rest.below());
  }

  /** Forgets every key, and keeps the memory. */
  public void clear() {
    Arrays.fill(totals, 0, entries.size(), 0);
    Arrays.fill(valued, 0, entries.size(), false);
    slackAbove = LongArrays.EMPTY_ARRAY;
    slackBelow = LongArrays.EMPTY_ARRAY;
    unlisted.clear();
    entries.clear();
  }

  long retainedBytes() {
    return ((long) totals.length + slackAbove.length + slackBelow.length + uppers.length)
            * Long.BYTES
        + valued.length
        + entries.retainedBytes();
  }

  private int entryOf(int cell, int key) {
    if (entries.size() == totals.length) {
      makeRoom(entries.size() + 1);
    }
    return entries.of(cell, key);
  }

  private void makeRoom(int count) {
    if (count > totals.length) {
      totals = Arrays.copyOf(totals, Math.max(count, totals.length * 2));
      valued = Arrays.copyOf(valued, totals.length);
    }
  }
}
