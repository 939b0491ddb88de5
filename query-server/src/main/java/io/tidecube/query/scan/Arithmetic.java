package io.tidecube.query.scan;

import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.cuboid.CuboidRows;
import java.util.Arrays;
import java.util.stream.Stream;

/** Exact arithmetic on keys that are held as longs, a column at a time. */
public sealed interface Arithmetic {
  /**
   * The unscaled value for each row.
   *
   * @throws ArithmeticException if that of any row, or of a step to it, is out of range
   */
  LongColumn evaluate(CuboidRows rows);

  Stream<Field> inputs();

  /** A key's value. */
  record Input(Field field) implements Arithmetic {
    @Override
    public LongColumn evaluate(CuboidRows rows) {
      return (LongColumn) rows.key(field).plain();
    }

    @Override
    public Stream<Field> inputs() {
      return Stream.of(field);
    }
  }

  /** The same for each row. */
  record Constant(long value) implements Arithmetic {
    @Override
    public LongColumn evaluate(CuboidRows rows) {
      long[] values = new long[rows.size()];
      Arrays.fill(values, value);
      return new LongColumn(values);
    }

    @Override
    public Stream<Field> inputs() {
      return Stream.of();
    }
  }

  /** The operator is +, - or *. With {@code narrow}, the result must fit in an int. */
  record Operation(char operator, Arithmetic left, Arithmetic right, boolean narrow)
      implements Arithmetic {
    @Override
    public LongColumn evaluate(CuboidRows rows) {
      LongColumn first = left.evaluate(rows);
      LongColumn second = right.evaluate(rows);
      long[] a = first.values();
      long[] b = second.values();
      long[] values = new long[rows.size()];
      boolean[] nulls =
          first.nulls() == null && second.nulls() == null ? null : new boolean[values.length];
      for (int row = 0; row < values.length; row++) {
        if (nulls != null && (first.isNull(row) || second.isNull(row))) {
          nulls[row] = true;
        } else {
          long value =
              switch (operator) {
                case '+' -> Math.addExact(a[row], b[row]);
                case '-' -> Math.subtractExact(a[row], b[row]);
                default -> Math.multiplyExact(a[row], b[row]);
              };
          values[row] = narrow ? Math.toIntExact(value) : value;
        }
      }
      return new LongColumn(values.length, values, nulls);
    }

    @Override
    public Stream<Field> inputs() {
      return Stream.concat(left.inputs(), right.inputs());
    }
  }
}
