package io.tidecube.sql.run;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** The source of a plan's data, which may also take over any larger part of the plan. */
@FunctionalInterface
public interface Scans {
  /**
   * The rows of a node, or null to leave it to the interpreter. Every node is offered before its
   * inputs are, and every TableScan must be answered, but for the system catalog's. The rows are
   * never changed.
   */
  @Nullable List<Object[]> answer(RelNode node, Interpreter interpreter);

  /** Finds the one row of a node, if any, for which some expressions can equal the given values. */
  interface Index {
    /** The row's position among the node's, or -1. The caller checks that it does match. */
    int find(@Nullable Object[] values);
  }

  /** An index that is already built, on expressions over a node's rows, or null. */
  default @Nullable Index indexOf(RelNode node, List<RexNode> keys) {
    return null;
  }
}
