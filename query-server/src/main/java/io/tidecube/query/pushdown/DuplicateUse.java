package io.tidecube.query.pushdown;

import io.tidecube.sql.function.SpecialForm;
import java.util.IdentityHashMap;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;

/**
 * Finds the nodes of a plan for which a row that occurs once is as good as one that occurs often,
 * as under IN or UNION. Listing a cube's dimensions there costs a row per value, not per event.
 */
final class DuplicateUse {
  private final IdentityHashMap<RelNode, Boolean> matters = new IdentityHashMap<>();

  DuplicateUse(RelNode root) {
    visit(root, true);
  }

  boolean matters(RelNode node) {
    return matters.getOrDefault(node, true);
  }

  private void visit(RelNode node, boolean wanted) {
    Boolean before = matters.get(node);
    if (before != null && (before || !wanted)) {
      return;
    }
    matters.put(node, wanted);
    boolean passesOn =
        node instanceof Filter
            || node instanceof Join
            || (node instanceof Project project && CubeRelation.isRowByRow(project));
    boolean ignores =
        node instanceof SetOp set
            ? !set.all
            : node instanceof Aggregate aggregate && aggregate.getAggCallList().isEmpty();
    node.getInputs().forEach(input -> visit(input, !ignores && (wanted || !passesOn)));
    node.accept(
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            boolean membership =
                SpecialForm.is(call, SpecialForm.Form.IN_ROWS)
                    || SpecialForm.is(call, SpecialForm.Form.EXISTS);
            for (RexNode operand : call.getOperands()) {
              if (operand instanceof RexSubQuery subquery) {
                visit(subquery.rel, !membership);
              }
            }
            return super.visitCall(call);
          }
        });
  }
}
