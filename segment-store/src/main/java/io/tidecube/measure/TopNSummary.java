package io.tidecube.measure;

import it.unimi.dsi.fastutil.booleans.BooleanArrays;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * One cell of a {@link TopNCounter}, cut to a capacity. The true total of entry i lies from {@code
 * totals[i] - below[i]} to {@code totals[i] + above[i]}. An instance can be refilled.
 */
public final class TopNSummary {
  int size;
  int[] keys = IntArrays.EMPTY_ARRAY;

  /** Whether any counted weight was not NULL. */
  boolean[] valued = BooleanArrays.EMPTY_ARRAY;

  long[] totals = LongArrays.EMPTY_ARRAY;
  long[] above = LongArrays.EMPTY_ARRAY;
  long[] below = LongArrays.EMPTY_ARRAY;
  Unlisted unlisted = Unlisted.NONE;
  boolean overflowed;

  public int size() {
    return size;
  }

  public int key(int entry) {
    return keys[entry];
  }

  /** The weight that was certainly counted for the entry. */
  public long total(int entry) {
    return totals[entry];
  }

  void reset(int entries, Unlisted rest) {
    size = 0;
    unlisted = rest;
    if (keys.length < entries) {
      keys = new int[entries];
      valued = new boolean[entries];
      totals = new long[entries];
      above = new long[entries];
      below = new long[entries];
    }
  }

  void add(int key, boolean hasValue, long total, long slackAbove, long slackBelow) {
    keys[size] = key;
    valued[size] = hasValue;
    totals[size] = total;
    above[size] = slackAbove;
    below[size++] = slackBelow;
  }

  /** Drops the keys whose total is certainly NULL, which adds no slack. */
  void dropNullTotals() {
    int entries = size;
    size = 0;
    for (int entry = 0; entry < entries; entry++) {
      if (valued[entry] || above[entry] != 0) {
        keep(entry);
      }
    }
    if (size < entries) {
      unlisted = new Unlisted(unlisted.above(), unlisted.below(), true);
    }
  }

  private void keep(int entry) {
    add(keys[entry], valued[entry], totals[entry], above[entry], below[entry]);
  }

  /** Keeps the entries with the greatest upper bounds, which leaves the least slack. */
  void truncate(int capacity, Weights weights) {
    if (size > capacity) {
      dropNullTotals();
    }
    if (size <= capacity) {
      return;
    }
    long[] uppers = new long[size];
    Arrays.setAll(uppers, entry -> weights.add(totals[entry], above[entry]));
    long cut = greatest(uppers.clone(), capacity);
    int placesForTies = capacity;
    for (long upper : uppers) {
      placesForTies -= upper > cut ? 1 : 0;
    }
    long restAbove = Math.max(1, unlisted.above());
    long restBelow = unlisted.below();
    boolean nullTotals = unlisted.nullTotals();
    size = 0;
    for (int entry = 0; entry < uppers.length; entry++) {
      if (uppers[entry] > cut || (uppers[entry] == cut && placesForTies-- > 0)) {
        keep(entry);
      } else {
        restAbove = Math.max(restAbove, uppers[entry]);
        restBelow = Math.max(restBelow, weights.subtract(below[entry], totals[entry]));
        nullTotals |= !valued[entry];
      }
    }
    unlisted = new Unlisted(restAbove, restBelow, nullTotals);
  }

  /** The n-th greatest of the values, counted from 1, by quickselect. Reorders them. */
  static long greatest(long[] values, int n) {
    SplittableRandom pivots = new SplittableRandom(values.length);
    int wanted = n;
    int count = values.length;
    while (true) {
      long pivot = values[pivots.nextInt(count)];
      int greater = 0;
      int equal = 0;
      for (int i = 0; i < count; i++) {
        greater += values[i] > pivot ? 1 : 0;
        equal += values[i] == pivot ? 1 : 0;
      }
      boolean keepGreater = wanted <= greater;
      if (!keepGreater && wanted <= greater + equal) {
        return pivot;
      }
      wanted -= keepGreater ? 0 : greater + equal;
      int kept = 0;
      for (int i = 0; i < count; i++) {
        long value = values[i];
        values[kept] = value;
        kept += (keepGreater ? value > pivot : value < pivot) ? 1 : 0;
      }
      count = kept;
    }
  }
}
