package io.tidecube.segment;

import io.tidecube.column.CodedColumn;
import io.tidecube.column.Column;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.column.PlainColumn;
import io.tidecube.column.Selection;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.kernel.GroupedRows;
import io.tidecube.measure.Accumulator;
import io.tidecube.measure.Measure;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * How the columns of a part's cuboid are found in a file that was written under an earlier
 * definition of the cube.
 *
 * @param stored for each of the cuboid's columns, the file's column, or {@link #FILLED}
 * @param past by field id, the text of the value that every event had; a field not listed was NULL
 */
public record Layout(List<Integer> stored, Map<Integer, String> past) implements Serializable {
  /** Marks a column that the file lacks, and that follows from {@code past}. */
  static final int FILLED = -1;

  /** A key's column, or one of a measure's, for rows of so many events each. */
  Column fill(Cuboid cuboid, int column, int rows, Supplier<Column> eventCounts) {
    if (column <= cuboid.keys().size()) {
      return CodedColumn.constant(rows, valueOf(cuboid.keys().get(column - 1)));
    }
    Measure measure =
        cuboid.measures().stream()
            .filter(each -> cuboid.columnOf(each) <= column)
            .reduce((earlier, later) -> later)
            .orElseThrow();
    return repeat(measure, ((LongColumn) eventCounts.get().plain()).values(), rows)
        .get(column - cuboid.columnOf(measure));
  }

  /** The state of n equal events, built from those of 1, 2, 4 and so on. */
  private List<Column> repeat(Measure measure, long[] counts, int rows) {
    GroupedRows one = new GroupedRows(Selection.all(1), new int[1], 1);
    Accumulator doubling = measure.newAccumulator();
    boolean ofIds = measure.kind() == Measure.Kind.COUNT_DISTINCT;
    doubling.add(
        measure.inputs().stream()
            .<Column>map(
                field ->
                    ofIds
                        ? Column.of(ColumnType.BIGINT, Collections.singletonList(null))
                        : valueOf(field))
            .toList(),
        one);
    Accumulator states = measure.newAccumulator();
    long greatest = Arrays.stream(counts, 0, rows).max().orElseThrow();
    for (long power = 1; power <= greatest; power *= 2) {
      long bit = power;
      int[] having = IntStream.range(0, rows).filter(row -> (counts[row] & bit) != 0).toArray();
      List<Column> state = doubling.write(one.selection());
      states.merge(
          state,
          new GroupedRows(new Selection(new int[having.length], having.length), having, rows));
      doubling.merge(state, one);
    }
    return states.write(Selection.all(rows));
  }

  private PlainColumn valueOf(Field field) {
    String text = past.get(field.id());
    return Column.of(
        field.type(), Collections.singletonList(text == null ? null : field.type().parse(text)));
  }
}
