package io.tidecube.query;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidecube.cube.Cube;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.cuboid.TimeLevel;
import io.tidecube.segment.Level;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Which rows a query reads. There is one event for each hour of a quarter and each of nine tills.
 */
class RoutingTest {
  @TempDir static Path folder;
  private static TestStore store;

  @BeforeAll
  static void load() {
    store =
        new TestStore(
            folder,
            """
            name: sales
            source: {topic: sales}
            time: {column: ts, grain: hour}
            columns: {shop: integer, till: integer, cents: integer}
            dimensions: [shop, till]
            measures: [sum(cents)]
            """);
    List<Object[]> rows = new ArrayList<>();
    for (long event = 0; event < 90 * 24 * 9; event++) {
      rows.add(
          new Object[] {
            Instant.parse("2025-01-01T00:00:00Z").plus(Duration.ofHours(event / 9)),
            event % 3,
            event / 3 % 3,
            1L
          });
    }
    store.cube.commit(rows);
    Cube cube = store.cube.cube();
    store.compact(
        Level.MONTH,
        Stream.of(TimeLevel.HOUR, TimeLevel.DAY, TimeLevel.MONTH)
            .map(level -> new Cuboid(level, cube.dimensions().subList(0, 1), cube.measures()))
            .toList());
  }

  @AfterAll
  static void close() {
    store.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "SELECT SUM(cents) FROM sales | {month=9}",
        "SELECT date_trunc('quarter', ts), COUNT(*) FROM sales GROUP BY 1 | {month=9}",
        "SELECT date_trunc('week', ts), COUNT(*) FROM sales GROUP BY 1 | {day=270}",
        "SELECT floor(extract(epoch FROM ts) / 86400) * 86400, COUNT(*) FROM sales GROUP BY 1 | {day=270}",
        "SELECT time_bucket('1 day', ts), COUNT(*) FROM sales GROUP BY 1 | {day=270}",
        "SELECT COUNT(*) FROM sales WHERE ts BETWEEN '2025-02-01' AND '2025-02-28 23:59:59' | {month=3}",
        "SELECT COUNT(*) FROM sales WHERE ts >= '2025-01-30 21:00' AND ts < '2025-03-03 02:00' | {hour=15, day=9, month=3}",
        "SELECT (ts AT TIME ZONE 'Asia/Tokyo')::date, COUNT(*) FROM sales WHERE ts < '2025-01-03' GROUP BY 1 | {hour=144}",
        "SELECT COUNT(*) FROM sales WHERE ts < '2024-01-01' | {}"
      })
  void eachPieceOfTimeReadsItsCoarsestCuboid(String sql, String rowsByLevel) {
    Map<TimeLevel, Long> rows = new TreeMap<>();
    store
        .query(sql)
        .stats()
        .routes()
        .forEach(route -> rows.merge(route.cuboid().level(), route.rows(), Long::sum));
    assertThat(rows.toString()).isEqualTo(rowsByLevel);
  }

  @Test
  void explainShowsEachSubquerysRouteAndItsReason() {
    assertThat(
            store.rows(
                "EXPLAIN SELECT till, COUNT(*) / (SELECT COUNT(*) FROM sales) FROM sales GROUP BY 1"))
        .contains(
            "Read 19440 rows of sales from the cuboid hour by [shop, till]",
            "{month=3}",
            "lacks till",
            "Read 9 rows of sales from the cuboid month by [shop]");
  }

  @Test
  void theHistoryLearnsWhatAQueryWouldHaveLiked() {
    String sql = "SELECT till, SUM(cents) FROM sales WHERE ts >= '2025-01-01 01:00' GROUP BY 1";
    store.query(sql);
    assertThat(store.catalog.history().entries(store.cube.snapshot().uuid()))
        .filteredOn(entry -> entry.sampleSql().equals(sql))
        .extracting(entry -> entry.need().toString())
        .containsExactlyInAnyOrder(
            "month by [till] with [sum(cents)]", "day by [till] with [sum(cents)]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "WHERE ts >= '2025-02-01 10:30' | UTC | true",
        "WHERE ts >= '2025-02-01 10:00' AND ts <= '2025-02-02 10:00' | UTC | true",
        "WHERE ts >= '2025-02-01 10:00' AND ts <= '2025-02-01 23:59:59' | UTC | false",
        "WHERE ts = '2025-02-01 10:00' | UTC | false",
        "GROUP BY date_trunc('minute', ts) | UTC | true",
        "GROUP BY time_bucket('90 minutes', ts) | UTC | true",
        "GROUP BY ts::date | Asia/Kolkata | true",
        "GROUP BY ts::date | Asia/Tokyo | false",
        "GROUP BY ts, ts::text, extract(epoch FROM ts), date_trunc('hour', ts) | UTC | false"
      })
  void whatCutsThroughTheGrainGetsAWarning(String clause, String zone, boolean warned) {
    assertThat(store.query("SELECT COUNT(*) FROM sales " + clause, ZoneId.of(zone)).warnings())
        .hasSize(warned ? 1 : 0)
        .allMatch(warning -> warning.contains("cuts through the hour"));
  }
}
