package io.tidecube.cuboid;

import io.tidecube.column.CodedColumn;
import io.tidecube.column.Column;
import io.tidecube.column.ColumnType;
import io.tidecube.column.LongColumn;
import io.tidecube.column.Selection;
import io.tidecube.kernel.GroupedRows;
import io.tidecube.measure.Accumulator;
import io.tidecube.measure.Measure;
import java.util.Arrays;
import java.util.List;

/** The count, sum, least or greatest of a key, whose value stands for each event of its row. */
public final class KeyStates {
  private KeyStates() {}

  public static void merge(
      Accumulator into, Measure measure, Column key, Column events, GroupedRows rows) {
    boolean single =
        events instanceof CodedColumn coded
            && coded.dictionary().size() == 1
            && ((LongColumn) coded.dictionary()).values()[0] == 1;
    if (measure.kind() == Measure.Kind.COUNT) {
      into.merge(List.of(events), rows.narrow(valued(key, rows)));
    } else if (single || measure.kind() != Measure.Kind.SUM) {
      into.add(List.of(key), rows);
    } else {
      into.merge(sums(measure, (LongColumn) key.plain(), (LongColumn) events.plain()), rows);
    }
  }

  private static Selection valued(Column key, GroupedRows rows) {
    int[] positions = new int[rows.count()];
    int count = 0;
    for (int i = 0; i < positions.length; i++) {
      positions[count] = i;
      count += key.isNull(rows.row(i)) ? 0 : 1;
    }
    return new Selection(positions, count);
  }

  private static List<Column> sums(Measure measure, LongColumn key, LongColumn events) {
    long[] values = key.values();
    long[] counts = events.values();
    long[] sums = new long[key.size()];
    Column state = new LongColumn(sums.length, sums, key.nulls());
    if (measure.inputs().get(0).type().equals(ColumnType.DOUBLE)) {
      Arrays.setAll(
          sums,
          row -> ColumnType.fromDouble(ColumnType.toDouble(values[row]) * (double) counts[row]));
      return List.of(state);
    }
    long[] carries = new long[sums.length];
    for (int row = 0; row < sums.length; row++) {
      sums[row] = values[row] * counts[row];
      carries[row] = Math.multiplyHigh(values[row], counts[row]) + (sums[row] >>> 63);
    }
    return List.of(state, new LongColumn(carries));
  }
}
