package io.tidecube.sql.run;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.Expression;
import io.tidecube.sql.Session;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.aggregate.IntersectElements;
import io.tidecube.sql.function.Calls;
import io.tidecube.sql.function.ScalarFunction;
import io.tidecube.sql.function.SpecialForm;
import io.tidecube.sql.value.Casts;
import io.tidecube.sql.value.ValueOrder;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.jspecify.annotations.Nullable;

/** Compiles expressions to closures, folding the constant ones. */
final class Compiler {
  private static final Object[] NO_COLUMNS = {};

  /** An expression that gives the same value, or fails in the same way, for every row. */
  record Constant(@Nullable Object value, @Nullable TidecubeException failure)
      implements Expression {
    static Constant of(@Nullable Object value) {
      return new Constant(value, null);
    }

    @Override
    public @Nullable Object evaluate(@Nullable Object[] row) {
      if (failure != null) {
        throw failure;
      }
      return value;
    }
  }

  private final Interpreter interpreter;
  private final Session session;

  Compiler(Interpreter interpreter) {
    this.interpreter = interpreter;
    this.session = interpreter.session();
  }

  Expression compile(RexNode node) {
    if (node instanceof RexInputRef column) {
      int index = column.getIndex();
      return row -> row[index];
    } else if (node instanceof RexLiteral literal) {
      return Constant.of(literal(literal));
    } else if (node instanceof RexDynamicParam parameter) {
      return Constant.of(parameter(parameter));
    } else if (node instanceof RexFieldAccess access) {
      CorrelationId row = ((RexCorrelVariable) access.getReferenceExpr()).id;
      return Constant.of(interpreter.bound(row).get(0)[access.getField().getIndex()]);
    }
    RexCall call = (RexCall) node;
    return call(call, call.getOperands().stream().map(this::compile).toArray(Expression[]::new));
  }

  /** The call over operands that are already compiled. */
  Expression call(RexCall call, Expression[] operands) {
    Expression expression = unfolded(call, operands);
    if (!Stream.of(operands).allMatch(Constant.class::isInstance)) {
      boolean strict =
          call.getOperator() instanceof ScalarFunction function
              ? !function.seesNulls()
              : call.isA(SqlKind.ORDER_COMPARISON)
                  || call.isA(SqlKind.EQUALS)
                  || call.isA(SqlKind.NOT_EQUALS);
      return strict && Arrays.asList(operands).contains(Constant.of(null))
          ? Constant.of(null)
          : expression;
    }
    try {
      return Constant.of(expression.evaluate(NO_COLUMNS));
    } catch (TidecubeException failure) {
      if (failure.code() == ErrorCode.CANCELLED) {
        throw failure;
      }
      return new Constant(null, failure);
    }
  }

  private static @Nullable Object literal(RexLiteral literal) {
    return switch (literal.isNull() ? SqlType.UNKNOWN : SqlType.of(literal.getType())) {
      case UNKNOWN -> null;
      case BOOLEAN -> literal.getValueAs(Boolean.class);
      case SMALLINT, INTEGER, BIGINT -> literal.getValueAs(Long.class);
      case NUMERIC -> literal.getValueAs(BigDecimal.class);
      case DOUBLE -> literal.getValueAs(Double.class);
      default -> literal.getValueAs(String.class);
    };
  }

  private @Nullable Object parameter(RexDynamicParam parameter) {
    int index = parameter.getIndex();
    if (index >= session.parameters().size()) {
      throw new TidecubeException(
          ErrorCode.INVALID_QUERY, "there is no value for parameter $" + (index + 1));
    }
    return Casts.cast(session.parameters().get(index), SqlType.of(parameter.getType()), session);
  }

  private Expression unfolded(RexCall call, Expression[] operands) {
    SqlOperator operator = call.getOperator();
    if (call instanceof RexSubQuery subquery) {
      return Subqueries.rows(interpreter, subquery.rel, operands);
    }
    if (call instanceof RexOver || (operator instanceof ScalarFunction set && set.returnsSet())) {
      throw new TidecubeException(
          ErrorCode.NOT_SUPPORTED, operator.getName() + " cannot be used here");
    }
    if (operator instanceof ScalarFunction function) {
      return row ->
          function.apply(evaluateAll(operands, row), session, interpreter.checkCancelled());
    }
    if (operator instanceof SpecialForm special) {
      return special(call, special, operands);
    }
    Expression first = operands.length == 0 ? Constant.of(null) : operands[0];
    return switch (call.getKind()) {
      case AND -> row -> connect(operands, row, false);
      case OR -> row -> connect(operands, row, true);
      case NOT -> row -> not(first.evaluate(row));
      case IS_NULL -> row -> first.evaluate(row) == null;
      case IS_NOT_NULL -> row -> first.evaluate(row) != null;
      case IS_TRUE -> row -> isTrue(first.evaluate(row));
      case IS_NOT_TRUE -> row -> !isTrue(first.evaluate(row));
      case IS_FALSE -> row -> isTrue(not(first.evaluate(row)));
      case IS_NOT_FALSE -> row -> !isTrue(not(first.evaluate(row)));
      case IS_DISTINCT_FROM ->
          row -> ValueOrder.compare(first.evaluate(row), operands[1].evaluate(row)) != 0;
      case IS_NOT_DISTINCT_FROM ->
          row -> ValueOrder.compare(first.evaluate(row), operands[1].evaluate(row)) == 0;
      case CASE -> row -> choose(operands, row);
      case COALESCE -> row -> coalesce(operands, row);
      case ARRAY_VALUE_CONSTRUCTOR -> row -> Arrays.asList(evaluateAll(operands, row));
      case CAST -> {
        SqlType type = SqlType.of(call.getType());
        yield row -> Casts.cast(first.evaluate(row), type, session);
      }
      default -> {
        IntPredicate holds = comparison(call.getKind());
        yield row -> {
          Object left = first.evaluate(row);
          Object right = operands[1].evaluate(row);
          return (left == null || right == null)
              ? null
              : holds.test(ValueOrder.compare(left, right));
        };
      }
    };
  }

