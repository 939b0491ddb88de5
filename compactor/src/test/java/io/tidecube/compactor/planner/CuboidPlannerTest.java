package io.tidecube.compactor.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.tidecube.compactor.merge.Progress;
import io.tidecube.compactor.merge.SegmentMerger;
import io.tidecube.cube.Cube;
import io.tidecube.cube.CubeFile;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.cuboid.TimeLevel;
import io.tidecube.files.LocalFileStore;
import io.tidecube.measure.Measure;
import io.tidecube.segment.FileSink;
import io.tidecube.segment.Part;
import io.tidecube.segment.Segment;
import io.tidecube.testing.TestEvents;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CuboidPlannerTest {
  @TempDir Path folder;

  @Test
  void estimatesAreNearTheSizesThatAreBuiltEvenForCorrelatedDimensions() {
    Cube cube = cube(4, "50%");
    Segment segment = segment(cube, 150_000);
    SizeEstimator estimator =
        new SizeEstimator(cube, List.of(segment), new Lattice(cube), sink().files());
    List<Cuboid> cuboids = new ArrayList<>();
    for (TimeLevel level : List.of(TimeLevel.HOUR, TimeLevel.DAY, TimeLevel.MONTH)) {
      for (int keys = 1; keys <= 4; keys++) {
        cuboids.add(new Cuboid(level, cube.dimensions().subList(0, keys), cube.measures()));
      }
    }
    for (Part built :
        new SegmentMerger(cube, sink(), 1 << 30, Progress.IGNORED)
            .withCuboids(segment, cuboids)
            .parts()) {
      Size estimate = estimator.sizeOf(built.cuboid());
      assertThat(estimate.rows())
          .as("%s", built.cuboid())
          .isCloseTo(built.rows(), withinPercentage(25));
      assertThat(estimate.bytes())
          .as("%s", built.cuboid())
          .isBetween(built.file().bytes() / 2, built.file().bytes() * 2);
    }
  }

  @Test
  void fortyDimensionsGetAStablePlanThatFollowsTheQueries() {
    Cube cube = cube(40, "50%");
    List<Segment> segments = List.of(segment(cube, 20_000));
    Cuboid asked =
        new Cuboid(
            TimeLevel.MONTH,
            List.of(cube.dimensions().get(7), cube.dimensions().get(31)),
            List.of(Measure.COUNT_ALL));
    List<Demand> history = List.of(new Demand(asked, 3));
    assertThat(CuboidPlanner.plan(cube, segments, sink().files(), List.of(), List.of()).choices())
        .isNotEmpty()
        .hasSizeLessThanOrEqualTo(CuboidPlanner.MAX_CUBOIDS);

    CuboidPlan plan = CuboidPlanner.plan(cube, segments, sink().files(), history, List.of());
    assertThat(plan.choices())
        .filteredOn(choice -> choice.serves().contains(asked))
        .singleElement()
        .satisfies(choice -> assertThat(choice.cuboid().keys()).isEqualTo(asked.keys()));
    assertThat(plan.choices().stream().mapToLong(CuboidPlan.Choice::bytes).sum())
        .isLessThan(plan.budgetBytes());
    assertThat(
            CuboidPlanner.plan(cube, segments, sink().files(), history, plan.cuboids()).cuboids())
        .containsExactlyInAnyOrderElementsOf(plan.cuboids());
  }

  @Test
  void aBudgetOfNothingPlansNothing() {
    Cube cube = cube(4, "0%");
    assertThat(
            CuboidPlanner.plan(
                    cube, List.of(segment(cube, 5000)), sink().files(), List.of(), List.of())
                .choices())
        .isEmpty();
  }

  private static Cube cube(int dimensions, String budget) {
    List<String> names = IntStream.range(0, dimensions).mapToObj(n -> "d" + n).toList();
    return CubeFile.parse(
        """
        name: wide
        source: {topic: wide}
        time: {column: ts, grain: hour}
        columns: {visitor: bigint, %s: integer}
        dimensions: %s
        measures: [count_distinct(visitor)]
        cuboids: {budget: %s}
        """
            .formatted(String.join(": integer, ", names), names, budget),
        null);
  }

  /** Skewed values. The second dimension follows from the first, as a country does from a city. */
  private Segment segment(Cube cube, int events) {
    Random random = new Random(1);
    List<Object[]> rows = new ArrayList<>();
    for (int event = 0; event < events; event++) {
      Object[] row = new Object[cube.columns().size() + 1];
      row[0] = Instant.parse("2024-01-01T00:00:00Z").plusSeconds(random.nextInt(31 * 86_400));
      row[1] = (long) random.nextInt(50_000);
      for (int column = 2; column < row.length; column++) {
        row[column] =
            column == 3 ? (Long) row[2] / 5 : (long) (Math.pow(random.nextDouble(), 3) * 40);
      }
      rows.add(row);
    }
    return new TestEvents(cube).segment(sink(), rows);
  }

  private FileSink sink() {
    return new FileSink(new LocalFileStore(folder), "test/");
  }
}
