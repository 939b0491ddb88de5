package io.tidecube.sql.run;

import java.util.List;
import org.apache.calcite.rel.RelNode;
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
}
