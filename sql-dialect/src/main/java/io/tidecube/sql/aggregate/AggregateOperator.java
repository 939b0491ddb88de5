package io.tidecube.sql.aggregate;

import io.tidecube.sql.Positions;
import io.tidecube.sql.SqlType;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Optionality;

/**
 * An aggregate function as it appears in a plan. Its ORDER BY keys are among its arguments, so an
 * AggregateCall never has a collation.
 */
public final class AggregateOperator extends SqlAggFunction implements OverFunction {
  private final AggregateFunction function;
  private final List<RelFieldCollation> order;

  /** The order's fields are positions among the arguments. */
  public AggregateOperator(AggregateFunction function, List<RelFieldCollation> order) {
    super(
        function.name() + (order.isEmpty() ? "" : order),
        null,
        kind(function),
        binding -> resultType(function, order, binding.collectOperandTypes()),
        null,
        OperandTypes.VARIADIC,
        SqlFunctionCategory.SYSTEM,
        false,
        false,
        Optionality.FORBIDDEN);
    this.function = function;
    this.order = List.copyOf(order);
  }

  private static SqlKind kind(AggregateFunction function) {
    return switch (function) {
      case COUNT, SUM, AVG, MIN, MAX -> SqlKind.valueOf(function.name());
      default -> SqlKind.OTHER_FUNCTION;
    };
  }

  private static RelDataType resultType(
      AggregateFunction function, List<RelFieldCollation> order, List<RelDataType> operands) {
    int arguments = operands.size() - (function.listsValues() ? order.size() : 0);
    return function
        .resultType(operands.stream().limit(arguments).map(SqlType::ofOperand).toList())
        .relType();
  }

  @Override
  public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
    List<RelDataType> operands =
        call.getOperandList().stream()
            .map(operand -> validator.deriveType(scope, operand))
            .toList();
    return Positions.at(call.getParserPosition(), () -> resultType(function, order, operands));
  }

  public AggregateFunction function() {
    return function;
  }

  List<RelFieldCollation> order() {
    return order;
  }
}
