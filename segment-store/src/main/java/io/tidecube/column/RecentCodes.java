package io.tidecube.column;

/**
 * The codes that a dictionary last gave to short values. A dimension mostly repeats a few, and each
 * then costs a multiplication and two comparisons.
 */
public final class RecentCodes {
  private static final int MAX_SLOTS = 256;
  private static final int MAX_BYTES = 2 * Long.BYTES - 1;
  private static final long SPREAD = 0x9E3779B97F4A7C15L;

  private final BytesDictionary dictionary;

  /** Two words a slot. The last byte is the value's length plus one, and so 0 in a free slot. */
  private final long[] values;

  private final int[] codes;
  private final int shift;

  public RecentCodes(BytesDictionary dictionary, int expectedRows) {
    this.dictionary = dictionary;
    codes = new int[Integer.highestOneBit(Math.max(2, Math.min(MAX_SLOTS, expectedRows)))];
    values = new long[2 * codes.length];
    shift = Long.numberOfLeadingZeros(codes.length - 1L);
  }

  /** As {@link BytesDictionary#codeOf(byte[], int, int)}. */
  public int codeOf(byte[] bytes, int from, int to) {
    int length = to - from;
    if (length > MAX_BYTES) {
      return dictionary.codeOf(bytes, from, to);
    }
    long first = ByteRanges.word(bytes, from, length);
    long second =
        ByteRanges.word(bytes, from + Long.BYTES, length - Long.BYTES) | ((length + 1L) << 56);
    int slot = (int) (((first + second * 31) * SPREAD) >>> shift);
    if (values[2 * slot] != first || values[2 * slot + 1] != second) {
      codes[slot] = dictionary.codeOf(bytes, from, to);
      values[2 * slot] = first;
      values[2 * slot + 1] = second;
    }
    return codes[slot];
  }
}
