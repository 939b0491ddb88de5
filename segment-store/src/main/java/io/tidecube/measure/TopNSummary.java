package io.tidecube.measure;

import it.unimi.dsi.fastutil.booleans.BooleanArrays;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;

/**
 * One cell of a {@link TopNCounter}, cut to a capacity. The true total of entry i lies from {@code
 * totals[i] - below(i)} to {@code totals[i] + above(i)}. An instance can be refilled.
 */
public final class TopNSummary {
  int size;
  int[] keys = IntArrays.EMPTY_ARRAY;

  /** Whether any counted weight was not NULL. */
  boolean[] valued = BooleanArrays.EMPTY_ARRAY;

  long[] totals = LongArrays.EMPTY_ARRAY;
  Unlisted unlisted = Unlisted.NONE;
  boolean overflowed;

  /** Empty while every entry's would be 0. */
  long[] above = LongArrays.EMPTY_ARRAY;

  long[] below = LongArrays.EMPTY_ARRAY;

  static long slack(long[] slack, int entry) {
    return entry < slack.length ? slack[entry] : 0;
  }

  long above(int entry) {
    return slack(above, entry);
  }

  long below(int entry) {
    return slack(below, entry);
  }

  /** Entries can have slack only if the unlisted keys do. */
  void reset(int entries, Unlisted rest) {
    size = 0;
    unlisted = rest;
    above = rest.above() == 0 ? LongArrays.EMPTY_ARRAY : new long[entries];
    below = rest.below() == 0 ? LongArrays.EMPTY_ARRAY : new long[entries];
    if (keys.length < entries) {
      keys = new int[entries];
      valued = new boolean[entries];
      totals = new long[entries];
    }
  }

  void add(int key, boolean hasValue, long total, long slackAbove, long slackBelow) {
    keys[size] = key;
    valued[size] = hasValue;
    totals[size] = total;
    if (above.length > 0) {
      above[size] = slackAbove;
    }
    if (below.length > 0) {
      below[size] = slackBelow;
    }
    size++;
  }
}
