package io.tidecube.sql.plan;

import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.type.RelDataType;

/** The rows that the last round of a {@link RecursiveUnion} added. */
public final class WorkTable extends AbstractRelNode {
  private final int union;

  WorkTable(RelOptCluster cluster, RelDataType rowType, int union) {
    super(cluster, cluster.traitSet());
    this.rowType = rowType;
    this.union = union;
  }

  /** The {@link RecursiveUnion#number} of the union that it belongs to. */
  public int union() {
    return union;
  }
}
