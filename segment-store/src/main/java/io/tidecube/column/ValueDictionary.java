package io.tidecube.column;

/** Gives each distinct value, NULL included, a dense code in order of first appearance. */
public abstract sealed class ValueDictionary permits LongDictionary, BytesDictionary {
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
      int[] entries = coded.codes();
      int[] known = new int[coded.dictionary().size()];
      for (int i = 0; i < codes.length; i++) {
        int entry = entries[rows[i]];
        if (known[entry] == 0) {
          known[entry] = codeOf(coded.dictionary(), entry) + 1;
        }
        codes[i] = known[entry] - 1;
      }
    } else {
      PlainColumn plain = column.plain();
      for (int i = 0; i < codes.length; i++) {
        codes[i] = codeOf(plain, rows[i]);
      }
    }
    return codes;
  }

  /** The code of each selected row, or -1 where its value has none. No row may be NULL. */
  public abstract int[] find(PlainColumn column, Selection rows);

  public abstract long retainedBytes();

  abstract int codeOfValue(PlainColumn column, int row);

  abstract ColumnBuilder builder();
}
