package io.tidecube.parquet;

import io.tidecube.column.ByteReader;
import io.tidecube.column.ByteWriter;
import io.tidecube.column.BytesColumn;
import io.tidecube.column.Codes;
import io.tidecube.column.Ints;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Parquet's integer encodings, at widths that divide a byte or are whole bytes. Zstandard's entropy
 * coder, which works on bytes, then saves more than tighter packing would.
 */
final class Runs {
  private static final int DELTA_BLOCK = 1024;

  private Runs() {}

  /**
   * Writes levels that are 1 but for those marked, such as the NULLs of a page: one run of ones, or
   * one bit-packed run.
   */
  static void writeLevels(int count, boolean @Nullable [] zeros, ByteWriter out) {
    int length = out.append(Integer.BYTES);
    if (zeros == null) {
      out.writeVarint(count * 2L);
      out.writeFixed(1, 1);
    } else {
      out.writeVarint(groupsOfEight(count) * 2L + 1);
      writeBits(count, zeros, out);
    }
    Ints.set(out.array(), length, out.size() - length - Integer.BYTES);
  }

  /** Marks the levels that are 0, or gives null when there are none. */
  static boolean @Nullable [] readLevels(int count, ByteReader in) {
    int bits = skipLevels(in);
    if (bits < 0) {
      return null;
    }
    byte[] bytes = in.array();
    boolean[] zeros = new boolean[count];
    for (int i = 0; i < count; i++) {
      zeros[i] = (bytes[bits + (i >>> 3)] >> (i & 7) & 1) == 0;
    }
    return zeros;
  }

  /** The positions of the levels that are 0, which are so many, with room for one more. */
  static int[] readZeroLevels(int count, int zeros, ByteReader in) {
    ByteReader bits = new ByteReader(in.array(), skipLevels(in));
    int[] positions = new int[zeros + 1];
    for (int from = 0, next = 0; next < zeros; from += Long.SIZE) {
      long word = ~bits.readFixed(Math.min(Long.BYTES, groupsOfEight(count - from)));
      for (int left = Math.min(Long.bitCount(word), zeros - next); left > 0; left--) {
        positions[next++] = from + Long.numberOfTrailingZeros(word);
        word &= word - 1;
      }
    }
    return positions;
  }

  /** Gives the offset of the levels' bits, or -1 for a run of ones. */
  private static int skipLevels(ByteReader in) {
    int length = (int) in.readFixed(Integer.BYTES);
    ByteReader run = new ByteReader(in.array(), in.skip(length));
    return (run.readVarint() & 1) == 0 ? -1 : run.position();
  }

  /** Writes a bit for each mark: 0 where it is set. */
  static void writeBits(int count, boolean[] zeros, ByteWriter out) {
    int offset = out.append(groupsOfEight(count));
    byte[] bytes = out.array();
    for (int from = 0; from < count; from += Byte.SIZE) {
      int bits = 0;
      for (int i = Math.min(count, from + Byte.SIZE) - 1; i >= from; i--) {
        bits = bits << 1 | (zeros[i] ? 1 : 0);
      }
      bytes[offset + from / Byte.SIZE] = (byte) ~bits;
    }
  }

  /** Writes dictionary codes: one repeated run if there is one entry, or one bit-packed run. */
  static void writeCodes(int[] codes, int count, int entries, ByteWriter out) {
    int bits = entries <= 2 ? 1 : entries <= 4 ? 2 : entries <= 16 ? 4 : bytesFor(entries - 1) * 8;
    out.writeFixed(bits, 1);
    if (entries == 1) {
      out.writeVarint(count * 2L);
      out.writeFixed(0, 1);
      return;
    }
    out.writeVarint(groupsOfEight(count) * 2L + 1);
    if (bits < Byte.SIZE) {
      packWithinBytes(codes, count, bits, out);
    } else {
      pack(codes, count, groupsOfEight(count) * Byte.SIZE, bits / Byte.SIZE, out);
    }
  }

  private static void packWithinBytes(int[] codes, int count, int bits, ByteWriter out) {
    for (int from = 0; from < count; from += Byte.SIZE) {
      int eight = 0;
      for (int i = Math.min(count, from + Byte.SIZE) - 1; i >= from; i--) {
        eight = eight << bits | codes[i];
      }
      out.writeFixed(eight, bits);
    }
  }

