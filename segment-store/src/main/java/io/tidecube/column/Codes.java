package io.tidecube.column;

/**
 * A dictionary's entry for each row. Each loop over codes is here, once for each width, and small
 * enough to be compiled soon after its first use.
 */
public abstract sealed class Codes {
  private static final int[] ZEROS = new int[1 << 17];

  public static Codes of(int[] codes) {
    return new Wide(codes);
  }

  /** Takes unsigned bytes, which are a quarter of the memory to decode into, cache and scan. */
  public static Codes of(byte[] codes) {
    return new Narrow(codes);
  }

  static Codes zeros(int count) {
    return new Wide(count <= ZEROS.length ? ZEROS : new int[count]);
  }

  public abstract int at(int row);

  /** The code of each selected row, in an array that may be longer and must not be changed. */
  public abstract int[] at(Selection rows);

  /** Makes each selected row's code the next digit of its number. */
  public abstract void appendTo(int[] numbers, int radix, Selection rows);

  /** Looks each selected row's code up in a table. Other rows get 0. */
  public abstract Codes translated(int[] table, Selection rows, int size);

  /**
   * The labels of the selected rows whose code passes.
   *
   * @param passes 1 for each code that does, and 0 for the others
   * @param labels one for each selected row, such as its number or its position
   */
  public abstract Selection passing(byte[] passes, Selection rows, int[] labels);

  /** The first position from one on whose row has a wanted code, or else the count of rows. */
  public abstract int next(boolean[] wanted, Selection rows, int from);

  abstract long retainedBytes();

  private static final class Wide extends Codes {
    private final int[] codes;

    Wide(int[] codes) {
      this.codes = codes;
    }

    @Override
    public int at(int row) {
      return codes[row];
    }

    @Override
    public int[] at(Selection rows) {
      return rows.isAll() ? codes : rows.gather(codes);
    }

    @Override
    public void appendTo(int[] numbers, int radix, Selection rows) {
      int[] selected = rows.rows();
      for (int i = 0; i < numbers.length; i++) {
        numbers[i] = numbers[i] * radix + codes[selected[i]];
      }
    }

    @Override
    public Codes translated(int[] table, Selection rows, int size) {
      int[] selected = rows.rows();
      int[] translated = new int[size];
      for (int i = 0; i < rows.count(); i++) {
        translated[selected[i]] = table[codes[selected[i]]];
      }
      return new Wide(translated);
    }

    @Override
    public Selection passing(byte[] passes, Selection rows, int[] labels) {
      int[] selected = rows.rows();
      int[] passing = new int[rows.count()];
      int count = 0;
      for (int i = 0; i < passing.length; i++) {
        passing[count] = labels[i];
        count += passes[codes[selected[i]]];
      }
      return new Selection(passing, count);
    }

    @Override
    public int next(boolean[] wanted, Selection rows, int from) {
      int[] selected = rows.rows();
      int position = from;
      while (position < rows.count() && !wanted[codes[selected[position]]]) {
        position++;
      }
      return position;
    }

    @Override
    long retainedBytes() {
      return codes == ZEROS ? 0 : (long) codes.length * Integer.BYTES;
    }
  }

  private static final class Narrow extends Codes {
    private final byte[] codes;

    Narrow(byte[] codes) {
      this.codes = codes;
    }

    @Override
    public int at(int row) {
      return codes[row] & 0xFF;
    }

    @Override
    public int[] at(Selection rows) {
      int[] gathered = new int[rows.count()];
      appendTo(gathered, 0, rows);
      return gathered;
    }

    @Override
    public void appendTo(int[] numbers, int radix, Selection rows) {
      int[] selected = rows.rows();
      for (int i = 0; i < numbers.length; i++) {
        numbers[i] = numbers[i] * radix + at(selected[i]);
      }
    }

    @Override
    public Codes translated(int[] table, Selection rows, int size) {
      int[] selected = rows.rows();
      int[] translated = new int[size];
      for (int i = 0; i < rows.count(); i++) {
        translated[selected[i]] = table[at(selected[i])];
      }
      return new Wide(translated);
    }

    @Override
    public Selection passing(byte[] passes, Selection rows, int[] labels) {
      int[] selected = rows.rows();
      int[] passing = new int[rows.count()];
      int count = 0;
      for (int i = 0; i < passing.length; i++) {
        passing[count] = labels[i];
        count += passes[at(selected[i])];
      }
      return new Selection(passing, count);
    }

    @Override
    public int next(boolean[] wanted, Selection rows, int from) {
      int[] selected = rows.rows();
      int position = from;
      while (position < rows.count() && !wanted[at(selected[position])]) {
        position++;
      }
      return position;
    }

    @Override
    long retainedBytes() {
      return codes.length;
    }
  }
}
