package io.tidecube.measure;

import io.tidecube.column.ByteWriter;

/** The stored form of a set of ints: the gaps between them, counted from -1. No gap is 0. */
final class GapList {
  private GapList() {}

  /** Turns the arguments of {@link GrowingAccumulator#mergeShortStates} into groups and entries. */
  static void restore(int[] groups, int[] gaps, int count) {
    for (int i = 0, entry = 0; i < count; i++) {
      int first = groups[i] >> 31;
      groups[i] ^= first;
      entry = (entry | first) + gaps[i];
      gaps[i] = entry;
    }
  }

  static void write(int[] ascending, int from, int to, ByteWriter out) {
    int previous = -1;
    for (int i = from; i < to; i++) {
      out.writeFixed(ascending[i] - previous, Integer.BYTES);
      previous = ascending[i];
    }
  }
}
