package io.tidecube.measure;

import io.tidecube.column.BytesColumn;
import io.tidecube.column.Column;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Selection;
import io.tidecube.kernel.GroupedRows;
import it.unimi.dsi.fastutil.objects.ObjectArrays;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A measure whose state is one byte string per group, NULL until the group has had a value. */
abstract class BytesAccumulator implements Accumulator {
  private static final int ARRAY_OVERHEAD_BYTES = 24;

  private byte[] @Nullable [] states = new byte[0][];
  private long stateBytes;

  /** The state that results from two. It may be either of them. */
  abstract byte[] combine(byte[] state, byte[] other);

  /** The state of a group that holds one value. */
  abstract byte[] stateOf(byte[] value);

  abstract Object result(byte[] state);

  @Override
  public final void add(List<Column> inputs, GroupedRows rows) {
    fold(inputs, rows, this::stateOf);
  }

  @Override
  public final void merge(List<Column> state, GroupedRows rows) {
    fold(state, rows, UnaryOperator.identity());
  }

  private void fold(List<Column> columns, GroupedRows rows, UnaryOperator<byte[]> toState) {
    states = ObjectArrays.grow(states, rows.groupCount());
    BytesColumn column = (BytesColumn) columns.get(0).plain();
    for (int i = 0; i < rows.count(); i++) {
      int row = rows.row(i);
      if (!column.isNull(row)) {
        byte[] added =
            toState.apply(
                Arrays.copyOfRange(
                    column.data(), column.offsets()[row], column.offsets()[row + 1]));
        byte[] before = states[rows.group(i)];
        byte[] after = before == null ? added : combine(before, added);
        stateBytes += after.length - (before == null ? 0 : before.length);
        states[rows.group(i)] = after;
      }
    }
  }

  @Override
  public final List<Column> write(Selection groups) {
    BytesColumn.Builder column = new BytesColumn.Builder(groups.count());
    for (int i = 0; i < groups.count(); i++) {
      column.addBoxed(ColumnType.BINARY, states[groups.row(i)]);
    }
    return List.of(column.build());
  }

  @Override
  public final @Nullable Object finish(int group) {
    byte[] state = states[group];
    return state == null ? null : result(state);
  }

  @Override
  public final void clear() {
    Arrays.fill(states, null);
    stateBytes = 0;
  }

  @Override
  public final long retainedBytes() {
    return stateBytes + (long) states.length * ARRAY_OVERHEAD_BYTES;
  }
}
