package io.tidecube.cuboid;

import io.tidecube.column.Batch;
import io.tidecube.column.CodedColumn;
import io.tidecube.column.Column;
import io.tidecube.column.Field;
import io.tidecube.kernel.GroupedRows;
import io.tidecube.measure.Accumulator;
import io.tidecube.measure.Measure;
import io.tidecube.measure.TopNAccumulator;
import java.util.List;
import java.util.stream.IntStream;

/** Some rows of a cuboid, in ascending order of time. Columns may be loaded on demand. */
public interface CuboidRows {
  Cuboid cuboid();

  int size();

  Column column(int index);

  static CuboidRows of(Cuboid cuboid, Batch batch) {
    record InMemory(Cuboid cuboid, Batch batch) implements CuboidRows {
      @Override
      public int size() {
        return batch.size();
      }

      @Override
      public Column column(int index) {
        return batch.column(index);
      }
    }
    return new InMemory(cuboid, batch);
  }

  default CodedColumn time() {
    return CodedColumn.of(column(0));
  }

  default Column key(Field key) {
    return column(cuboid().columnOf(key));
  }

  default List<Column> state(Measure measure) {
    int first = cuboid().columnOf(measure);
    return IntStream.range(first, first + measure.state().size()).mapToObj(this::column).toList();
  }

  /**
   * Merges rows into an accumulator of any measure that the cuboid provides, or if it counts
   * events, of the count, sum, least or greatest of a key that is held as a long.
   */
  default void mergeInto(Accumulator accumulator, Measure measure, GroupedRows rows) {
    if (cuboid().measures().contains(measure)) {
      accumulator.merge(state(measure), rows);
    } else if (!measure.counter()) {
      Column events = state(Measure.COUNT_ALL).get(0);
      KeyStates.merge(accumulator, measure, key(measure.inputs().get(0)), events, rows);
    } else {
      List<Column> key = measure.counterKey().stream().map(this::key).toList();
      ((TopNAccumulator) accumulator).addTotals(key, state(measure.counterTotal()), rows);
    }
  }

  default long timeAt(int row) {
    return time().longAt(row);
  }

  /** The first row whose time is at least the given one, or {@link #size()}. */
  default int firstRowFrom(long time) {
    int low = 0;
    int high = size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (timeAt(middle) < time) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
