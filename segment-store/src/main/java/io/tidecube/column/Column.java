package io.tidecube.column;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values of one column for a batch of rows. A column is immutable once built. It exposes its
 * arrays for tight loops; they may be longer than {@link #size()}.
 */
public sealed interface Column permits PlainColumn, CodedColumn {
  int size();

  boolean isNull(int row);

  /** The selected rows, in the selection's order. */
  Column take(Selection rows);

  /** The same values, without a dictionary. */
  PlainColumn plain();

  /** The value in its boxed form; see {@link ColumnType}. */
  @Nullable Object box(ColumnType type, int row);

  long retainedBytes();

  /** A column of boxed values. */
  static PlainColumn of(ColumnType type, List<? extends @Nullable Object> values) {
    ColumnBuilder builder = ColumnBuilder.of(type);
    for (Object value : values) {
      builder.addBoxed(type, value);
    }
    return builder.build();
  }
}