  private static IntPredicate comparison(SqlKind kind) {
    return switch (kind) {
      case EQUALS -> order -> order == 0;
      case NOT_EQUALS -> order -> order != 0;
      case LESS_THAN -> order -> order < 0;
      case LESS_THAN_OR_EQUAL -> order -> order <= 0;
      case GREATER_THAN -> order -> order > 0;
      case GREATER_THAN_OR_EQUAL -> order -> order >= 0;
      default -> throw new IllegalStateException("No plan holds " + kind);
    };
  }

  private Expression special(RexCall call, SpecialForm special, Expression[] operands) {
    Expression first = operands[0];
    return switch (special.form()) {
      case SCALAR -> row -> Subqueries.scalar(first.evaluate(row));
      case EXISTS -> row -> !Subqueries.asRows(first.evaluate(row)).isEmpty();
      case COLLECT ->
          row -> Subqueries.asRows(first.evaluate(row)).stream().map(one -> one[0]).toList();
      case IN_ROWS -> Subqueries.in(call, operands, interpreter);
      case OUTER -> row -> Subqueries.outer(interpreter, first.evaluate(row));
      case ANY, ALL -> quantified(special, first, operands[1]);
      case GREATEST -> row -> extreme(evaluateAll(operands, row), 1);
      case LEAST -> row -> extreme(evaluateAll(operands, row), -1);
      case ALTERNATIVES ->
          row ->
              first.evaluate(row) instanceof List<?> array
                  ? IntersectElements.alternatives(
                      array, SqlType.of(call.getType()).element(), session)
                  : null;
    };
  }

  private Expression quantified(SpecialForm special, Expression value, Expression array) {
    boolean any = special.form() == SpecialForm.Form.ANY;
    SqlKind kind = special.test().getKind();
    if (kind == (any ? SqlKind.EQUALS : SqlKind.NOT_EQUALS)
        && array instanceof Constant constant
        && constant.value instanceof List<?> elements) {
      Membership members =
          new Membership(elements.stream().map(x -> new Object[] {x}).toList(), interpreter);
      return row -> {
        Boolean found = members.contains(new Object[] {value.evaluate(row)});
        return any ? found : not(found);
      };
    }
    RexNode unknown = Calls.nullOf(SqlType.UNKNOWN);
    Expression test =
        unfolded(
            (RexCall) Calls.call(SqlType.BOOLEAN, special.test(), List.of(unknown, unknown)),
            new Expression[] {pair -> pair[0], pair -> pair[1]});
    return row -> {
      Object left = value.evaluate(row);
      if (!(array.evaluate(row) instanceof List<?> elements)) {
        return null;
      }
      Expression[] tests = new Expression[elements.size()];
      Arrays.setAll(
          tests,
          i ->
              unused -> {
                interpreter.step(i + 1L);
                return test.evaluate(new Object[] {left, elements.get(i)});
              });
      return connect(tests, row, any);
    };
  }

  static @Nullable Object[] evaluateAll(Expression[] expressions, @Nullable Object[] row) {
    @Nullable Object[] values = new Object[expressions.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = expressions[i].evaluate(row);
    }
    return values;
  }

  static boolean isTrue(@Nullable Object value) {
    return value instanceof Boolean truth && truth;
  }

  private static @Nullable Boolean not(@Nullable Object value) {
    return value == null ? null : !(Boolean) value;
  }

  /** AND if false decides it, and OR if true does. */
  private static @Nullable Boolean connect(
      Expression[] operands, @Nullable Object[] row, boolean deciding) {
    boolean unknown = false;
    for (Expression operand : operands) {
      Object value = operand.evaluate(row);
      if (value == null) {
        unknown = true;
      } else if ((boolean) value == deciding) {
        return deciding;
      }
    }
    return unknown ? null : !deciding;
  }

  private static @Nullable Object choose(Expression[] operands, @Nullable Object[] row) {
    for (int i = 0; i + 1 < operands.length; i += 2) {
      if (isTrue(operands[i].evaluate(row))) {
        return operands[i + 1].evaluate(row);
      }
    }
    return operands[operands.length - 1].evaluate(row);
  }

  private static @Nullable Object coalesce(Expression[] operands, @Nullable Object[] row) {
    for (Expression operand : operands) {
      Object value = operand.evaluate(row);
      if (value != null) {
        return value;
      }
    }
    return null;
  }

  private static @Nullable Object extreme(@Nullable Object[] values, int sign) {
    Object best = null;
    for (Object value : values) {
      if (value != null && (best == null || ValueOrder.compare(value, best) * sign > 0)) {
        best = value;
      }
    }
    return best;
  }
}
