package io.tidecube.query;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.tidecube.column.Field;
import io.tidecube.query.pushdown.CubeTable;
import io.tidecube.sql.Answer;
import io.tidecube.sql.PostgresOracle;
import io.tidecube.testing.RandomValues;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The short cuts of a scan, on the inputs that could mislead them, against PostgreSQL. */
class ScanDifferentialTest {
  private static final String CUBE =
      """
      name: scanned
      source: {topic: scanned}
      time: {column: ts, grain: minute}
      columns: {tag: varchar, flag: boolean, unset: boolean, n: integer, who: varchar, big: bigint, wide: 'decimal(38,6)', x: double}
      dimensions: [tag, flag, unset, n]
      measures: [sum(big), sum(wide), sum(x), count_distinct(who)]
      keep_raw: forever
      """;

  private static final String SPANS =
      "(SELECT i, CASE WHEN i % 9 > 0 THEN i * 7 - 200 END AS low, CASE WHEN i % 11 > 0 THEN i * 7 - 203 + i % 5 * 4 END AS high FROM generate_series(0, 60) g(i)) s";

  @TempDir static Path folder;
  private static TestStore store;

  /** Has too little memory to remember the results of an expression of many inputs. */
  private static QueryService forgetful;

  @BeforeAll
  static void load() throws Exception {
    store = new TestStore(folder, CUBE);
    QueryLimits usual = QueryLimits.forThisMachine();
    forgetful =
        new QueryService(
            store.catalog,
            new SimpleMeterRegistry(),
            new QueryLimits(usual.time(), 12 << 20, usual.rows(), 0, usual.slow(), 2));
    Random random = new Random(1);
    int[] distinct = {12, 2, 1, 300, 60_000, 10, 10, 50};
    List<Object[]> all = new ArrayList<>();
    for (int day = 0; day < 4; day++) {
      List<Object[]> events = new ArrayList<>();
      for (int event = 0; event < 12_000; event++) {
        Object[] row = new Object[distinct.length + 1];
        row[0] =
            Instant.parse("2024-05-30T13:00:00Z")
                .plusSeconds((day * 1440L + random.nextInt(1440)) * 60);
        for (int column = 0; column < distinct.length; column++) {
          Field field = store.cube.cube().columns().get(column);
          row[column + 1] =
              RandomValues.next(
                  random, field.type(), distinct[column], field.name().equals("unset") ? 1 : 0.05);
        }
        events.add(row);
      }
      store.cube.commit(events);
      all.addAll(events);
    }
    PostgresOracle.shared().load(new CubeTable(store.cube.cube()), all);
  }

