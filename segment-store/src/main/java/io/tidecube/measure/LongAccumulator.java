package io.tidecube.measure;

import io.tidecube.column.CodedColumn;
import io.tidecube.column.Column;
import io.tidecube.column.LongColumn;
import io.tidecube.column.Selection;
import io.tidecube.kernel.GroupedRows;
import it.unimi.dsi.fastutil.booleans.BooleanArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import java.util.List;

/** A measure whose state is one long per group, NULL until the group has had a value. */
abstract class LongAccumulator implements Accumulator {
  long[] states = LongArrays.EMPTY_ARRAY;
  boolean[] empty = BooleanArrays.EMPTY_ARRAY;

  /** Folds values into {@link #states}, and clears {@link #empty} for their groups. */
  abstract void fold(LongColumn values, GroupedRows rows);

  @Override
  public final void add(List<Column> inputs, GroupedRows rows) {
    int known = states.length;
    states = LongArrays.grow(states, rows.groupCount());
    empty = BooleanArrays.ensureCapacity(empty, states.length);
    Arrays.fill(empty, known, empty.length, true);
    if (inputs.get(0) instanceof CodedColumn coded) {
      fold((LongColumn) coded.dictionary(), rows.entriesOf(coded));
    } else {
      fold((LongColumn) inputs.get(0), rows);
    }
  }

  @Override
  public void merge(List<Column> state, GroupedRows rows) {
    add(state, rows);
  }

  @Override
  public List<Column> write(Selection groups) {
    return List.of(new LongColumn(states.length, states, empty).take(groups));
  }

  @Override
  public void clear() {
    Arrays.fill(states, 0);
    Arrays.fill(empty, true);
  }

  @Override
  public long retainedBytes() {
    return states.length * (Long.BYTES + 1L);
  }
}
