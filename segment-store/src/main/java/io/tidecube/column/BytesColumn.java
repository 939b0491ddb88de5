package io.tidecube.column;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Values held as bytes: row i is {@code data[offsets[i], offsets[i + 1])}, and empty if NULL. */
public final class BytesColumn implements PlainColumn {
  private final int size;
  private final byte[] data;
  private final int[] offsets;
  private final boolean @Nullable [] nulls;

  public BytesColumn(int size, byte[] data, int[] offsets, boolean @Nullable [] nulls) {
    this.size = size;
    this.data = data;
    this.offsets = offsets;
    this.nulls = nulls;
  }

  public byte[] data() {
    return data;
  }

  public int[] offsets() {
    return offsets;
  }

  public int length(int row) {
    return offsets[row + 1] - offsets[row];
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public boolean @Nullable [] nulls() {
    return nulls;
  }

  @Override
  public BytesColumn take(Selection rows) {
    int[] taken = new int[rows.count() + 1];
    for (int i = 0; i < rows.count(); i++) {
      taken[i + 1] = Math.addExact(taken[i], length(rows.row(i)));
    }
    byte[] bytes = new byte[taken[rows.count()]];
    for (int i = 0; i < rows.count(); i++) {
      System.arraycopy(data, offsets[rows.row(i)], bytes, taken[i], taken[i + 1] - taken[i]);
    }
    return new BytesColumn(rows.count(), bytes, taken, rows.gatherNulls(nulls));
  }

  @Override
  public int compareValues(int row, int other) {
    return Arrays.compareUnsigned(
        data, offsets[row], offsets[row + 1], data, offsets[other], offsets[other + 1]);
  }

  @Override
  public @Nullable Object box(ColumnType type, int row) {
    return isNull(row) ? null : type.box(data, offsets[row], offsets[row + 1]);
  }

  @Override
  public long retainedBytes() {
    return data.length + (long) offsets.length * Integer.BYTES + (nulls == null ? 0 : nulls.length);
  }

  /** Appends byte strings, whole or by writing to {@link #out()} and then ending the row. */
  public static final class Builder extends ColumnBuilder {
    private final ByteWriter out;
    private int[] offsets;

    public Builder(int expectedRows) {
      this(expectedRows, expectedRows * 4);
    }

    public Builder(int expectedRows, int expectedBytes) {
      out = new ByteWriter(expectedBytes);
      offsets = new int[expectedRows + 1];
    }

    public void add(byte[] bytes, int from, int to) {
      out.write(bytes, from, to);
      endRow();
    }

    public ByteWriter out() {
      return out;
    }

    public void endRow() {
      if (size + 1 == offsets.length) {
        offsets = IntArrays.grow(offsets, size + 2);
      }
      offsets[++size] = out.size();
    }

    boolean holds(int row, byte[] bytes, int from, int to) {
      return ByteRanges.equal(out.array(), offsets[row], offsets[row + 1], bytes, from, to);
    }

    @Override
    public void truncate(int rows) {
      super.truncate(rows);
      out.truncate(offsets[rows]);
    }

    @Override
    void addEmpty() {
      endRow();
    }

    @Override
    void addValue(ColumnType type, Object value) {
      byte[] bytes = type.unboxBytes(value);
      add(bytes, 0, bytes.length);
    }

    @Override
    public BytesColumn build() {
      return new BytesColumn(size, out.array(), offsets, buildNulls());
    }
  }
}
