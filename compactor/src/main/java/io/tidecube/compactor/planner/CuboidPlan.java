package io.tidecube.compactor.planner;

import io.tidecube.cuboid.Cuboid;
import java.util.List;

/** The cuboids chosen for a cube, largest first. Sizes are estimates until a cuboid is built. */
public record CuboidPlan(List<Choice> choices, long budgetBytes) {
  /** A cuboid, with the needs from the query history that it serves best. */
  public record Choice(Cuboid cuboid, long rows, long bytes, List<Cuboid> serves) {}

  public List<Cuboid> cuboids() {
    return choices.stream().map(Choice::cuboid).toList();
  }
}
