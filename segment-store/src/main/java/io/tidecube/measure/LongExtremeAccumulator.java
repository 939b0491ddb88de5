package io.tidecube.measure;

import io.tidecube.column.ColumnType;
import io.tidecube.column.LongColumn;
import io.tidecube.kernel.GroupedRows;
import org.jspecify.annotations.Nullable;

/** The least or greatest of values held as longs. */
final class LongExtremeAccumulator extends LongAccumulator {
  private final ColumnType type;
  private final boolean greatest;

  LongExtremeAccumulator(ColumnType type, boolean greatest) {
    this.type = type;
    this.greatest = greatest;
  }

  @Override
  void fold(LongColumn column, GroupedRows rows) {
    long[] values = column.values();
    for (int i = 0; i < rows.count(); i++) {
      int group = rows.group(i);
      long value = values[rows.row(i)];
      if (!column.isNull(rows.row(i)) && (empty[group] || (value > states[group]) == greatest)) {
        states[group] = value;
        empty[group] = false;
      }
    }
  }

  @Override
  public @Nullable Object finish(int group) {
    return empty[group] ? null : type.box(states[group]);
  }
}
