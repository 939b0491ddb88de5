package io.tidecube.measure;

import io.tidecube.column.CodedColumn;
import io.tidecube.column.Column;
import io.tidecube.column.LongColumn;
import io.tidecube.column.Selection;
import io.tidecube.kernel.GroupedRows;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import java.util.List;

/** Counts events, or with an input, its values that are not NULL. */
final class CountAccumulator implements Accumulator {
  private long[] counts = LongArrays.EMPTY_ARRAY;

  @Override
  public void add(List<Column> inputs, GroupedRows rows) {
    counts = LongArrays.grow(counts, rows.groupCount());
    boolean[] nulls = inputs.isEmpty() ? null : inputs.get(0).plain().nulls();
    for (int i = 0; i < rows.count(); i++) {
      counts[rows.group(i)] += nulls != null && nulls[rows.row(i)] ? 0 : 1;
    }
  }

  @Override
  public void merge(List<Column> state, GroupedRows rows) {
    counts = LongArrays.grow(counts, rows.groupCount());
    if (state.get(0) instanceof CodedColumn coded && coded.dictionary().size() == 1) {
      long each = ((LongColumn) coded.dictionary()).values()[0];
      for (int i = 0; i < rows.count(); i++) {
        counts[rows.group(i)] += each;
      }
      return;
    }
    CodedColumn column = CodedColumn.of(state.get(0));
    long[] values = ((LongColumn) column.dictionary()).values();
    int[] entries = column.codeOfRow().at(rows.selection());
    for (int i = 0; i < rows.count(); i++) {
      counts[rows.group(i)] += values[entries[i]];
    }
  }

  @Override
  public List<Column> write(Selection groups) {
    return List.of(new LongColumn(groups.gather(counts)));
  }

  @Override
  public Object finish(int group) {
    return counts[group];
  }

  @Override
  public void clear() {
    Arrays.fill(counts, 0);
  }

  @Override
  public long retainedBytes() {
    return (long) counts.length * Long.BYTES;
  }
}
