package io.tidecube.measure;

import io.tidecube.column.ByteWriter;

/** The stored form of a small set of numbers: the varint gaps between them, counted from -1. */
final class GapList {
  private GapList() {}

  static void write(long[] ascending, int from, int to, ByteWriter out) {
    long previous = -1;
    for (int i = from; i < to; i++) {
      out.writeVarint(ascending[i] - previous);
      previous = ascending[i];
    }
  }
}
