package io.tidecube.query.pushdown;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import io.tidecube.error.TidecubeException;
import io.tidecube.query.scan.Among;
import io.tidecube.sql.function.SpecialForm;
import io.tidecube.sql.run.Interpreter;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** Recognizes {@code field = value} and {@code field IN (values)}, for text and integers. */
final class ListedValues {
  private ListedValues() {}

  /** Null for any other condition. */
  static @Nullable Among of(RexNode condition, CubeRelation relation, Interpreter interpreter) {
    if (!(condition instanceof RexCall call)
        || !(call.isA(SqlKind.EQUALS)
            || (call.getOperator() instanceof SpecialForm special
                && special.form() == SpecialForm.Form.ANY
                && special.test().getKind() == SqlKind.EQUALS))) {
      return null;
    }
    Field field = relation.plainField(call.getOperands().get(0));
    if (field == null || !isGiven(call.getOperands().get(1))) {
      return null;
    }
    Object given;
    try {
      given = interpreter.constant(call.getOperands().get(1));
    } catch (TidecubeException onlyIfReached) {
      return null;
    }
    List<?> values = given instanceof List<?> list ? list : Collections.singletonList(given);
    return values.stream().allMatch(value -> isHeldExactly(field.type(), value))
        ? new Among(field, values)
        : null;
  }

  private static boolean isGiven(RexNode node) {
    return node instanceof RexLiteral
        || node instanceof RexDynamicParam
        || (node instanceof RexCall call
            && (call.isA(SqlKind.CAST) || call.isA(SqlKind.ARRAY_VALUE_CONSTRUCTOR))
            && call.getOperands().stream().allMatch(ListedValues::isGiven));
  }

  private static boolean isHeldExactly(ColumnType type, @Nullable Object value) {
    return switch (type.kind()) {
      case VARCHAR -> value instanceof String text && UTF_8.newEncoder().canEncode(text);
      case INTEGER, BIGINT -> value instanceof Long;
      default -> false;
    };
  }
}
