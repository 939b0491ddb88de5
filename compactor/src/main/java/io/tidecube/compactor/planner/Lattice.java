package io.tidecube.compactor.planner;

import io.tidecube.column.Field;
import io.tidecube.cube.Cube;
import io.tidecube.cube.CuboidRules;
import io.tidecube.cube.TopN;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.measure.Measure;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The cuboids that a cube's aggregation groups allow. It answers questions, and never lists them.
 */
final class Lattice {
  private final Cube cube;
  private final List<Cuboid> roots;
  private final List<CuboidRules.Group> groups;

  Lattice(Cube cube) {
    this.cube = cube;
    roots = cube.rollups();
    List<Measure> measures =
        Stream.concat(cube.measures().stream(), cube.topNs().stream().map(TopN::counter)).toList();
    // The base's dimensions are always allowed, so that time can be rolled up under any rules.
    CuboidRules.Group base =
        new CuboidRules.Group(
            cube.dimensions(), cube.dimensions(), List.of(), List.of(), 0, measures);
    CuboidRules.Group free =
        new CuboidRules.Group(
            cube.dimensions(), List.of(), List.of(), List.of(), Integer.MAX_VALUE, measures);
    groups =
        cube.cuboids().groups().isEmpty()
            ? List.of(free)
            : Stream.concat(cube.cuboids().groups().stream(), Stream.of(base)).toList();
  }

  /** The first root from which a cuboid can be built. */
  Optional<Cuboid> rootOf(Cuboid cuboid) {
    return roots.stream().filter(root -> root.covers(cuboid)).findFirst();
  }

  /** For each group that can serve a need, its smallest cuboid that does. None is a root. */
  List<Cuboid> smallestCovering(Cuboid need) {
    return rootOf(need).stream()
        .flatMap(
            root -> groups.stream().flatMap(group -> smallestCovering(need, root, group).stream()))
        .filter(cuboid -> !roots.contains(cuboid))
        .distinct()
        .toList();
  }

  private Optional<Cuboid> smallestCovering(Cuboid need, Cuboid root, CuboidRules.Group group) {
    Set<Field> keys = new HashSet<>(need.keys());
    keys.addAll(group.mandatory());
    for (List<Field> joint : group.joints()) {
      if (!Collections.disjoint(joint, keys)) {
        keys.addAll(joint);
      }
    }
    for (List<Field> hierarchy : group.hierarchies()) {
      for (int depth = hierarchy.size() - 1; depth > 0; depth--) {
        if (keys.contains(hierarchy.get(depth))) {
          keys.add(hierarchy.get(depth - 1));
        }
      }
    }
    List<Field> dimensions = cube.dimensions().stream().filter(keys::contains).toList();
    Predicate<Measure> allowed =
        measure ->
            measure.equals(Measure.COUNT_ALL)
                || group.measures().contains(measure)
                || group.measures().stream()
                    .anyMatch(other -> other.counter() && other.counterTotal().equals(measure));
    if (!group.include().containsAll(dimensions)
        || countedDimensions(dimensions, group) > group.maxDimensions()
        || !need.measures().stream().allMatch(allowed)) {
      return Optional.empty();
    }
    // Sums and counts cost so little that a cuboid takes them all, and serves more queries.
    boolean ofCounters = !root.measures().containsAll(need.measures());
    Stream<Measure> stored =
        root.measures().stream()
            .filter(
                measure ->
                    need.measures().contains(measure)
                        || (!ofCounters && !StateSizes.grows(measure) && allowed.test(measure)));
    List<Measure> measures = Stream.concat(stored, need.measures().stream()).distinct().toList();
    return Optional.of(
        new Cuboid(need.level(), root.keys().stream().filter(keys::contains).toList(), measures));
  }

  private static long countedDimensions(List<Field> dimensions, CuboidRules.Group group) {
    List<List<Field>> units =
        Stream.concat(group.hierarchies().stream(), group.joints().stream()).toList();
    return dimensions.stream()
        .filter(dimension -> !group.mandatory().contains(dimension))
        .map(
            dimension ->
                units.stream()
                    .filter(unit -> unit.contains(dimension))
                    .findFirst()
                    .orElse(List.of(dimension)))
        .distinct()
        .count();
  }
}
