package io.tidecube.column;

import it.unimi.dsi.fastutil.booleans.BooleanArrays;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Appends rows to a plain column. A built column shares the builder's arrays. */
public abstract sealed class ColumnBuilder permits LongColumn.Builder, BytesColumn.Builder {
  int size;
  private boolean @Nullable [] nulls;

  public static ColumnBuilder of(ColumnType type) {
    return type.heldAsBytes() ? new BytesColumn.Builder(16) : new LongColumn.Builder(16);
  }

  public final int size() {
    return size;
  }

  public final void addNull() {
    nulls = BooleanArrays.grow(nulls == null ? BooleanArrays.EMPTY_ARRAY : nulls, size + 1);
    nulls[size] = true;
    addEmpty();
  }

  public final void addBoxed(ColumnType type, @Nullable Object value) {
    if (value == null) {
      addNull();
    } else {
      addValue(type, value);
    }
  }

  /** Forgets all but the first rows. Columns built earlier must not include a forgotten row. */
  public void truncate(int rows) {
    if (nulls != null && rows < nulls.length) {
      Arrays.fill(nulls, rows, Math.min(size, nulls.length), false);
    }
    size = rows;
  }

  public abstract PlainColumn build();

  abstract void addEmpty();

  abstract void addValue(ColumnType type, Object value);

  final boolean @Nullable [] buildNulls() {
    if (nulls != null) {
      nulls = BooleanArrays.grow(nulls, size);
    }
    return nulls;
  }
}
