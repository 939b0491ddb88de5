package io.tidecube.sql.run;

import static java.util.Objects.requireNonNull;

import io.tidecube.sql.Expression;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.function.Calls;
import io.tidecube.sql.function.SpecialForm;
import io.tidecube.sql.value.Casts;
import io.tidecube.sql.value.ValueErrors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.jspecify.annotations.Nullable;

/** Subqueries inside expressions. A subquery's value is the list of its rows. */
final class Subqueries {
  private static final int MAX_REMEMBERED_ROWS = 100_000;

  private Subqueries() {}

  /** Runs the query once for each distinct list of outer values, as far as memory allows. */
  static Expression rows(Interpreter interpreter, RelNode query, Expression[] outerValues) {
    Map<List<?>, List<Object[]>> results = new ConcurrentHashMap<>();
    AtomicLong rememberedRows = new AtomicLong();
    return row -> {
      Object[] values = Compiler.evaluateAll(outerValues, row);
      List<Object[]> rows = results.get(Arrays.asList(values));
      if (rows == null) {
        rows =
            interpreter
                .binding(SpecialForm.Form.OUTER, Collections.singletonList(values))
                .run(query);
        if (rememberedRows.addAndGet(rows.size() + 1L) <= MAX_REMEMBERED_ROWS) {
          results.put(Arrays.asList(values), rows);
        }
      }
      return rows;
    };
  }

  static @Nullable Object outer(Interpreter interpreter, @Nullable Object position) {
    return interpreter.bound(SpecialForm.Form.OUTER)
        .get(0)[((Long) requireNonNull(position)).intValue()];
  }

  @SuppressWarnings("unchecked") // Only the expressions made by rows() reach here.
  static List<Object[]> asRows(@Nullable Object value) {
    return (List<Object[]>) requireNonNull(value);
  }

  static @Nullable Object scalar(@Nullable Object value) {
    List<Object[]> rows = asRows(value);
    if (rows.size() > 1) {
      throw ValueErrors.invalid("more than one row returned by a subquery used as an expression");
    }
    return rows.isEmpty() ? null : rows.get(0)[0];
  }

  static Expression in(RexCall call, Expression[] operands, Interpreter interpreter) {
    Expression[] values = Arrays.copyOf(operands, operands.length - 1);
    Expression query = operands[values.length];
    List<SqlType> types = Calls.typesOf(call.getOperands().subList(0, values.length));
    if (query instanceof Compiler.Constant constant && constant.failure() == null) {
      Membership members = members(constant.value(), types, interpreter);
      return row -> members.contains(Compiler.evaluateAll(values, row));
    }
    return row ->
        members(query.evaluate(row), types, interpreter)
            .contains(Compiler.evaluateAll(values, row));
  }

  private static Membership members(
      @Nullable Object rows, List<SqlType> types, Interpreter interpreter) {
    List<Object[]> cast = new ArrayList<>();
    for (Object[] row : interpreter.checked(asRows(rows))) {
      cast.add(
          IntStream.range(0, row.length)
              .mapToObj(i -> Casts.cast(row[i], types.get(i), interpreter.session()))
              .toArray());
    }
    return new Membership(cast, interpreter);
  }
}
