package io.tidecube.query.pushdown;

import io.tidecube.column.ColumnType;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.function.Calls;
import io.tidecube.sql.run.Interpreter;
import io.tidecube.sql.value.Casts;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Recognises expressions that are a column times something else, whose sum follows from its sum.
 */
final class Multiples {
  /** PostgreSQL's quotients keep 16 digits, so dividing fewer by a power of ten loses none. */
  private static final int MAX_EXACTLY_DIVIDED_DIGITS = 15;

  private Multiples() {}

  /** The expression without casts that keep every value and its order. */
  static RexNode uncast(RexNode expression) {
    if (expression instanceof RexCall call && call.isA(SqlKind.CAST)) {
      RexNode operand = call.getOperands().get(0);
      if (Calls.typeOf(operand).isNumber()
          && Calls.typeOf(call) != SqlType.REAL
          && Calls.typeOf(operand).widensTo(Calls.typeOf(call))) {
        return uncast(operand);
      }
    }
    return expression;
  }

  /** What the column is multiplied by, or null if the expression is not a multiple of it. */
  static @Nullable RexNode factor(
      RexNode expression, int column, ColumnType type, Interpreter interpreter) {
    return type.numeric() && isMultiple(expression, column, type, interpreter)
        ? CubeRelation.replaceInputs(
            expression,
            input ->
                input.getIndex() == column
                    ? Calls.cast(Calls.integer(1), Calls.typeOf(input))
                    : input)
        : null;
  }

  private static boolean isMultiple(
      RexNode expression, int column, ColumnType type, Interpreter interpreter) {
    if (!(uncast(expression) instanceof RexCall call)) {
      return uncast(expression) instanceof RexInputRef input && input.getIndex() == column;
    }
    List<RexNode> operands = call.getOperands();
    List<RexNode> reading =
        operands.stream().filter(operand -> CubeRelation.inputs(operand).get(column)).toList();
    if (!Calls.typeOf(call).isNumber()
        || Calls.typeOf(call) == SqlType.REAL
        || reading.size() != 1
        || !isMultiple(reading.get(0), column, type, interpreter)) {
      return false;
    }
    return switch (call.getOperator().getName()) {
      case "*" -> true;
      case "-", "+" -> operands.size() == 1;
      case "/" ->
          reading.get(0).equals(operands.get(0))
              && (Calls.typeOf(call) == SqlType.DOUBLE || dividesExactly(call, type, interpreter));
      default -> false;
    };
  }

  private static boolean dividesExactly(
      RexCall division, ColumnType type, Interpreter interpreter) {
    RexNode divisor = division.getOperands().get(1);
    boolean narrow =
        type.equals(ColumnType.INTEGER)
            || (type.kind() == ColumnType.Kind.DECIMAL
                && type.precision() <= MAX_EXACTLY_DIVIDED_DIGITS);
    return narrow
        && uncast(division.getOperands().get(0)) instanceof RexInputRef
        && CubeRelation.inputs(divisor).isEmpty()
        && interpreter.constant(divisor) instanceof BigDecimal number
        && number.stripTrailingZeros().unscaledValue().equals(BigInteger.ONE);
  }

  /** Multiplies a stored sum by a factor, in the factor's type. */
  static Object multiply(Object sum, Object factor) {
    return factor instanceof Double real
        ? (Object) (((Number) sum).doubleValue() * real)
        : ((BigDecimal) sum).multiply(Casts.toNumeric(factor));
  }
}
