package io.tidecube.column;

import java.util.Arrays;

/** Gives each distinct value, NULL included, a dense code in order of first appearance. */
public abstract sealed class ValueDictionary permits LongDictionary, BytesDictionary {
  /** About how many values stay in the processor's cache. */
  private static final int CACHED_VALUES = 1 << 12;

  private static final int ROWS_PER_SEARCH = 256;

  private int nullCode = -1;

  public static ValueDictionary of(ColumnType type) {
    return type.heldAsBytes() ? new BytesDictionary() : new LongDictionary();
  }

  public final int size() {
    return builder().size();
  }

  /** The values so far, by code. */
  public final PlainColumn values() {
    return builder().build();
  }

  public final int codeOfNull() {
    if (nullCode < 0) {
      nullCode = size();
      builder().addNull();
    }
    return nullCode;
  }

  public final int codeOf(PlainColumn column, int row) {
    return column.isNull(row) ? codeOfNull() : codeOfValue(column, row);
  }

  /** The code of each selected row. A coded column costs one look-up per entry that is used. */
  public final int[] codesOf(Column column, Selection selection) {
    int[] rows = selection.rows();
    int[] codes = new int[selection.count()];
    if (column instanceof CodedColumn coded) {
      int[] entries = coded.codeOfRow().at(selection);
      if (size() > CACHED_VALUES && coded.dictionary().size() > codes.length / 2) {
        codesOfMany(coded.dictionary(), entries, codes);
        return codes;
      }
      int[] known = new int[coded.dictionary().size()];
      for (int i = 0; i < codes.length; i++) {
        int entry = entries[i];
        if (known[entry] == 0) {
          known[entry] = codeOf(coded.dictionary(), entry) + 1;
        }
        codes[i] = known[entry] - 1;
      }
    } else if (size() > CACHED_VALUES) {
      codesOfMany(column.plain(), rows, codes);
    } else {
      PlainColumn plain = column.plain();
      for (int i = 0; i < codes.length; i++) {
        codes[i] = codeOf(plain, rows[i]);
      }
    }
    return codes;
  }

  /** Finds known values a few hundred at a time, so that their cache misses overlap. */
  private void codesOfMany(PlainColumn column, int[] rows, int[] codes) {
    for (int from = 0; from < codes.length; from += ROWS_PER_SEARCH) {
      int[] some = Arrays.copyOfRange(rows, from, Math.min(codes.length, from + ROWS_PER_SEARCH));
      int[] found = find(column, new Selection(some, some.length));
      for (int i = 0; i < some.length; i++) {
        codes[from + i] =
            (found[i] >= 0 && !column.isNull(some[i])) ? found[i] : codeOf(column, some[i]);
      }
    }
  }

  /**
   * The code of each selected row, or -1 where its value has none. That of a NULL means nothing.
   */
  public abstract int[] find(PlainColumn column, Selection rows);

  public abstract long retainedBytes();

  abstract int codeOfValue(PlainColumn column, int row);

  abstract ColumnBuilder builder();
}
