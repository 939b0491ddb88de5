package io.tidecube.measure;

import java.util.Arrays;
import java.util.SplittableRandom;

/** Finds an order statistic in linear time, in loops that do not branch on the data. */
final class Quickselect {
  private static final int SAMPLE = 15;

  private Quickselect() {}

  /** The n-th greatest of the first values, counted from 1. */
  static long greatest(long[] all, int length, int n) {
    long[] values = all;
    SplittableRandom random = new SplittableRandom(length);
    long[] sample = new long[SAMPLE];
    int wanted = n;
    int count = length;
    while (count > SAMPLE * 4) {
      // A pivot just past the wanted rank leaves the fewest values for the next round.
      for (int i = 0; i < SAMPLE; i++) {
        sample[i] = values[random.nextInt(count)];
      }
      Arrays.sort(sample);
      int rank = (int) ((long) (count - wanted) * SAMPLE / count);
      long pivot = sample[rank + (wanted * 2L < count ? -1 : 1)];
      int greater = 0;
      int less = 0;
      for (int i = 0; i < count; i++) {
        greater += isLess(pivot, values[i]);
        less += isLess(values[i], pivot);
      }
      if (wanted > greater && wanted <= count - less) {
        return pivot;
      }
      // Inverting the bits reverses the order, so one loop keeps either side.
      long flip = wanted <= greater ? 0 : -1;
      wanted -= wanted <= greater ? 0 : count - less;
      long[] side = new long[(flip == 0 ? greater : less) + 1];
      int kept = 0;
      for (int i = 0; i < count; i++) {
        side[kept] = values[i];
        kept += isLess(pivot ^ flip, values[i] ^ flip);
      }
      values = side;
      count = kept;
    }
    long[] few = Arrays.copyOf(values, count);
    Arrays.sort(few);
    return few[count - wanted];
  }

  /** 1 if a is less than b, and otherwise 0. */
  static int isLess(long a, long b) {
    long difference = a - b;
    return (int) ((difference ^ ((a ^ b) & (difference ^ a))) >>> 63);
  }
}