  @AfterAll
  static void close() {
    forgetful.close();
    store.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        // Booleans, and a column of nothing but NULL.
        "SELECT flag, unset, COUNT(*), COUNT(DISTINCT who) FROM scanned WHERE NOT flag OR n > 9 GROUP BY 1, 2",
        "SELECT COUNT(*), COUNT(unset), COUNT(*) FILTER (WHERE unset), bool_and(flag) FROM scanned WHERE unset IS NULL",
        // An expression must not be evaluated for a value that was filtered out.
        "SELECT 600 / n, COUNT(*) FROM scanned WHERE n <> 0 GROUP BY 1",
        "SELECT 600 / n, length(tag) / n, COUNT(*) FROM scanned WHERE n <> 0 AND tag = 'a' AND flag GROUP BY 1, 2",
        // NULL is held as an empty text.
        "SELECT tag, COUNT(*), COUNT(*) FILTER (WHERE tag = ''), COUNT(*) FILTER (WHERE tag = 'żółw'), COUNT(*) FILTER (WHERE n = 0) FROM scanned GROUP BY 1",
        "SELECT who, COUNT(*) FROM scanned WHERE who IS NULL OR who < 'v2' OR who > 'v9' GROUP BY 1",
        "SELECT who, COUNT(*) FROM scanned GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 12",
        // More inputs than are remembered.
        "SELECT right(who, 1), n % 2, COUNT(*) FILTER (WHERE who LIKE '%7_'), COUNT(*) FILTER (WHERE who || n LIKE '%11%') FROM scanned GROUP BY 1, 2",
        // Times that are treated alike, in a first day that starts at 13:00.
        "SELECT ts::date, extract(hour FROM ts) > 11, ts >= '2024-05-30 13:00', SUM(big) FROM scanned GROUP BY 1, 2, 3",
        "SELECT date_trunc('month', ts), flag, COUNT(*) FROM scanned WHERE ts >= '2024-05-31 07:20' GROUP BY 1, 2",
        // Leaders: sums beyond a long, sums that round alike, ties, NULL, and the order of text.
        "SELECT n, SUM(big) FROM scanned GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 5",
        "SELECT n, tag, SUM(wide) FROM scanned GROUP BY 1, 2 ORDER BY 3 DESC NULLS LAST, 1, 2 LIMIT 5",
        "SELECT n, tag, flag, SUM(x) FROM scanned GROUP BY 1, 2, 3 ORDER BY 4 NULLS FIRST, 1, 2, 3 LIMIT 40",
        "SELECT n, tag, SUM(big) FROM scanned WHERE big BETWEEN -9000000 AND 9000000 GROUP BY 1, 2 ORDER BY 3, 1, 2 LIMIT 7",
        "SELECT big, who FROM scanned ORDER BY 1 DESC NULLS LAST, 2 LIMIT 5",
        "SELECT big, who FROM scanned ORDER BY 1 NULLS FIRST, 2 DESC LIMIT 5",
        "SELECT who, n FROM scanned ORDER BY 1 DESC NULLS LAST, 2 LIMIT 9",
        "SELECT tag, who FROM scanned WHERE n = 5 ORDER BY 1 DESC NULLS LAST, 2 LIMIT 30",
        // Joins that match no row, one or several, one after another.
        "SELECT label, COUNT(*) FROM scanned JOIN (VALUES (1, 'one'), (2, 'two'), (NULL, 'none')) v(id, label) ON n = id WHERE label <> 'two' GROUP BY 1",
        "SELECT label, mark, COUNT(*), COUNT(DISTINCT who) FROM scanned LEFT JOIN (VALUES (1, 'one'), (1, 'uno'), (2, 'two')) v(id, label) ON n = id JOIN (VALUES (true, 'x'), (true, 'y'), (false, 'z')) w(f, mark) ON flag = f WHERE mark || tag <> 'xa' GROUP BY 1, 2",
        "SELECT COUNT(*), SUM(big) FROM scanned JOIN (VALUES (1000)) v(id) ON n = id JOIN (VALUES (true)) w(f) ON flag = f",
        // Ranges that overlap, are empty or lack a bound, and a bound that fails where it is
        // guarded.
        "SELECT i, COUNT(*) FROM scanned JOIN " + SPANS + " ON n BETWEEN low AND high GROUP BY 1",
        "SELECT i, COUNT(*) FROM scanned LEFT JOIN "
            + SPANS
            + " ON high > n AND low < n AND flag GROUP BY 1",
        "SELECT i, COUNT(*) FROM scanned JOIN "
            + SPANS
            + " ON low <= n / 2 AND n / 3 <= high GROUP BY 1",
        "SELECT i, COUNT(*) FROM scanned JOIN "
            + SPANS
            + " ON i > 0 AND n >= 100 / i AND n < high GROUP BY 1",
        "SELECT i, COUNT(*) FROM scanned LEFT JOIN "
            + SPANS
            + " ON flag = (i % 2 = 0) AND n BETWEEN low AND high GROUP BY 1",
        "SELECT i, COUNT(*) FROM scanned LEFT JOIN "
            + SPANS
            + " ON n <> 0 AND 200 / n BETWEEN low AND high GROUP BY 1",
        "SELECT since, COUNT(*) FROM scanned JOIN (VALUES (NULL, NULL), (DATE '2024-05-01', DATE '2024-05-30'), (DATE '2024-05-31', DATE '2024-06-01'), (DATE '2024-06-01', DATE '2025-01-01')) p(since, till) ON ts::date BETWEEN since AND till GROUP BY 1",
        "SELECT low, COUNT(*) FROM scanned JOIN (VALUES ('', 'B'), ('null', '\uD83D\uDC22'), ('a', 'ż'), ('ż', '\uFFEE')) p(low, high) ON tag >= low AND tag < high GROUP BY 1"
      })
  void givesWhatPostgresGives(String sql) throws Exception {
    Answer expected = PostgresOracle.shared().query(sql, ZoneOffset.UTC).sorted();

    for (QueryService service : List.of(store.service, forgetful)) {
      QueryResult result = service.execute(TestStore.request(sql, ZoneOffset.UTC, false));

      assertThat(Answer.of(result.columns(), result.rows()).sorted().differenceFrom(expected))
          .isEmpty();
    }
  }
}
