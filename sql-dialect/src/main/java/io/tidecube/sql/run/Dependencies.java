package io.tidecube.sql.run;

import io.tidecube.sql.function.SpecialForm;
import io.tidecube.sql.plan.WorkTable;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;

/** Finds the nodes whose rows depend on an enclosing query's row or a recursive query's round. */
final class Dependencies {
  private final Map<RelNode, Boolean> correlated = new ConcurrentHashMap<>();

  boolean isCorrelated(RelNode node) {
    Boolean known = correlated.get(node);
    if (known == null) {
      known =
          node instanceof WorkTable
              || usesOuterValue(node)
              || node.getInputs().stream().anyMatch(this::isCorrelated);
      correlated.put(node, known);
    }
    return known;
  }

  private boolean usesOuterValue(RelNode node) {
    AtomicBoolean found = new AtomicBoolean();
    node.accept(
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            found.compareAndSet(false, SpecialForm.is(call, SpecialForm.Form.OUTER));
            return super.visitCall(call);
          }

          @Override
          public RexNode visitCorrelVariable(RexCorrelVariable variable) {
            found.set(true);
            return variable;
          }

          @Override
          public RexNode visitSubQuery(RexSubQuery subquery) {
            found.compareAndSet(false, readsWorkTable(subquery.rel));
            return super.visitSubQuery(subquery);
          }
        });
    return found.get();
  }

  private static boolean readsWorkTable(RelNode node) {
    return node instanceof WorkTable
        || node.getInputs().stream().anyMatch(Dependencies::readsWorkTable);
  }
}
