package io.tidecube.measure;

import io.tidecube.column.ColumnType;
import io.tidecube.column.LongColumn;
import io.tidecube.kernel.GroupedRows;
import org.jspecify.annotations.Nullable;

/** A floating-point sum, whose last bits depend on the order of additions. */
final class DoubleSumAccumulator extends LongAccumulator {
  @Override
  void fold(LongColumn column, GroupedRows rows) {
    long[] values = column.values();
    for (int i = 0; i < rows.count(); i++) {
      int group = rows.group(i);
      states[group] =
          ColumnType.fromDouble(
              ColumnType.toDouble(states[group]) + ColumnType.toDouble(values[rows.row(i)]));
      empty[group] &= column.isNull(rows.row(i));
    }
  }

  @Override
  public @Nullable Object finish(int group) {
    return empty[group] ? null : ColumnType.toDouble(states[group]);
  }
}
