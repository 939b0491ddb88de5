package io.tidecube.column;

import org.jspecify.annotations.Nullable;

/**
 * Values held as positions in a dictionary, so that work can be done once per entry. NULL is an
 * entry like any other. Entries may be unused or repeated.
 */
public final class CodedColumn implements Column {
  private final int size;
  private final Codes codes;
  private final PlainColumn dictionary;

  public CodedColumn(int size, Codes codes, PlainColumn dictionary) {
    this.size = size;
    this.codes = codes;
    this.dictionary = dictionary;
  }

  public CodedColumn(int size, int[] codes, PlainColumn dictionary) {
    this(size, Codes.of(codes), dictionary);
  }

  /** Views any column as coded; a plain one becomes its own dictionary. */
  public static CodedColumn of(Column column) {
    return column instanceof CodedColumn coded
        ? coded
        : new CodedColumn(column.size(), Selection.all(column.size()).rows(), column.plain());
  }

  /** A column that repeats the one entry of a dictionary, and takes next to no memory. */
  public static CodedColumn constant(int size, PlainColumn value) {
    return new CodedColumn(size, Codes.zeros(size), value);
  }

  public Codes codeOfRow() {
    return codes;
  }

  /** All codes as ints, which may take a copy. */
  public int[] codes() {
    return codes.at(Selection.all(size));
  }

  /** The same codes, for other values. */
  public CodedColumn withDictionary(PlainColumn values) {
    return new CodedColumn(size, codes, values);
  }

  /** A row's value, where values are held as longs. */
  public long longAt(int row) {
    return ((LongColumn) dictionary).values()[codes.at(row)];
  }

  public PlainColumn dictionary() {
    return dictionary;
  }

  /** The same values with no unused entry. Entries keep their order. */
  public CodedColumn trimmed() {
    if (dictionary.size() == 1) {
      return this;
    }
    int[] entries = codes();
    int[] renumbered = new int[dictionary.size()];
    for (int row = 0; row < size; row++) {
      renumbered[entries[row]] = 1;
    }
    int[] used = new int[Math.min(size, renumbered.length)];
    int count = 0;
    for (int entry = 0; entry < renumbered.length; entry++) {
      if (renumbered[entry] != 0) {
        used[count] = entry;
        renumbered[entry] = count++;
      }
    }
    return count == renumbered.length
        ? this
        : new CodedColumn(
            size,
            new Selection(entries, size).gather(renumbered),
            dictionary.take(new Selection(used, count)));
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public boolean isNull(int row) {
    return dictionary.isNull(codes.at(row));
  }

  @Override
  public CodedColumn take(Selection rows) {
    return dictionary.size() == 1
        ? constant(rows.count(), dictionary)
        : new CodedColumn(rows.count(), codes.at(rows), dictionary);
  }

  @Override
  public PlainColumn plain() {
    return dictionary.take(new Selection(codes(), size));
  }

  @Override
  public @Nullable Object box(ColumnType type, int row) {
    return dictionary.box(type, codes.at(row));
  }

  @Override
  public long retainedBytes() {
    return codes.retainedBytes() + dictionary.retainedBytes();
  }
}
