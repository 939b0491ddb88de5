package io.tidecube.column;

import it.unimi.dsi.fastutil.longs.LongArrays;
import org.jspecify.annotations.Nullable;

/** Values held as longs. A NULL row holds 0, so sums can ignore the NULL marks. */
public final class LongColumn implements PlainColumn {
  private final int size;
  private final long[] values;
  private final boolean @Nullable [] nulls;

  public LongColumn(int size, long[] values, boolean @Nullable [] nulls) {
    this.size = size;
    this.values = values;
    this.nulls = nulls;
  }

  public LongColumn(long[] values) {
    this(values.length, values, null);
  }

  public long[] values() {
    return values;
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
  public LongColumn take(Selection rows) {
    return new LongColumn(rows.count(), rows.gather(values), rows.gatherNulls(nulls));
  }

  @Override
  public int compareValues(int row, int other) {
    return Long.compare(values[row], values[other]);
  }

  @Override
  public @Nullable Object box(ColumnType type, int row) {
    return isNull(row) ? null : type.box(values[row]);
  }

  @Override
  public long retainedBytes() {
    return (long) values.length * Long.BYTES + (nulls == null ? 0 : nulls.length);
  }

  /** Appends longs. */
  public static final class Builder extends ColumnBuilder {
    private long[] values;

    public Builder(int expectedRows) {
      values = new long[expectedRows];
    }

    public void add(long value) {
      if (size == values.length) {
        values = LongArrays.grow(values, size + 1);
      }
      values[size++] = value;
    }

    public long get(int row) {
      return values[row];
    }

    @Override
    void addEmpty() {
      add(0);
    }

    @Override
    void addValue(ColumnType type, Object value) {
      add(type.unboxLong(value));
    }

    @Override
    public LongColumn build() {
      return new LongColumn(size, values, buildNulls());
    }
  }
}
