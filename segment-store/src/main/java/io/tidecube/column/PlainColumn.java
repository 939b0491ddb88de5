package io.tidecube.column;

import org.jspecify.annotations.Nullable;

/** A column that holds each row's value itself. */
public sealed interface PlainColumn extends Column permits LongColumn, BytesColumn {
  /** True for each NULL row, or null when no row is NULL. */
  boolean @Nullable [] nulls();

  @Override
  PlainColumn take(Selection rows);

  @Override
  default boolean isNull(int row) {
    boolean[] nulls = nulls();
    return nulls != null && nulls[row];
  }

  @Override
  default PlainColumn plain() {
    return this;
  }

  /** Compares the values of two rows, with NULL last. */
  default int compare(int row, int other) {
    return isNull(row) || isNull(other)
        ? Boolean.compare(isNull(row), isNull(other))
        : compareValues(row, other);
  }

  /** Compares the values of two rows that are not NULL. */
  int compareValues(int row, int other);
}