  /** The codes may be more than the count. */
  static Codes readCodes(int count, ByteReader in) {
    int bits = (int) in.readFixed(1);
    if ((in.readVarint() & 1) == 0) {
      return Codes.of(new byte[count]);
    }
    if (bits == Character.SIZE) {
      char[] codes = new char[count];
      ByteBuffer.wrap(in.array(), in.skip(count * Character.BYTES), count * Character.BYTES)
          .order(ByteOrder.LITTLE_ENDIAN)
          .asCharBuffer()
          .get(codes);
      return Codes.of(codes);
    }
    if (bits > Byte.SIZE) {
      int[] codes = new int[count];
      unpack(in, bits / Byte.SIZE, codes, 0, count);
      return Codes.of(codes);
    }
    return readPacked(count, bits, in);
  }

  /** Reads codes of 1, 2, 4 or 8 bits, in groups of eight. */
  static Codes readPacked(int count, int bits, ByteReader in) {
    byte[] codes = new byte[groupsOfEight(count) * Byte.SIZE];
    if (bits == Byte.SIZE) {
      System.arraycopy(in.array(), in.skip(count), codes, 0, count);
      return Codes.of(codes);
    }
    // Each step moves the upper half of every lane into a lane of its own.
    long halves = ((1L << (4 * bits)) - 1) * 0x0000000100000001L;
    long quarters = ((1L << (2 * bits)) - 1) * 0x0001000100010001L;
    long eighths = ((1L << bits) - 1) * 0x0101010101010101L;
    for (int from = 0; from < codes.length; from += Byte.SIZE) {
      long eight = in.readFixed(bits);
      eight = (eight | eight << (32 - 4 * bits)) & halves;
      eight = (eight | eight << (16 - 2 * bits)) & quarters;
      Ints.setPair(codes, from, (eight | eight << (8 - bits)) & eighths);
    }
    return Codes.of(codes);
  }

  static void writeLengths(BytesColumn column, ByteWriter out) {
    int[] lengths = new int[column.size()];
    for (int row = 0; row < lengths.length; row++) {
      lengths[row] = column.length(row);
    }
    writeDeltas(lengths, out);
  }

  /** Writes at least one number as DELTA_BINARY_PACKED, one miniblock to a block. */
  static void writeDeltas(int[] values, ByteWriter out) {
    out.writeVarint(DELTA_BLOCK);
    out.writeVarint(1);
    out.writeVarint(values.length);
    out.writeSigned(values[0]);
    int[] deltas = new int[DELTA_BLOCK];
    for (int from = 1; from < values.length; from += DELTA_BLOCK) {
      int count = Math.min(DELTA_BLOCK, values.length - from);
      // The same base in most blocks makes equal deltas equal bytes.
      int base = Byte.MIN_VALUE;
      int greatest = 0;
      for (int i = 0; i < count; i++) {
        deltas[i] = values[from + i] - values[from + i - 1];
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

  /** Gives the numbers from index 1 on. */
  static int[] readDeltas(ByteReader in) {
    in.readVarint();
    in.readVarint();
    int size = (int) in.readVarint();
    int[] values = new int[size + 1];
    values[1] = (int) in.readSigned();
    for (int from = 2; from <= size; from += DELTA_BLOCK) {
      int count = Math.min(DELTA_BLOCK, size + 1 - from);
      int base = (int) in.readSigned();
      int width = (int) in.readFixed(1) / Byte.SIZE;
      unpack(in, width, values, from, count);
      in.skip((DELTA_BLOCK - count) * width);
      for (int i = from, value = values[from - 1]; i < from + count; i++) {
        value += values[i] + base;
        values[i] = value;
      }
    }
    return values;
  }

  /** Reads lengths, and gives the offsets in the reader's array of the values that follow them. */
  static int[] readOffsets(ByteReader in) {
    int[] offsets = readDeltas(in);
    for (int i = 0, offset = in.position(); i < offsets.length; i++) {
      offset += offsets[i];
      offsets[i] = offset;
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
