package io.tidecube.measure;

import io.tidecube.column.ByteWriter;

/** The stored form of a set of ints: the gaps between them, counted from -1. No gap is 0. */
final class GapList {
  private GapList() {}

  static void write(int[] ascending, int from, int to, ByteWriter out) {
    int previous = -1;
    for (int i = from; i < to; i++) {
      out.writeFixed(ascending[i] - previous, Integer.BYTES);
      previous = ascending[i];
    }
  }
}
