package io.tidecube.measure;

import io.tidecube.column.CodedColumn;
import io.tidecube.column.Column;
import io.tidecube.column.LongColumn;
import io.tidecube.column.Selection;
import io.tidecube.kernel.GroupedRows;
import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An exact 128-bit sum of integers or unscaled decimals: a signed long that wraps, plus a signed
 * count of the times 2^64 that wrapping lost. The count is nearly always 0, and then costs nothing.
 */
final class LongSumAccumulator extends LongAccumulator {
  private final int scale;
  private final Int2LongOpenHashMap carries = new Int2LongOpenHashMap(0);

  LongSumAccumulator(int scale) {
    this.scale = scale;
  }

  @Override
  void fold(LongColumn column, GroupedRows rows) {
    long[] values = column.values();
    boolean[] nulls = column.nulls();
    int[] selected = rows.selection().rows();
    int[] groups = rows.groups();
    long[] sums = states;
    boolean[] none = empty;
    for (int i = 0, count = rows.count(); i < count; i++) {
      int group = groups[i];
      long value = values[selected[i]];
      long before = sums[group];
      long sum = before + value;
      if (((before ^ sum) & (value ^ sum)) < 0) {
        carries.addTo(group, Long.signum(value));
      }
      sums[group] = sum;
      if (nulls == null) {
        none[group] = false;
      } else {
        none[group] &= nulls[selected[i]];
      }
    }
  }

  @Override
  public void merge(List<Column> state, GroupedRows rows) {
    add(state, rows);
    CodedColumn carried = CodedColumn.of(state.get(1));
    long[] entries = ((LongColumn) carried.dictionary()).values();
    if (carried.dictionary().size() > 1 || (carried.size() > 0 && entries[0] != 0)) {
      for (int i = 0; i < rows.count(); i++) {
        long carry = carried.longAt(rows.row(i));
        if (carry != 0) {
          carries.addTo(rows.group(i), carry);
        }
      }
    }
  }

  @Override
  public List<Column> write(Selection groups) {
    Column carried = CodedColumn.constant(groups.count(), new LongColumn(new long[1]));
    if (!carries.isEmpty()) {
      carried =
          new LongColumn(
              IntStream.range(0, groups.count())
                  .mapToLong(i -> carries.get(groups.row(i)))
                  .toArray());
    }
    return List.of(super.write(groups).get(0), carried);
  }

  @Override
  public void clear() {
    super.clear();
    carries.clear();
  }

  @Override
  public @Nullable Object finish(int group) {
    if (empty[group]) {
      return null;
    }
    long carry = carries.get(group);
    return carry == 0
        ? BigDecimal.valueOf(states[group], scale)
        : new BigDecimal(
            BigInteger.valueOf(carry).shiftLeft(Long.SIZE).add(BigInteger.valueOf(states[group])),
            scale);
  }
}
