package io.tidecube.column;

/**
 * A dictionary's entry for each row. Those read from a file are as narrow as it has them, which is
 * less to decode, cache and scan. Each loop over codes is here, once for each width, and small
 * enough to be compiled soon after its first use.
 */
public abstract sealed class Codes {
  private static final int[] ZEROS = new int[1 << 17];

  public static Codes of(int[] codes) {
    return new Wide(codes);
  }

  public static Codes of(char[] codes) {
    return new Medium(codes);
  }

  /** Takes unsigned bytes. */
  public static Codes of(byte[] codes) {
    return new Narrow(codes);
  }

  /** Takes codes for a dictionary of so many entries. */
  public static Codes narrowest(int[] codes, int entries) {
    if (entries > 1 << Character.SIZE) {
      return of(codes);
    }
    if (entries > 1 << Byte.SIZE) {
      char[] chars = new char[codes.length];
      for (int row = 0; row < chars.length; row++) {
        chars[row] = (char) codes[row];
      }
      return of(chars);
    }
    byte[] bytes = new byte[codes.length];
    for (int row = 0; row < bytes.length; row++) {
      bytes[row] = (byte) codes[row];
    }
    return of(bytes);
  }

  static Codes zeros(int count) {
    return new Wide(count <= ZEROS.length ? ZEROS : new int[count]);
  }

  public abstract int at(int row);

  /** The code of each selected row, in an array that may be longer and must not be changed. */
  public int[] at(Selection rows) {
    int[] gathered = new int[rows.count()];
    appendTo(gathered, 0, rows);
    return gathered;
  }

  /** Makes each selected row's code the next digit of its number. */
  public abstract void appendTo(int[] numbers, int radix, Selection rows);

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

  private static final class Medium extends Codes {
    private final char[] codes;

    Medium(char[] codes) {
      this.codes = codes;
    }

    @Override
    public int at(int row) {
      return codes[row];
    }

    @Override
    public void appendTo(int[] numbers, int radix, Selection rows) {
      int[] selected = rows.rows();
      for (int i = 0; i < numbers.length; i++) {
        numbers[i] = numbers[i] * radix + at(selected[i]);
      }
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
      return (long) codes.length * Character.BYTES;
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
    public void appendTo(int[] numbers, int radix, Selection rows) {
      int[] selected = rows.rows();
      for (int i = 0; i < numbers.length; i++) {
        numbers[i] = numbers[i] * radix + at(selected[i]);
      }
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
