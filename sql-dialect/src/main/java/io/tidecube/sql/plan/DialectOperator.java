package io.tidecube.sql.plan;

import io.tidecube.error.ErrorCode;
import io.tidecube.sql.Positions;
import io.tidecube.sql.function.Functions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/**
 * An operator that knows how to build its own expression. Its type is that of the expression built
 * from stand-ins for the operands, so validation and conversion cannot disagree.
 *
 * <p>Calcite takes calls with equal names and operands for the same expression, so the name must
 * hold all that the builder depends on. An EXISTS among the operands stands for its query's rows.
 */
final class DialectOperator extends SqlOperator {
  private final Function<List<RexNode>, RexNode> builder;
  private final boolean spansRows;

  private DialectOperator(
      String name, boolean spansRows, Function<List<RexNode>, RexNode> builder) {
    super(name, SqlKind.OTHER, 100, 100, null, null, OperandTypes.VARIADIC);
    this.builder = builder;
    this.spansRows = spansRows;
  }

  static SqlCall call(
      String name,
      SqlNode origin,
      List<SqlNode> operands,
      Function<List<RexNode>, RexNode> builder) {
    return new DialectOperator(name, false, builder)
        .createCall(origin.getParserPosition(), operands);
  }

  /** A call of a window function or of a function that returns a set. */
  static SqlCall spanningRows(
      String name,
      SqlNode origin,
      List<SqlNode> operands,
      Function<List<RexNode>, RexNode> builder) {
    return new DialectOperator(name, true, builder)
        .createCall(origin.getParserPosition(), operands);
  }

  static SqlCall constant(String name, SqlNode origin, RexNode value) {
    return call(name, origin, List.of(), none -> value);
  }

  /** Refuses any call outside a subquery that was made by {@link #spanningRows}. */
  static void refuseSpanningRows(@Nullable SqlNode node, String place) {
    forEachSpanningRows(
        node,
        call -> {
          throw Positions.error(
              call,
              ErrorCode.INVALID_QUERY,
              "window functions and functions that return sets are not allowed in " + place);
        });
  }

  /** DISTINCT ON picks its rows with a window, which comes before a function makes more of them. */
  static void refuseSetsUnderDistinctOn(SqlNodeList selectList) {
    forEachSpanningRows(
        selectList,
        call -> {
          if (Functions.returnsSet(call.getOperator().getName())) {
            throw Positions.error(
                call,
                ErrorCode.NOT_SUPPORTED,
                "DISTINCT ON cannot select a function that returns a set. Move the function to FROM");
          }
        });
  }

  private static void forEachSpanningRows(@Nullable SqlNode node, Consumer<SqlCall> action) {
    if (node instanceof SqlNodeList list) {
      list.forEach(item -> forEachSpanningRows(item, action));
    } else if (node instanceof SqlCall call && !call.isA(SqlKind.QUERY)) {
      if (call.getOperator() instanceof DialectOperator operator && operator.spansRows) {
        action.accept(call);
      }
      call.getOperandList().forEach(operand -> forEachSpanningRows(operand, action));
    }
  }

  RexNode build(SqlCall call, List<RexNode> operands) {
    return Positions.at(call.getParserPosition(), () -> builder.apply(operands));
  }

  @Override
  public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
    List<RexNode> standIns = new ArrayList<>();
    for (SqlNode operand : call.getOperandList()) {
      RelDataType type =
          operand.getKind() == SqlKind.EXISTS
              ? validator.deriveType(scope, ((SqlCall) operand).operand(0))
              : validator.deriveType(scope, operand);
      standIns.add(new RexInputRef(standIns.size(), type));
    }
    return build(call, standIns).getType();
  }

  @Override
  public SqlSyntax getSyntax() {
    return SqlSyntax.FUNCTION;
  }
}
