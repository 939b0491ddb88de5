package io.tidecube.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidecube.column.ColumnType;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.plan.Plan;
import io.tidecube.sql.plan.SqlPlanner;
import io.tidecube.sql.run.Interpreter;
import io.tidecube.sql.run.Scans;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.TableScan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What PostgreSQL cannot vouch for: additions, messages, limits and the planner's contracts. */
class SqlPlannerTest {
  private static final Session SESSION = new Session(ZoneOffset.UTC, Instant.EPOCH);

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          user, upper(user) FROM words WHERE user = 'ann' GROUP BY user; ann|ANN
          "USER", "Words".Time FROM "WORDS"; ann|1
          time_bucket('300.000s', timestamptz '2024-01-01 10:03:17Z'); 2024-01-01 10:00:00+00
          time_bucket('1 week', timestamp '2024-01-07 23:00'); 2024-01-01 00:00:00
          time_bucket('3 months', date '1999-11-30'); 1999-10-01
          time_bucket('1 day', timestamptz '2024-01-01 10:00Z', 'Asia/Tokyo'); 2023-12-31 15:00:00+00
          time_bucket('1 week', date '2024-01-06', date '2023-12-31'); 2023-12-31
          FLOOR(timestamptz '2024-05-06 07:08Z' TO MONTH); 2024-05-01 00:00:00+00
          now(), current_date, localtimestamp, 'yesterday'::date, age(date '2024-01-09'); 2024-03-10 12:34:56+00|2024-03-10|2024-03-10 12:34:56|2024-03-09|2 mons 1 day
          upper('é'), 'É' ILIKE 'é', 1 AS é; É|t|1
          """)
  void answers(String select, String row) {
    assertThat(Samples.firstRow("SELECT " + select)).isEqualTo(row);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT k, lable FROM kinds | UNKNOWN_COLUMN | column "lable" does not exist. Did you mean label? (line 1, column 11)
          SELECT * FROM kind | UNKNOWN_TABLE | table "kind" does not exist. Did you mean kinds? (line 1, column 15)
          SELECT lenght(k) FROM t | UNKNOWN_FUNCTION | function lenght does not exist. Did you mean length? (line 1, column 8)
          SELECT sum(k) FROM t | UNKNOWN_FUNCTION | function sum(text) does not exist (line 1, column 8)
          SELECT 1 FROM t WHERE k = 1 | UNKNOWN_FUNCTION | operator does not exist: text = integer (line 1, column 23)
          SELECT k, ts FROM t GROUP BY k | GROUPING_ERROR | column "ts" must appear in the GROUP BY clause or be used in an aggregate function (line 1, column 11)
          SELECT k FROM t, kinds | INVALID_QUERY | column reference "k" is ambiguous (line 1, column 8)
          SELECT 1 FROM t WHERE ts > 'soon' | INVALID_VALUE | invalid input syntax for type timestamp with time zone: "soon" (line 1, column 23)
          SELECT 1 FROM t WHERE ORDER BY 1 | SYNTAX_ERROR | syntax error at or near "ORDER" (line 1, column 23)
          SELECT 1 FROM | SYNTAX_ERROR | syntax error at end of input (line 1, column 14)
          `` | SYNTAX_ERROR | syntax error at end of input (line 1, column 1)
          DROP TABLE t | READ_ONLY | cannot execute DROP: Tidecube's SQL is read-only. Send events through Kafka, and change cubes with tidecube apply
          SELECT 1; SELECT 2 | NOT_SUPPORTED | send one statement at a time (line 1, column 11)
          SELECT (SELECT max(t.i)) FROM t | NOT_SUPPORTED | a subquery cannot aggregate only outer columns. Move the aggregate to the outer query
          SELECT DISTINCT ON (k) k, generate_series(1, 2) FROM t | NOT_SUPPORTED | DISTINCT ON cannot select a function that returns a set. Move the function to FROM (line 1, column 27)
          SELECT '5'::interval minute | NOT_SUPPORTED | a cast cannot name an interval's unit. Write INTERVAL '5' MINUTE, or multiply INTERVAL '1 minute' (line 1, column 22)
          SELECT to_char(now(), 'HH:MI p.m.') | NOT_SUPPORTED | the pattern P.M. is not supported. Use YYYY, AM or AD, and put plain text in double quotes
          SELECT to_char(5, '9.') | NOT_SUPPORTED | to_char cannot format a number as "9.". Use 9, 0, commas, G, S, MI and FM, and a point or D between digits
          SELECT to_char(0.5, '.9') | NOT_SUPPORTED | to_char cannot format a number as ".9". Use 9, 0, commas, G, S, MI and FM, and a point or D between digits
          SELECT make_time(23, 59, 60) | OUT_OF_RANGE | time out of range
          SELECT '23:59:59.5'::time(0) | OUT_OF_RANGE | time out of range
          SELECT 1 FROM t, LATERAL (SELECT t.k) b RIGHT JOIN kinds ON true | UNKNOWN_TABLE | missing FROM-clause entry for table "t" (line 1, column 34)
          SELECT id FROM t LIMIT (1 + 2) | SYNTAX_ERROR | syntax error at or near "(" (line 1, column 24)
          SELECT 1 / (id - id) FROM t | DIVISION_BY_ZERO | division by zero
          SELECT 2147483647 + id FROM t | OUT_OF_RANGE | integer out of range
          """)
  void explainsMistakes(String sql, ErrorCode code, String message) {
    assertRefused(sql, code);
    assertThatThrownBy(() -> Samples.firstRow(sql)).hasMessage(message);
  }

  @Test
  void countsLinesInPositions() {
    assertThatThrownBy(() -> Samples.firstRow("\uFEFFSELECT 'a\nb', -- c\r\n  nope"))
        .hasMessageEndingWith("(line 3, column 3)");
  }

  private static void assertRefused(String sql, ErrorCode code) {
    assertThatThrownBy(() -> Samples.firstRow(sql))
        .isInstanceOfSatisfying(
            TidecubeException.class,
            failure -> assertThat(failure.code()).as(failure.getMessage()).isEqualTo(code));
  }

  private static String nest(String before, String core, String after, int levels) {
    return before.repeat(levels) + core + after.repeat(levels);
  }

  private static String list(int count, String separator, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(separator));
  }

  static Stream<String> withinTheLimits() {
    return Stream.of(
        "SELECT " + nest("(", "1", ")", 98),
        "SELECT " + nest("abs(", "1", ")", 98),
        "SELECT " + nest("CASE WHEN true THEN ", "1", " END", 98),
        "SELECT " + nest("(SELECT ", "1", ")", 90),
        nest("SELECT * FROM (", "SELECT 1", ") x", 98),
        "SELECT 1" + " * 1".repeat(290),
        "SELECT 1" + " UNION SELECT 1".repeat(290),
        "SELECT 1 FROM " + list(60, ", ", i -> "words w" + i),
        "SELECT count(*) FROM t WHERE id IN (" + list(10_000, ",", i -> "" + (i + 60)) + ")",
        "SELECT count(*) FROM t WHERE " + list(2000, " OR ", i -> "id = " + (i + 60)),
        "SELECT min(x) FROM (VALUES " + list(2000, ",", i -> "(" + (i + 1) + ")") + ") v(x)",
        "SELECT (repeat('a', 5000) !~ '^(a+)+b' AND repeat('a', 5000) NOT LIKE repeat('%a', 50) || 'b')::int");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource
  void withinTheLimits(String sql) {
    assertThat(Samples.firstRow(sql)).isEqualTo("1");
  }

  static Stream<String> beyondTheLimits() {
    return Stream.of(
        "SELECT 1" + " ".repeat(1_000_000),
        "SELECT " + nest("(", "1", ")", 100_000),
        "SELECT 1" + " + 1".repeat(100_000),
        "SELECT 1" + "::int".repeat(100_000),
        "SELECT " + "- ".repeat(100_000) + "1",
        "SELECT " + "NOT ".repeat(100_000) + "true",
        "SELECT true" + " = true".repeat(1000),
        "SELECT true" + " IS NULL".repeat(100_000),
        "SELECT true" + " OR true".repeat(100_000),
        "SELECT 1" + " UNION SELECT 1".repeat(50_000),
        "SELECT 1 FROM t" + ", t".repeat(100_000),
        "SELECT " + nest("(", "true", " BETWEEN false AND true)", 90),
        "SELECT " + nest("nullif(", "1", ", 2)", 90),
        "SELECT " + nest("CASE ", "1", " WHEN 1 THEN 1 WHEN 2 THEN 2 END", 90),
        "WITH a0 AS (SELECT 1), "
            + list(60, ", ", i -> "a%s AS (SELECT 1 FROM a%s x, a%s y)".formatted(i + 1, i, i))
            + " SELECT * FROM a60",
        "WITH a0 AS (SELECT 1), "
            + list(20_000, ", ", i -> "a%s AS (SELECT 1 FROM a%s)".formatted(i + 1, i))
            + " SELECT 1",
        nest("SELECT *, * FROM (", "SELECT 1", ") x", 60),
        "SELECT 1 FROM t GROUP BY CUBE (" + list(40, ",", i -> "id + " + i) + ")",
        "SELECT repeat('ab', 2000000000)",
        "SELECT lpad('', 2000000000)",
        "SELECT strpos(repeat('a', 9000000), repeat('a', 4000000) || 'b')",
        "SELECT 'a' ~ '((a{200}){200}){200}'",
        "SELECT 'a' ~ (repeat('(', 4000) || repeat(')', 4000))");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource
  void beyondTheLimits(String sql) {
    assertRefused(sql, ErrorCode.LIMIT_EXCEEDED);
  }

  @Test
  void limitsTheRowsHeld() {
    Interpreter small = new Interpreter(SESSION, MemoryTable::scan, () -> {}, 1000);
    for (String sql :
        List.of(
            "SELECT count(*) FROM t a, t b",
            "WITH RECURSIVE r(x) AS (SELECT 1 UNION ALL SELECT x FROM r) SELECT * FROM r")) {
      assertThatThrownBy(() -> small.run(Samples.PLANNER.plan(sql).root()))
          .hasMessageContaining("more than 1000 rows");
    }
    assertThat(
            small.run(
                Samples.PLANNER
                    .plan("SELECT 1 FROM t a, t b, t c WHERE a.id = b.id AND c.id = b.id")
                    .root()))
        .hasSize(60);
  }

  @Test
  void stopsWhenCancelled() {
    AtomicInteger checks = new AtomicInteger();
    Runnable check =
        () -> {
          if (checks.incrementAndGet() > 100) {
            throw new TidecubeException(ErrorCode.CANCELLED, "cancelled");
          }
        };
    Plan plan =
        Samples.PLANNER.plan(
            "SELECT coalesce(1, (SELECT 1 FROM generate_series(1, 9999) a, generate_series(1, 9999) b WHERE a + b < 0))");
    assertThatThrownBy(() -> new Interpreter(SESSION, MemoryTable::scan, check).run(plan.root()))
        .hasMessage("cancelled");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          TimSort          | SELECT n FROM generate_series(1, 3000) n ORDER BY n * 7919 % 3001
          Frames           | SELECT rank() OVER (ORDER BY n * 7919 % 3001) FROM generate_series(1, 3000) n
          Listing          | SELECT array_agg(n ORDER BY n * 7919 % 3001) FROM generate_series(1, 3000) n
          Joins.match      | SELECT 1 FROM generate_series(1, 3000) a JOIN generate_series(-3000, 0) b ON a = b
          Membership       | SELECT 0 IN (SELECT generate_series(1, 3000))
          ArrayFunctions   | SELECT generate_series(1, 3000)
          re2j             | SELECT repeat('ab', 3000) ~ '[ab]*c'
          PatternFunctions | SELECT repeat('a', 3000) LIKE '%aab'
          TextFunctions    | SELECT strpos(repeat('a', 3000), 'aaaaaaaaab')
          ScalarFunction   | SELECT md5(repeat('a', 3000))
          """)
  void longWorkCanBeCancelledFromWithin(String place, String sql) {
    Runnable check =
        () -> {
          if (Arrays.toString(new Throwable().getStackTrace()).contains(place)) {
            throw new TidecubeException(ErrorCode.CANCELLED, "cancelled");
          }
        };
    Plan plan = Samples.PLANNER.plan(sql);
    assertThatThrownBy(() -> new Interpreter(SESSION, MemoryTable::scan, check).run(plan.root()))
        .hasMessage("cancelled");
  }

  @Test
  void onePlanServesEverySession() {
    Plan plan =
        Samples.PLANNER.plan(
            "EXPLAIN SELECT timestamp '2024-01-01'::timestamptz, id FROM t WHERE id IN ($2, 9) AND ts > $1 AND k LIKE $4 LIMIT $3");
    assertThat(plan.explain()).isTrue();
    assertThat(plan.tables()).extracting(SqlTable::name).containsExactly("t");
    assertThat(plan.parameterTypes())
        .containsExactly(SqlType.TIMESTAMPTZ, SqlType.INTEGER, SqlType.BIGINT, SqlType.TEXT);
    for (ZoneId zone : Samples.ZONES) {
      Session session = new Session(zone, Instant.EPOCH, List.of("1900-01-01", 2L, "1", "%"));
      assertThat(new Interpreter(session, MemoryTable::scan, () -> {}).run(plan.root()))
          .containsExactly(
              new Object[] {LocalDate.of(2024, 1, 1).atStartOfDay(zone).toInstant(), 2L});
    }
  }

  @Test
  void findsTablesInOtherSchemas() {
    record Catalog(String schema, String name, List<SqlColumn> columns) implements SqlTable {}
    List<SqlColumn> columns = List.of(new SqlColumn("typName", ColumnType.VARCHAR));
    SqlTable types = new Catalog("pg_catalog", "pg_kind", columns);
    SqlTable tables = new Catalog("archive", "tables", columns);
    Plan plan =
        new SqlPlanner(List.of(types, tables))
            .plan("SELECT p.*, x.typname FROM pg_kind p, archive.tables x");
    assertThat(plan.tables()).containsExactly(types, tables);
    assertThat(plan.columns()).extracting(SqlColumn::name).containsExactly("typName", "typname");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "WITH x AS (SELECT k, count(*) FROM t GROUP BY 1) SELECT * FROM x a, x b",
        "SELECT (SELECT count(*) FROM t) FROM kinds",
        "SELECT (SELECT count(*) FROM t WHERE t.k = kinds.k) FROM kinds",
        "SELECT * FROM kinds, LATERAL (SELECT * FROM t WHERE t.k = kinds.k) x"
      })
  void scansOnce(String sql) {
    List<String> scanned = new ArrayList<>();
    Scans counting =
        (node, interpreter) -> {
          if (node instanceof TableScan scan) {
            scanned.add(SqlTable.of(scan).name());
          }
          return MemoryTable.scan(node, interpreter);
        };
    new Interpreter(SESSION, counting, () -> {}).run(Samples.PLANNER.plan(sql).root());
    assertThat(scanned).containsOnlyOnce("t");
  }

  @Test
  void plansFromManyThreads() {
    assertThat(
            IntStream.range(0, 200)
                .parallel()
                .mapToObj(
                    i ->
                        Samples.firstRow(
                            "SELECT count(*) + "
                                + i
                                + " FROM t WHERE id IN (SELECT weight FROM kinds)"))
                .toList())
        .isEqualTo(IntStream.range(4, 204).mapToObj(Integer::toString).toList());
  }

  /** Statements with a token dropped, doubled or replaced are answered or explained. */
  @Test
  void survivesMangledStatements() throws IOException {
    SplittableRandom random = new SplittableRandom(Long.getLong("seed", 1));
    List<String> statements = new ArrayList<>(DifferentialTest.lines("queries.sql"));
    DifferentialTest.lines("expressions.sql")
        .forEach(list -> statements.add("SELECT " + list + " FROM t"));
    DifferentialTest.lines("times.sql")
        .forEach(list -> statements.add("SELECT " + list + " FROM t"));
    List<String> crashes = new ArrayList<>();
    for (int i = 0; i < Integer.getInteger("statements", 1500); i++) {
      String[] tokens =
          statements.get(random.nextInt(statements.size())).split("(?=[ (),])|(?<=[(),])", -1);
      int at = random.nextInt(tokens.length);
      String other = " " + tokens[random.nextInt(tokens.length)] + " ";
      tokens[at] = Samples.pick(random, "", other, other, tokens[at] + other, " NULL ", " * ");
      String sql = String.join("", tokens);
      try {
        Samples.query(sql, ZoneOffset.UTC);
      } catch (TidecubeException explained) {
        assertThat(explained.code().fault()).isEqualTo(ErrorCode.Fault.INVALID);
      } catch (RuntimeException | AssertionError crash) {
        crashes.add("\n" + sql + "\n    " + crash + " at " + crash.getStackTrace()[0]);
      }
    }
    assertThat(crashes).isEmpty();
  }
}
