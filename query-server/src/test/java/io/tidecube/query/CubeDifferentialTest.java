package io.tidecube.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.tidecube.cuboid.Cuboid;
import io.tidecube.query.pushdown.CubeTable;
import io.tidecube.segment.Level;
import io.tidecube.sql.Answer;
import io.tidecube.sql.PostgresOracle;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random cubes, events, cuboids, compactions and queries, against PostgreSQL on the same events.
 */
class CubeDifferentialTest {
  private static final int QUERIES_PER_STAGE = Integer.getInteger("tidecube.queries", 30);
  private static final String SKETCHES =
      "SELECT d0, APPROX_COUNT_DISTINCT(item), APPROX_PERCENTILE(m1, 0.9) FILTER (WHERE d1 < 4) FROM events GROUP BY 1 ORDER BY 1";
  private static final String SKETCHES_EXACTLY =
      "SELECT d0, COUNT(DISTINCT item), (percentile_disc(0.9) WITHIN GROUP (ORDER BY m1) FILTER (WHERE d1 < 4))::float8 FROM events GROUP BY 1 ORDER BY 1";

  @TempDir Path folder;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("tidecube.seeds", 5));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyRouteGivesWhatPostgresGives(int seed) throws Exception {
    Random random = new Random(seed);
    RandomCube cube = new RandomCube(seed);
    RandomQueries queries = new RandomQueries(random, cube.cube.retention().keepsRaw());
    PostgresOracle oracle = PostgresOracle.shared();
    List<Object[]> events = new ArrayList<>();
    List<RandomQueries.Query> asked = new ArrayList<>();
    Set<Cuboid> read = new HashSet<>();
    try (TestStore store = new TestStore(folder, cube.cube.json())) {
      for (Level level : List.of(Level.LIVE, Level.DAY, Level.WEEK, Level.MONTH)) {
        for (int count : level == Level.LIVE ? List.of(9000, 1, 9000) : List.of(300)) {
          List<Object[]> batch = cube.events(count);
          store.cube.commit(batch);
          events.addAll(batch);
        }
        List<List<Object>> sketches =
            store.query(SKETCHES, null).rows().stream().map(Arrays::asList).toList();
        // Some small segments are left behind, and some merges run short of memory.
        store.compact(
            level,
            cube.plan(),
            segment -> segment.events() > 400 || random.nextInt(3) > 0,
            random.nextBoolean() ? 1 : 1 << 28);

        oracle.load(new CubeTable(cube.cube), events);
        oracle.execute(
            "UPDATE events SET ts = date_trunc('%s', ts, '%s')"
                .formatted(cube.cube.time().grain(), cube.cube.time().zone()));
        assertThat(store.query(SKETCHES, null).rows().stream().map(Arrays::asList).toList())
            .isEqualTo(sketches);
        assertClose(sketches, oracle.query(SKETCHES_EXACTLY, ZoneOffset.UTC).rows());
        for (int i = 0; i < QUERIES_PER_STAGE; i++) {
          RandomQueries.Query query =
              i % 4 == 3 ? asked.get(random.nextInt(asked.size())) : queries.next();
          asked.add(query);
          ZoneId zone =
              random.nextInt(4) > 0
                  ? cube.cube.time().zone()
                  : ZoneId.of(RandomCube.ZONES.get(random.nextInt(RandomCube.ZONES.size())));
          Answer expected = oracle.query(query.oracleSql(), zone);
          // Cached partial results of earlier queries and stages must serve only where they are
          // right.
          QueryResult result =
              store.service.execute(TestStore.request(query.sql(), zone, random.nextBoolean()));
          assertThat(
                  Answer.of(result.columns(), result.rows())
                      .sorted()
                      .differenceFrom(expected.sorted()))
              .as("%s in %s after %s", query.sql(), zone, level)
              .isEmpty();
          assertThat(result.exact()).isTrue();
          QueryResult again =
              store.service.execute(TestStore.request(query.sql() + " ".repeat(i + 1), zone, true));
          assertThat(
                  Answer.of(again.columns(), again.rows())
                      .sorted()
                      .differenceFrom(expected.sorted()))
              .as("%s again", query.sql())
              .isEmpty();
          result.stats().routes().forEach(route -> read.add(route.cuboid()));
        }
      }
    }
    assertThat(read).hasSizeGreaterThan(cube.cube.roots().size() + 3);
  }

  private static void assertClose(List<List<Object>> estimates, List<List<Object>> truth) {
    assertThat(estimates).hasSameSizeAs(truth);
    for (int row = 0; row < truth.size(); row++) {
      assertThat((Long) estimates.get(row).get(1))
          .isCloseTo((Long) truth.get(row).get(1), withinPercentage(3));
      assertThat((Double) estimates.get(row).get(2))
          .isCloseTo((Double) truth.get(row).get(2), withinPercentage(1));
    }
  }
}
