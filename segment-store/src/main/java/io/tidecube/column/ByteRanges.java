package io.tidecube.column;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import it.unimi.dsi.fastutil.HashCommon;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Hashes and compares ranges of bytes. Most keys are short and of mixed lengths, on which general
 * routines mispredict a branch or two, so up to 24 bytes are taken as three masked words.
 */
final class ByteRanges {
  static final int SHORT = 3 * Long.BYTES;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** Entry {@code 16 + n} keeps the first n bytes of a word, for n from -16 to 24. */
  private static final long[] MASKS =
      IntStream.rangeClosed(-2 * Long.BYTES, SHORT)
          .mapToLong(n -> n <= 0 ? 0 : -1L >>> (Byte.SIZE * Math.max(0, Long.BYTES - n)))
          .toArray();

  // Seeded per process, so that no input collides on purpose. Nothing stored depends on the hash.
  private static final long FIRST_SEED = new SplittableRandom().nextLong();
  private static final long SECOND_SEED = new SplittableRandom().nextLong();
  private static final long THIRD_SEED = new SplittableRandom().nextLong();
  private static final Hasher64 HASHER = Hashing.wyhashFinal4(FIRST_SEED);

  private ByteRanges() {}

  static int hash(byte[] bytes, int from, int to) {
    int length = to - from;
    if (length > SHORT) {
      return (int) HASHER.hashBytesToLong(bytes, from, length);
    }
    long first = word(bytes, from, length) ^ FIRST_SEED;
    long second = word(bytes, from + Long.BYTES, length - Long.BYTES) ^ SECOND_SEED;
    long third = word(bytes, from + 2 * Long.BYTES, length - 2 * Long.BYTES);
    return (int) HashCommon.mix(fold(fold(first, second) + length, third ^ THIRD_SEED));
  }

  private static long fold(long a, long b) {
    return Math.multiplyHigh(a, b) ^ (a * b);
  }

  static boolean equal(byte[] a, int aFrom, int aTo, byte[] b, int bFrom, int bTo) {
    int length = aTo - aFrom;
    if (length > SHORT
        || length != bTo - bFrom
        || aFrom > a.length - SHORT
        || bFrom > b.length - SHORT) {
      return Arrays.equals(a, aFrom, aTo, b, bFrom, bTo);
    }
    long differences = 0;
    for (int at = 0; at < SHORT; at += Long.BYTES) {
      differences |=
          ((long) WORDS.get(a, aFrom + at) ^ (long) WORDS.get(b, bFrom + at)) & mask(length - at);
    }
    return differences == 0;
  }

  private static long mask(int bytes) {
    return MASKS[2 * Long.BYTES + bytes];
  }

  /** The first {@code length} bytes at a position, or the first eight, padded with zeros. */
  static long word(byte[] bytes, int from, int length) {
    if (from <= bytes.length - Long.BYTES) {
      return (long) WORDS.get(bytes, from) & mask(length);
    }
    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= (bytes[from + i] & 0xFFL) << (i * Byte.SIZE);
    }
    return word;
  }
}
