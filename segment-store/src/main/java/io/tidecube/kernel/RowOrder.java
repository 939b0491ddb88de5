package io.tidecube.kernel;

import io.tidecube.column.ByteReader;
import io.tidecube.column.BytesColumn;
import io.tidecube.column.CodedColumn;
import io.tidecube.column.LongColumn;
import io.tidecube.column.PlainColumn;
import io.tidecube.column.Selection;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.List;

/** Sorts rows by coded keys: only dictionaries are compared, and rows are sorted by counting. */
public final class RowOrder {
  private static final int MAX_DIGITS = 1 << 13;
  private static final int MIN_ENTRIES_FOR_PREFIXES = 64;

  private RowOrder() {}

  /** The same values over a dictionary in ascending order, so that codes compare as values do. */
  public static CodedColumn ranked(CodedColumn column) {
    PlainColumn dictionary = column.dictionary();
    int[] entries = ascending(dictionary);
    int[] ranks = new int[entries.length];
    for (int rank = 0; rank < entries.length; rank++) {
      ranks[entries[rank]] = rank;
    }
    return new CodedColumn(
        column.size(),
        new Selection(column.codes(), column.size()).gather(ranks),
        dictionary.take(new Selection(entries, entries.length)));
  }

  /** Sorts by a long for each entry, and compares only the entries whose longs are equal. */
  private static int[] ascending(PlainColumn values) {
    long[] prefixes = new long[values.size()];
    if (prefixes.length >= MIN_ENTRIES_FOR_PREFIXES) {
      int skipped = values instanceof BytesColumn bytes ? sharedLength(bytes) : 0;
      Arrays.setAll(prefixes, entry -> prefix(values, entry, skipped));
    }
    int[] entries = byUnsignedValue(prefixes).rows();
    for (int from = 0, to = 1; from < entries.length; from = to++) {
      while (to < entries.length && prefixes[entries[to]] == prefixes[entries[from]]) {
        to++;
      }
      if (to - from > 1) {
        int[] tied = Arrays.copyOfRange(entries, from, to);
        IntArrays.mergeSort(tied, values::compare);
        System.arraycopy(tied, 0, entries, from, tied.length);
      }
    }
    return entries;
  }

  private static Selection byUnsignedValue(long[] values) {
    long differing = 0;
    for (long value : values) {
      differing |= value ^ values[0];
    }
    Selection order = Selection.range(0, values.length);
    int[] digits = new int[values.length];
    for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
      if ((differing >>> shift & 0xFF) != 0) {
        for (int row = 0; row < digits.length; row++) {
          digits[row] = (int) (values[row] >>> shift) & 0xFF;
        }
        order = sortByDigit(order, digits, 1 << Byte.SIZE);
      }
    }
    return order;
  }

  /** How many bytes all the values begin with. */
  private static int sharedLength(BytesColumn values) {
    int[] offsets = values.offsets();
    int first = -1;
    int shared = 0;
    for (int row = 0; row < values.size() && (first < 0 || shared > 0); row++) {
      if (values.isNull(row)) {
        continue;
      }
      if (first < 0) {
        first = offsets[row];
        shared = values.length(row);
      }
      int differs =
          Arrays.mismatch(
              values.data(), first, first + shared, values.data(), offsets[row], offsets[row + 1]);
      shared = differs < 0 ? shared : differs;
    }
    return shared;
  }

  /**
   * A long whose unsigned order never contradicts that of values, which agree in the skipped bytes.
   */
  private static long prefix(PlainColumn values, int row, int skipped) {
    if (values.isNull(row)) {
      return -1;
    }
    if (values instanceof BytesColumn bytes) {
      int length = Math.min(bytes.length(row) - skipped, Long.BYTES);
      return length == 0
          ? 0
          : Long.reverseBytes(
              new ByteReader(bytes.data(), bytes.offsets()[row] + skipped).readFixed(length));
    }
    return ((LongColumn) values).values()[row] ^ Long.MIN_VALUE;
  }

  /** The rows in ascending order of their codes, the first key being the most significant. */
  public static Selection of(List<CodedColumn> keys, int rows) {
    Selection order = Selection.all(rows);
    int key = keys.size() - 1;
    while (key >= 0) {
      // Neighbouring keys with few values are sorted in one pass, as one digit.
      int[] digits = new int[rows];
      int radix = 1;
      do {
        int[] codes = keys.get(key).codes();
        for (int row = 0; row < rows; row++) {
          digits[row] += codes[row] * radix;
        }
        radix *= keys.get(key--).dictionary().size();
      } while (key >= 0 && (long) radix * keys.get(key).dictionary().size() <= MAX_DIGITS);
      order = sortByDigit(order, digits, radix);
    }
    return order;
  }

  private static Selection sortByDigit(Selection order, int[] digits, int radix) {
    int[] next = new int[radix + 1];
    for (int digit : digits) {
      next[digit + 1]++;
    }
    for (int digit = 0; digit < radix; digit++) {
      next[digit + 1] += next[digit];
    }
    int[] rows = order.rows();
    int[] sorted = new int[digits.length];
    for (int i = 0; i < sorted.length; i++) {
      sorted[next[digits[rows[i]]]++] = rows[i];
    }
    return new Selection(sorted, sorted.length);
  }
}
