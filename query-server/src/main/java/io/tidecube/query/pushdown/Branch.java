package io.tidecube.query.pushdown;

import static java.util.Objects.requireNonNull;

import io.tidecube.sql.SqlType;
import io.tidecube.sql.function.Calls;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** The value that an aggregate's argument takes for the events that pass a condition. */
record Branch(@Nullable RexNode condition, RexNode value) {
  private static final int MAX_WHENS = 32;

  /** Takes CASE apart, leaving out the branches that give NULL. The conditions do not overlap. */
  static List<Branch> of(@Nullable RexNode condition, RexNode value) {
    if (RexUtil.isNull(value)) {
      return List.of();
    }
    if (value.isA(SqlKind.CAST) && ((RexCall) value).getOperands().get(0).isA(SqlKind.CASE)) {
      return of(condition, ((RexCall) value).getOperands().get(0)).stream()
          .map(
              branch -> new Branch(branch.condition, Calls.cast(branch.value, Calls.typeOf(value))))
          .toList();
    }
    if (!(value instanceof RexCall call)
        || !call.isA(SqlKind.CASE)
        || call.getOperands().size() > 2 * MAX_WHENS + 1) {
      return List.of(new Branch(condition, value));
    }
    List<Branch> branches = new ArrayList<>();
    List<RexNode> operands = call.getOperands();
    RexNode rest = condition;
    for (int i = 0; i + 1 < operands.size(); i += 2) {
      branches.addAll(of(and(rest, operands.get(i)), operands.get(i + 1)));
      rest = and(rest, Calls.logic(SqlStdOperatorTable.IS_NOT_TRUE, List.of(operands.get(i))));
    }
    branches.addAll(of(rest, operands.get(operands.size() - 1)));
    return branches;
  }

  /** The second is evaluated only where the first is true, as CASE and FILTER promise. */
  static RexNode and(@Nullable RexNode first, RexNode second) {
    return first == null
        ? second
        : Calls.logic(
            SqlStdOperatorTable.AND,
            List.of(Calls.logic(SqlStdOperatorTable.IS_TRUE, List.of(first)), second));
  }

  /** The condition under which any of at least one branch is taken. */
  static @Nullable RexNode any(List<Branch> branches) {
    if (branches.size() == 1) {
      return branches.get(0).condition;
    }
    return Calls.logic(
        SqlStdOperatorTable.OR,
        branches.stream().map(branch -> requireNonNull(branch.condition)).toList());
  }

  /** An expression that is NULL, and is not evaluated, outside this branch. */
  RexNode guard(RexNode expression) {
    return condition == null
        ? expression
        : Calls.choice(List.of(condition, expression, Calls.nullOf(SqlType.UNKNOWN)));
  }
}
