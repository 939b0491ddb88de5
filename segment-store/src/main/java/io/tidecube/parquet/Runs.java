package io.tidecube.parquet;

import io.tidecube.column.ByteReader;
import io.tidecube.column.ByteWriter;
import io.tidecube.column.BytesColumn;
import java.util.Arrays;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Parquet's integer encodings, always at whole-byte widths. Packing is then a copy, and Zstandard's
 * entropy coder, which works on bytes, saves more than tighter packing would.
 */
final class Runs {
  private static final int DELTA_BLOCK = 1024;

  private Runs() {}

  /** Writes the definition levels of a page: one run of ones, or one bit-packed run. */
  static void writePresence(int rows, boolean @Nullable [] nulls, ByteWriter out) {
    ByteWriter run = new ByteWriter(32);
    if (nulls == null) {
      run.writeVarint(rows * 2L);
      run.writeFixed(1, 1);
    } else {
      run.writeVarint(groupsOfEight(rows) * 2L + 1);
      writeBits(rows, row -> !nulls[row], run);
    }
    out.writeFixed(run.size(), Integer.BYTES);
    out.write(run.array(), 0, run.size());
  }

  /** Gives the NULL marks, or null when there are none. */
  static boolean @Nullable [] readPresence(int rows, ByteReader in) {
    int length = (int) in.readFixed(Integer.BYTES);
    ByteReader run = new ByteReader(in.array(), in.skip(length));
    if ((run.readVarint() & 1) == 0) {
      return null;
    }
    boolean[] nulls = new boolean[rows];
    for (int row = 0; row < rows; row++) {
      nulls[row] = (run.array()[run.position() + (row >>> 3)] >> (row & 7) & 1) == 0;
    }
    return nulls;
  }

  static void writeBits(int count, IntPredicate bit, ByteWriter out) {
    for (int from = 0; from < count; from += Byte.SIZE) {
      int bits = 0;
      for (int i = from; i < Math.min(count, from + Byte.SIZE); i++) {
        bits |= (bit.test(i) ? 1 : 0) << (i - from);
      }
      out.writeFixed(bits, 1);
    }
  }

  /** Writes dictionary codes: one repeated run if there is one entry, or one bit-packed run. */
  static void writeCodes(int[] codes, int count, int entries, ByteWriter out) {
    int width = bytesFor(entries - 1);
    out.writeFixed((long) width * Byte.SIZE, 1);
    if (entries == 1) {
      out.writeVarint(count * 2L);
      out.writeFixed(0, width);
      return;
    }
    out.writeVarint(groupsOfEight(count) * 2L + 1);
    pack(codes, count, groupsOfEight(count) * Byte.SIZE, width, out);
  }

  static int[] readCodes(int count, ByteReader in) {
    int width = (int) in.readFixed(1) / Byte.SIZE;
    int[] codes = new int[count];
    if ((in.readVarint() & 1) == 1) {
      unpack(in, width, codes, 0, count);
    }
    return codes;
  }

  /** Writes the lengths of a column's values as DELTA_BINARY_PACKED, one miniblock to a block. */
  static void writeLengths(BytesColumn column, ByteWriter out) {
    out.writeVarint(DELTA_BLOCK);
    out.writeVarint(1);
    out.writeVarint(column.size());
    out.writeSigned(column.length(0));
    int[] deltas = new int[DELTA_BLOCK];
    for (int from = 1; from < column.size(); from += DELTA_BLOCK) {
      int count = Math.min(DELTA_BLOCK, column.size() - from);
      // The same base in most blocks makes equal deltas equal bytes.
      int base = Byte.MIN_VALUE;
      int greatest = 0;
      for (int i = 0; i < count; i++) {
        deltas[i] = column.length(from + i) - column.length(from + i - 1);
        base = Math.min(base, deltas[i]);
        greatest = Math.max(greatest, deltas[i]);
      }
      for (int i = 0; i < count; i++) {
        deltas[i] -= base;
      }
      int width = bytesFor(greatest - base);
      out.writeSigned(base);
      out.writeFixed((long) width * Byte.SIZE, 1);
      pack(deltas, count, DELTA_BLOCK, width, out);
    }
  }

  /** Reads lengths, and gives the offsets in the reader's array of the values that follow them. */
  static int[] readOffsets(ByteReader in) {
    in.readVarint();
    in.readVarint();
    int rows = (int) in.readVarint();
    int[] offsets = new int[rows + 1];
    offsets[1] = (int) in.readSigned();
    for (int from = 2; from <= rows; from += DELTA_BLOCK) {
      int count = Math.min(DELTA_BLOCK, rows + 1 - from);
      int base = (int) in.readSigned();
      int width = (int) in.readFixed(1) / Byte.SIZE;
      unpack(in, width, offsets, from, count);
      in.skip((DELTA_BLOCK - count) * width);
      for (int i = from; i < from + count; i++) {
        offsets[i] += offsets[i - 1] + base;
      }
    }
    offsets[0] = in.position();
    for (int row = 0; row < rows; row++) {
      offsets[row + 1] += offsets[row];
    }
    return offsets;
  }

  private static void pack(int[] values, int count, int paddedCount, int width, ByteWriter out) {
    if (width == 1) {
      int offset = out.append(count);
      byte[] bytes = out.array();
      for (int i = 0; i < count; i++) {
        bytes[offset + i] = (byte) values[i];
      }
    } else {
      for (int i = 0; i < count; i++) {
        out.writeFixed(values[i], width);
      }
    }
    int padding = out.append((paddedCount - count) * width);
    Arrays.fill(out.array(), padding, out.size(), (byte) 0);
  }

  private static void unpack(ByteReader in, int width, int[] values, int from, int count) {
    if (width == 1) {
      int offset = in.skip(count);
      byte[] bytes = in.array();
      for (int i = 0; i < count; i++) {
        values[from + i] = bytes[offset + i] & 0xFF;
      }
    } else {
      for (int i = 0; i < count; i++) {
        values[from + i] = (int) in.readFixed(width);
      }
    }
  }

  private static int bytesFor(int greatest) {
    return Math.max(1, groupsOfEight(Integer.SIZE - Integer.numberOfLeadingZeros(greatest)));
  }

  private static int groupsOfEight(int count) {
    return (count + 7) / 8;
  }
}
