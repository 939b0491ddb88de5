package io.tidecube.sql.plan;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;

/** WITH RECURSIVE: the left input's rows, then the right input's until it gives no more. */
public final class RecursiveUnion extends BiRel {
  private final int number;
  private final boolean all;

  RecursiveUnion(RelNode seed, RelNode step, int number, boolean all) {
    super(seed.getCluster(), seed.getTraitSet(), seed, step);
    this.rowType = seed.getRowType();
    this.number = number;
    this.all = all;
  }

  public int number() {
    return number;
  }

  public boolean all() {
    return all;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new RecursiveUnion(inputs.get(0), inputs.get(1), number, all);
  }
}
