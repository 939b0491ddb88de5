package io.tidecube.refresh;

import io.tidecube.column.Column;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Events;
import io.tidecube.column.Field;
import io.tidecube.column.Selection;
import io.tidecube.cube.Cube;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.formula.EventFormula;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A SQL condition on a cube's events, whose time is floored to the grain as in a query. */
public final class Condition {
  private final Cube cube;
  private final String sql;
  private final List<Field> inputs;

  /** Throws if the SQL is not a condition on one event. */
  public static void check(Cube cube, String sql) {
    formula(cube, sql);
  }

  Condition(Cube cube, String sql) {
    this.cube = cube;
    this.sql = sql;
    inputs = formula(cube, sql).inputs();
  }

  private static EventFormula formula(Cube cube, String sql) {
    try {
      return new EventFormula(sql, cube.fields(), ColumnType.BOOLEAN, cube.time().zone());
    } catch (TidecubeException invalid) {
      throw new TidecubeException(
          ErrorCode.INVALID_REQUEST, "where is not valid: " + invalid.getMessage(), invalid);
    }
  }

  List<Field> inputs() {
    return inputs;
  }

  /** For one thread: keeps the events for which the condition is true. */
  UnaryOperator<Events> newFilter() {
    EventFormula formula = formula(cube, sql);
    List<Field> fields = cube.fields();
    int[] positions = inputs.stream().mapToInt(fields::indexOf).toArray();
    return events -> {
      List<Column> columns = inputs.stream().map(field -> events.values(field.id())).toList();
      @Nullable Object[] values = new Object[fields.size()];
      int[] kept =
          IntStream.range(0, events.size())
              .filter(
                  row -> {
                    for (int i = 0; i < positions.length; i++) {
                      values[positions[i]] = columns.get(i).box(inputs.get(i).type(), row);
                    }
                    return formula.evaluate(values) instanceof Boolean passes && passes;
                  })
              .toArray();
      return events.take(new Selection(kept, kept.length));
    };
  }
}
