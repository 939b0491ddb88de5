package io.tidecube.cube;

import io.tidecube.column.Field;
import io.tidecube.measure.Measure;
import java.io.Serializable;
import java.util.List;

/**
 * The limits within which cuboids are planned.
 *
 * @param budget the space for cuboids, as a fraction of the largest root's
 * @param groups the cuboids that may be built are the union of these; with none, any may be
 */
public record CuboidRules(double budget, List<Group> groups) implements Serializable {
  static final CuboidRules DEFAULT = new CuboidRules(0.5, List.of());

  /**
   * An aggregation group. Its cuboids are the subsets of {@code include} with every mandatory
   * dimension, a prefix of each hierarchy, and all or none of each joint. No dimension is in two
   * rules.
   *
   * @param maxDimensions a joint or a hierarchy counts as one, and a mandatory dimension as none
   * @param measures the stored measures and counters that its cuboids may have
   */
  public record Group(
      List<Field> include,
      List<Field> mandatory,
      List<List<Field>> hierarchies,
      List<List<Field>> joints,
      int maxDimensions,
      List<Measure> measures)
      implements Serializable {}
}
