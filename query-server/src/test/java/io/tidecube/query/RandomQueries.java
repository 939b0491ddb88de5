package io.tidecube.query;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;

/** Seeded queries that a {@link RandomCube} must answer. */
final class RandomQueries {
  /** A query, and the same in SQL that PostgreSQL knows. */
  record Query(String sql, String oracleSql) {}

  private static final List<String> KEYS =
      List.of(
          "d0",
          "d1",
          "d2",
          "d3",
          "substring(d0, 1, 1)",
          "d1 % 2",
          "d0 || d1",
          "COALESCE(d0, 'none')",
          "d2 IS NULL OR d1 > 1",
          "date_trunc('month', ts)",
          "date_trunc('week', ts)",
          "date_trunc('day', ts)",
          "date_trunc('hour', ts)",
          "date_trunc('year', ts)",
          "CAST(ts AS date)",
          "extract(dow FROM ts)",
          "extract(hour FROM ts)",
          "extract(month FROM ts)",
          "to_char(ts, 'YYYY-MM')",
          "floor(extract(epoch FROM ts) / 86400) * 86400",
          "(ts AT TIME ZONE 'Asia/Tokyo')::date",
          "CASE WHEN ts < {t} THEN d0 END");
  private static final List<String> CONDITIONS =
      List.of(
          "d0 = 'a'",
          "d0 IN ('', 'B', 'żółw')",
          "d0 NOT LIKE 'n%'",
          "d1 > 0",
          "d1 <> 2",
          "d2 IS NOT NULL",
          "d3 IS NULL",
          "(d0 > 'B' OR d1 < 0)",
          "(d1 <> 0 AND d0 IS NOT NULL)",
          "ts >= {t}",
          "ts < {t}",
          "ts <= {t}",
          "ts > {t}",
          "ts BETWEEN {t} AND {t}",
          "(ts < {t} OR d1 = 1)",
          "ts::date = {t}::date",
          "extract(isodow FROM ts) < 6",
          "NOT (ts >= {t})",
          "d0 = 'absent'",
          "ts > (SELECT MAX(ts) FROM events) - interval '12 days'",
          "d1 IN (SELECT d1 FROM events WHERE d0 = 'B' AND ts < {t})");
  private static final List<String> AGGREGATES =
      List.of(
          "COUNT(*)",
          "SUM(m0)",
          "AVG(m0)",
          "COUNT(m0)",
          "SUM(m1)",
          "MIN(m0)",
          "MAX(m1)",
          "COUNT(u)",
          "COUNT(DISTINCT u)",
          "COUNT(DISTINCT d2)",
          "SUM(d1)",
          "AVG(d1)",
          "MAX(d0)",
          "MIN(ts)",
          "MAX(ts)",
          "COUNT(DISTINCT ts::date)",
          "SUM(DISTINCT d1)",
          "stddev(d1)",
          "SUM(1)",
          "SUM(CASE WHEN {c} THEN m0 ELSE 0 END)",
          "AVG(CASE WHEN {c} THEN m0 WHEN {c} THEN d1 END)",
          "COUNT(CASE WHEN {c} THEN 1 END)",
          "COUNT(DISTINCT CASE WHEN {c} THEN u END)",
          "MAX(CASE WHEN {c} THEN m1 ELSE -1 END)",
          "SUM(m0 * 1.5)",
          "SUM(-(m1 * 1.0) * d1)",
          "AVG(COALESCE(m0, 1))",
          "SUM(CASE WHEN d1 <> 0 THEN 60 / d1 END)",
          "percentile_disc(0.5) WITHIN GROUP (ORDER BY d1)");
  private static final List<String> SHAPES =
      List.of(
          "SELECT k, n, rank() OVER (ORDER BY n DESC) FROM (SELECT {k} AS k, COUNT(DISTINCT u) AS n FROM events WHERE {c} GROUP BY 1) t",
          "SELECT d0, d1, GROUPING(d0, d1), {a}, {a} FROM events WHERE {c} GROUP BY CUBE (d0, d1)",
          "SELECT d0, {a} FROM events WHERE {c} GROUP BY ROLLUP (d0) HAVING COUNT(*) > 40",
          "SELECT d0 FROM events WHERE {c} EXCEPT SELECT d0 FROM events WHERE {c} AND d1 = 5",
          "SELECT d0, d1, ts FROM events WHERE {c} ORDER BY 3 DESC, 1, 2 LIMIT 7 OFFSET 2",
          "SELECT d0, d1 FROM events WHERE {c} AND d1 = 5",
          "SELECT DISTINCT {k}, {k} FROM events WHERE {c}",
          "WITH top AS (SELECT d0 AS name, COUNT(*) AS n FROM events GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 3) SELECT n, {a}, COUNT(DISTINCT u) FROM events JOIN top ON d0 = name WHERE {c} GROUP BY 1",
          "SELECT label, {a}, SUM(m0 * rate) FROM events LEFT JOIN (VALUES (1, 'one', 1.5), (1, 'also', 2), (2, 'two', NULL)) v(id, label, rate) ON d1 = id AND {c} GROUP BY 1",
          "SELECT id, {a} FROM (VALUES (0), (2)) v(id), events WHERE d1 >= id AND {c} GROUP BY 1",
          "SELECT name, (SELECT {a} FROM events WHERE d0 = name) FROM (SELECT DISTINCT d0 AS name FROM events WHERE d0 < 'b') names",
          "SELECT item, SUM(m0) FROM events WHERE {c} GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 3",
          "SELECT item, SUM(m0) FROM events WHERE d0 <> 'B' GROUP BY 1 ORDER BY 2 DESC NULLS LAST, 1 LIMIT 2",
          "SELECT d0, SUM(m0), item FROM events WHERE ts < {t} GROUP BY 1, 3 ORDER BY 2 DESC NULLS LAST, 1, 3 LIMIT 4 OFFSET 1",
          "SELECT item, SUM(m0) FROM events WHERE {c} GROUP BY 1 ORDER BY 2, 1 LIMIT 30",
          "SELECT item, d1, COUNT(*) FROM events WHERE ts >= {t} GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT 5",
          "SELECT {k}, SUM(m0), COUNT(*), COUNT(DISTINCT item) FROM events WHERE item IS NOT NULL AND {c} GROUP BY 1");

