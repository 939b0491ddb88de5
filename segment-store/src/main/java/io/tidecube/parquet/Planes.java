package io.tidecube.parquet;

import io.tidecube.column.ByteReader;
import io.tidecube.column.Ints;
import java.util.Arrays;

/**
 * Parquet's BYTE_STREAM_SPLIT: the lowest byte of every number, then the next byte of every number,
 * and so on. Zstandard's entropy coder then spends about as many bits on a number as it holds.
 */
final class Planes {
  private static final byte[] ZEROS = new byte[4096];
  private static final long EVEN_BYTES = 0x00FF00FF00FF00FFL;
  private static final long EVEN_SHORTS = 0x0000FFFF0000FFFFL;
  private static final long EVEN_INTS = 0x00000000FFFFFFFFL;

  private Planes() {}

  /** Writes numbers of four or eight bytes. */
  static void writeLongs(long[] values, int count, int width, Page page) {
    long bits = 0;
    for (int i = 0; i < count; i++) {
      bits |= values[i];
    }
    for (int shift = 0; shift < width * Byte.SIZE; shift += Byte.SIZE) {
      if (shift == 0 || bits >>> (shift - Byte.SIZE) != 0) {
        page.endSection();
      }
      int offset = page.out().append(count);
      byte[] out = page.out().array();
      if (bits >>> shift == 0) {
        Arrays.fill(out, offset, offset + count, (byte) 0);
      } else {
        for (int i = 0; i < count; i++) {
          out[offset + i] = (byte) (values[i] >>> shift);
        }
      }
    }
  }

  /** The array has room for one more number. */
  static long[] readLongs(int count, int width, ByteReader in) {
    long[] values = new long[count + 1];
    byte[] bytes = in.array();
    for (int plane = 0; plane < width; plane++) {
      int offset = in.skip(count);
      if (!allZero(bytes, offset, offset + count)) {
        int shift = plane * Byte.SIZE;
        long mask = plane == width - 1 ? -1 : 0xFF;
        for (int i = 0; i < count; i++) {
          values[i] |= (bytes[offset + i] & mask) << shift;
        }
      }
    }
    return values;
  }

  private static boolean allZero(byte[] bytes, int from, int to) {
    for (int at = from; at < to; at += ZEROS.length) {
      int length = Math.min(ZEROS.length, to - at);
      if (!Arrays.equals(bytes, at, at + length, ZEROS, 0, length)) {
        return false;
      }
    }
    return true;
  }

  /** Writes ints that are held as {@link ColumnType#INTS}. */
  static void writeInts(byte[] ints, int from, int count, Page page) {
    for (int plane = 0; plane < Integer.BYTES; plane++) {
      page.endSection();
      int offset = page.out().append(count);
      byte[] out = page.out().array();
      for (int i = 0; i < count; i++) {
        out[offset + i] = ints[from + plane + i * Integer.BYTES];
      }
    }
  }

  static byte[] readInts(int count, ByteReader in) {
    byte[] ints = new byte[Math.multiplyExact(count, Integer.BYTES)];
    byte[] bytes = in.array();
    int first = in.skip(count);
    int second = in.skip(count);
    int third = in.skip(count);
    int fourth = in.skip(count);
    int whole = count - count % Long.BYTES;
    for (int i = 0; i < whole; i += Long.BYTES) {
      interleave(
          Ints.pair(bytes, first + i),
          Ints.pair(bytes, second + i),
          Ints.pair(bytes, third + i),
          Ints.pair(bytes, fourth + i),
          ints,
          i * Integer.BYTES);
    }
    for (int i = whole; i < count; i++) {
      Ints.set(
          ints,
          i * Integer.BYTES,
          (bytes[first + i] & 0xFF)
              | (bytes[second + i] & 0xFF) << 8
              | (bytes[third + i] & 0xFF) << 16
              | bytes[fourth + i] << 24);
    }
    return ints;
  }

  /** Makes eight ints of eight bytes of each plane, by pairing bytes, then shorts, then ints. */
  private static void interleave(long a, long b, long c, long d, byte[] ints, int at) {
    long lowsOfEven = evens(a, b, EVEN_BYTES, Byte.SIZE);
    long lowsOfOdd = odds(a, b, EVEN_BYTES, Byte.SIZE);
    long highsOfEven = evens(c, d, EVEN_BYTES, Byte.SIZE);
    long highsOfOdd = odds(c, d, EVEN_BYTES, Byte.SIZE);
    long zeroAndFour = evens(lowsOfEven, highsOfEven, EVEN_SHORTS, Short.SIZE);
    long oneAndFive = evens(lowsOfOdd, highsOfOdd, EVEN_SHORTS, Short.SIZE);
    long twoAndSix = odds(lowsOfEven, highsOfEven, EVEN_SHORTS, Short.SIZE);
    long threeAndSeven = odds(lowsOfOdd, highsOfOdd, EVEN_SHORTS, Short.SIZE);
    Ints.setPair(ints, at, evens(zeroAndFour, oneAndFive, EVEN_INTS, Integer.SIZE));
    Ints.setPair(ints, at + 8, evens(twoAndSix, threeAndSeven, EVEN_INTS, Integer.SIZE));
    Ints.setPair(ints, at + 16, odds(zeroAndFour, oneAndFive, EVEN_INTS, Integer.SIZE));
    Ints.setPair(ints, at + 24, odds(twoAndSix, threeAndSeven, EVEN_INTS, Integer.SIZE));
  }

  /** Each even lane of one word, below the same lane of another. */
  private static long evens(long low, long high, long evenLanes, int bits) {
    return (low & evenLanes) | (high & evenLanes) << bits;
  }

  private static long odds(long low, long high, long evenLanes, int bits) {
    return (low >>> bits & evenLanes) | (high & ~evenLanes);
  }
}
