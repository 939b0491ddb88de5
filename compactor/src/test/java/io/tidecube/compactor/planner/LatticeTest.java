package io.tidecube.compactor.planner;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidecube.cube.Cube;
import io.tidecube.cube.CubeFile;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.cuboid.TimeLevel;
import io.tidecube.measure.Measure;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LatticeTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[] | 15",
        "[{include: [a, b]}, {include: [c, d]}] | 7",
        "[{mandatory: [a]}] | 8",
        "[{hierarchies: [[a, b, c]]}] | 7",
        "[{joints: [[a, b, c]]}] | 3",
        "[{include: [a, b, c]}, {include: [b, c, d]}] | 12",
        "[{max_dimensions: 1}] | 5",
        "[{max_dimensions: 1, mandatory: [a], hierarchies: [[b, c]]}] | 5"
      })
  void countsCuboidsAsKylinDoes(String groups, int count) {
    Cube cube = cube(groups);
    Lattice lattice = new Lattice(cube);
    long allowed =
        IntStream.range(1, 16)
            .mapToObj(
                bits ->
                    IntStream.range(0, 4)
                        .filter(bit -> (bits >> bit & 1) == 1)
                        .mapToObj(cube.dimensions()::get)
                        .toList())
            .filter(
                keys ->
                    lattice.smallestCovering(new Cuboid(TimeLevel.DAY, keys, List.of())).stream()
                        .anyMatch(cuboid -> cuboid.keys().equals(keys)))
            .count();
    assertThat(allowed).isEqualTo(count);
  }

  @Test
  void aGroupServesOnlyItsOwnMeasures() {
    Cube cube = cube("[{include: [a], measures: ['sum(x)']}]");
    Measure users = Measure.of(Measure.Kind.COUNT_DISTINCT, cube.columns().get(4));
    assertThat(
            new Lattice(cube)
                .smallestCovering(new Cuboid(TimeLevel.DAY, List.of(), List.of(users))))
        .extracting(Cuboid::keys)
        .containsExactly(cube.dimensions());
  }

  private static Cube cube(String groups) {
    return CubeFile.parse(
        """
        name: letters
        source: {topic: letters}
        time: {column: ts, grain: hour}
        columns: {a: varchar, b: varchar, c: varchar, d: varchar, x: integer}
        dimensions: [a, b, c, d]
        measures: [sum(x), count_distinct(x)]
        cuboids: {groups: %s}
        """
            .formatted(groups),
        null);
  }
}