  private static final List<String> RAW_SHAPES =
      List.of(
          "SELECT {k}, {a}, MAX(m0), SUM(m0 * 1.0 * m1) FROM events WHERE m1 > 0 AND {c} GROUP BY 1",
          "SELECT item, COUNT(DISTINCT u), AVG(m1) FROM events WHERE {c} GROUP BY 1",
          "SELECT * FROM events WHERE m1 < 0 AND d1 = 5 AND {c}",
          "SELECT m0, m1, ts FROM events WHERE {c} ORDER BY 1 DESC, 2, 3 LIMIT 9",
          "SELECT d0, SUM(1.5 * m0 * d1 + 1), SUM(d1 - 2 * d1) FROM events WHERE u IS NOT NULL GROUP BY 1",
          "SELECT item, m0 FROM events WHERE {c} ORDER BY 1 NULLS FIRST, 2 LIMIT 5 OFFSET 1",
          "SELECT d1, SUM(m0), COUNT(m0), MIN(m1), MAX(m0) FROM events WHERE u IS NOT NULL GROUP BY 1",
          "SELECT u, SUM(m0) FROM events WHERE {c} GROUP BY 1 ORDER BY 2 DESC NULLS LAST, 1 LIMIT 3",
          "SELECT d0, n, low FROM (SELECT d0, COUNT(DISTINCT u) AS n FROM events GROUP BY 1) a JOIN (SELECT d0, MIN(m1) AS low FROM events WHERE {c} GROUP BY 1) b USING (d0)");

  private final Random random;
  private final boolean raw;

  RandomQueries(Random random, boolean raw) {
    this.random = random;
    this.raw = raw;
  }

  Query next() {
    int kind = random.nextInt(10);
    if (kind == 0) {
      return intersection();
    }
    String sql = fill(kind < 4 ? pick(SHAPES) : raw && kind < 6 ? pick(RAW_SHAPES) : aggregate());
    return new Query(sql, sql);
  }

  private String aggregate() {
    int keys = random.nextInt(3);
    List<String> columns = new ArrayList<>(Collections.nCopies(keys, "{k}"));
    columns.addAll(Collections.nCopies(1 + random.nextInt(3), "{a}"));
    return "SELECT "
        + String.join(", ", columns)
        + " FROM events"
        + pick(List.of("", " WHERE {c}", " WHERE {c} AND {c}"))
        + List.of("", " GROUP BY 1", " GROUP BY 1, 2").get(keys);
  }

  private Query intersection() {
    String where = fill("{c}");
    boolean byDay = random.nextBoolean();
    String expression = byDay ? "ts::date" : "d0";
    List<String> elements =
        byDay ? List.of("DATE '2024-03-31'", "DATE '2024-04-01'") : List.of("'a'", "''");
    return new Query(
        "SELECT d1, INTERSECT_COUNT(u, %s, ARRAY[%s]) AS n FROM events WHERE %s GROUP BY 1"
            .formatted(expression, String.join(", ", elements), where),
        "SELECT d1, COUNT(u) FILTER (WHERE a AND b) AS n FROM (SELECT d1, u, bool_or(%s = %s) AS a, bool_or(%s = %s) AS b FROM events WHERE %s GROUP BY 1, 2) t GROUP BY 1"
            .formatted(expression, elements.get(0), expression, elements.get(1), where));
  }

  private String fill(String template) {
    return java.util.regex.Pattern.compile("\\{(\\w)}")
        .matcher(template)
        .replaceAll(hole -> Matcher.quoteReplacement(fill(choose(hole.group(1)))));
  }

  private String choose(String hole) {
    return switch (hole) {
      case "k" -> pick(KEYS);
      case "c" -> pick(CONDITIONS);
      case "a" -> pick(AGGREGATES) + (random.nextInt(5) == 0 ? " FILTER (WHERE {c})" : "");
      default -> {
        LocalDateTime time = LocalDateTime.ofInstant(RandomCube.time(random), ZoneOffset.UTC);
        yield "TIMESTAMP '"
            + pick(
                List.of(
                    time,
                    time.truncatedTo(ChronoUnit.HOURS),
                    time.truncatedTo(ChronoUnit.DAYS),
                    time.truncatedTo(ChronoUnit.DAYS).withDayOfMonth(1)))
            + "'";
      }
    };
  }

  private <T> T pick(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }
}
