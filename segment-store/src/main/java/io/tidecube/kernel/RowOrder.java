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

  private RowOrder() {}

  /** The same values over a dictionary in ascending order, so that codes compare as values do. */
  public static CodedColumn ranked(CodedColumn column) {
    PlainColumn dictionary = column.dictionary();
    int[] entries = Selection.range(0, dictionary.size()).rows();
    long[] prefixes = new long[entries.length];
    Arrays.setAll(prefixes, entry -> prefix(dictionary, entry));
    // Entries often arrive as a few sorted runs, which a merge sort makes use of.
    IntArrays.mergeSort(
        entries,
        (a, b) ->
            prefixes[a] == prefixes[b]
                ? dictionary.compare(a, b)
                : Long.compare(prefixes[a], prefixes[b]));
    int[] ranks = new int[entries.length];
    for (int rank = 0; rank < entries.length; rank++) {
      ranks[entries[rank]] = rank;
    }
    return new CodedColumn(
        column.size(),
        new Selection(column.codes(), column.size()).gather(ranks),
        dictionary.take(new Selection(entries, entries.length)));
  }

  /** A long that never contradicts the order of values. */
  private static long prefix(PlainColumn values, int row) {
    if (values.isNull(row)) {
      return Long.MAX_VALUE;
    }
    if (values instanceof BytesColumn bytes) {
      int length = Math.min(bytes.length(row), Long.BYTES);
      long first =
          length == 0 ? 0 : new ByteReader(bytes.data(), bytes.offsets()[row]).readFixed(length);
      return Long.reverseBytes(first) ^ Long.MIN_VALUE;
    }
    return ((LongColumn) values).values()[row];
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
