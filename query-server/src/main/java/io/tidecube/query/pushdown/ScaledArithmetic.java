package io.tidecube.query.pushdown;

import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import io.tidecube.query.scan.Arithmetic;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.function.Calls;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** Sums, differences and products of integers and short decimals, with their result's scale. */
record ScaledArithmetic(Arithmetic unscaled, int scale) {
  private static final int MAX_DIGITS = 18;
  private static final int MAX_PARTS = 64;

  /** Null for any other expression. */
  static @Nullable ScaledArithmetic of(RexNode node, CubeRelation relation) {
    SqlType type = Calls.typeOf(node);
    if (node.nodeCount() > MAX_PARTS
        || !List.of(SqlType.INTEGER, SqlType.BIGINT, SqlType.NUMERIC).contains(type)) {
      return null;
    }
    Field field = relation.plainField(node);
    if (field != null) {
      return field.type().heldAsBytes()
          ? null
          : new ScaledArithmetic(new Arithmetic.Input(field), field.type().scale());
    }
    if (node instanceof RexLiteral literal) {
      BigDecimal value = literal.getValueAs(BigDecimal.class);
      return (value == null
              || value.scale() < 0
              || Math.max(value.precision(), value.scale()) > MAX_DIGITS)
          ? null
          : new ScaledArithmetic(
              new Arithmetic.Constant(value.unscaledValue().longValueExact()), value.scale());
    }
    if (!(node instanceof RexCall call)) {
      return null;
    }
    if (call.isA(SqlKind.CAST)) {
      RexNode operand = call.getOperands().get(0);
      return Calls.typeOf(operand).widensTo(type) ? of(operand, relation) : null;
    }
    if (!call.isA(List.of(SqlKind.PLUS, SqlKind.MINUS, SqlKind.TIMES))) {
      return null;
    }
    ScaledArithmetic left = of(call.getOperands().get(0), relation);
    ScaledArithmetic right = of(call.getOperands().get(1), relation);
    return (left == null || right == null)
        ? null
        : left.with(call.getOperator().getName().charAt(0), right, type == SqlType.INTEGER);
  }

  private @Nullable ScaledArithmetic with(char operator, ScaledArithmetic other, boolean narrow) {
    int common = operator == '*' ? scale + other.scale : Math.max(scale, other.scale);
    if (common > MAX_DIGITS) {
      return null;
    }
    return new ScaledArithmetic(
        operator == '*'
            ? new Arithmetic.Operation(operator, unscaled, other.unscaled, narrow)
            : new Arithmetic.Operation(operator, at(common), other.at(common), narrow),
        common);
  }

  private Arithmetic at(int larger) {
    long factor = BigInteger.TEN.pow(larger - scale).longValueExact();
    return factor == 1
        ? unscaled
        : new Arithmetic.Operation('*', unscaled, new Arithmetic.Constant(factor), false);
  }

  /** Stands for the result as a measure's input. It is equal only for equal arithmetic. */
  Field asField() {
    return new Field(-1, toString(), ColumnType.decimal(MAX_DIGITS, scale));
  }
}
