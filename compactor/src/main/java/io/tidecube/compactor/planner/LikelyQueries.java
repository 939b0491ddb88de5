package io.tidecube.compactor.planner;

import static java.util.Objects.requireNonNull;

import io.tidecube.column.Field;
import io.tidecube.cube.Cube;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.cuboid.TimeLevel;
import io.tidecube.measure.Measure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Stands in for queries that have not been asked yet: a few dimensions, at any level of time. */
final class LikelyQueries {
  /** The shares of queries that group or filter by no dimension, by one, and so on. */
  private static final double[] SIZE_SHARES = {0.25, 0.3, 0.25, 0.13, 0.07};

  private static final int MAX_SUBSETS_OF_A_SIZE = 48;
  private static final Map<TimeLevel, Double> LEVEL_SHARES =
      Map.of(TimeLevel.MONTH, 0.45, TimeLevel.DAY, 0.4, TimeLevel.HOUR, 0.15);

  private LikelyQueries() {}

  /** Weights sum to about 1. The same cube always gives the same list. */
  static List<Demand> of(Cube cube) {
    List<List<Measure>> families = new ArrayList<>();
    families.add(
        cube.measures().stream().filter(measure -> !StateSizes.grows(measure)).limit(3).toList());
    cube.measures().stream()
        .filter(StateSizes::grows)
        .forEach(measure -> families.add(List.of(measure)));
    cube.topNs().forEach(top -> families.add(List.of(top.counter())));
    int sizes = Math.min(SIZE_SHARES.length, cube.dimensions().size() + 1);
    double allSizes = Arrays.stream(SIZE_SHARES, 0, sizes).sum();

    List<Demand> demands = new ArrayList<>();
    for (int size = 0; size < sizes; size++) {
      Set<List<Field>> subsets = subsets(cube.dimensions(), size);
      for (List<Field> keys : subsets) {
        for (TimeLevel level : List.of(TimeLevel.MONTH, TimeLevel.DAY, TimeLevel.HOUR)) {
          for (int family = 0; family < families.size(); family++) {
            // Half of all queries are taken to ask only for sums and counts.
            double share = family == 0 ? 0.5 : 0.5 / (families.size() - 1);
            Cuboid need =
                new Cuboid(
                    Collections.max(List.of(level, cube.time().grain())),
                    keys,
                    families.get(family));
            demands.add(
                new Demand(
                    need,
                    share
                        * requireNonNull(LEVEL_SHARES.get(level))
                        * SIZE_SHARES[size]
                        / allSizes
                        / subsets.size()));
          }
        }
      }
    }
    return demands;
  }

  private static Set<List<Field>> subsets(List<Field> dimensions, int size) {
    Random random = new Random(size);
    Set<List<Field>> subsets = new LinkedHashSet<>();
    for (int draw = 0;
        draw < MAX_SUBSETS_OF_A_SIZE * 8 && subsets.size() < MAX_SUBSETS_OF_A_SIZE;
        draw++) {
      List<Field> shuffled = new ArrayList<>(dimensions);
      Collections.shuffle(shuffled, random);
      subsets.add(dimensions.stream().filter(shuffled.subList(0, size)::contains).toList());
    }
    return subsets;
  }
}
