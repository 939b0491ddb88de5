package io.tidecube.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidecube.cuboid.Cuboid;
import io.tidecube.cuboid.TimeLevel;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.segment.Level;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryServiceTest {
  private static final Instant NOON = Instant.parse("2025-03-01T12:00:00Z");
  private static final String CUBE =
      """
      name: shop
      source: {topic: shop}
      time: {column: ts, grain: minute, zone: Asia/Tokyo}
      columns: {action: varchar, user: varchar, item: varchar, page: varchar, amount: 'decimal(12,2)'}
      dimensions: [action]
      measures:
        - count_distinct(user)
        - top_n(item, sum(amount), 2, 3)
        - top_n(page, count(*), 2, 3, approximate)
      """;

  @TempDir Path folder;
  private TestStore store;

  @BeforeEach
  void open() {
    store = new TestStore(folder, CUBE);
  }

  @AfterEach
  void close() {
    store.close();
  }

  @Test
  void anEmptyCubeAnswers() {
    assertThat(
            store.rows(
                "SELECT COUNT(*), SUM(amount), COUNT(DISTINCT user), MIN(action), MAX(ts) FROM shop"))
        .isEqualTo("[[0, null, 0, null, null]]");
    assertThat(store.rows("SELECT item, SUM(amount) FROM shop GROUP BY 1 ORDER BY 2 DESC LIMIT 1"))
        .isEqualTo("[]");
    assertThat(store.rows("SELECT 1 FROM shop")).isEqualTo("[]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT * FROM shop | user here: it is not a dimension",
        "SELECT COUNT(*) FROM shop WHERE amount > 5 | amount here: it is not a dimension",
        "SELECT MAX(amount) FROM shop | no measure max(amount)",
        "SELECT COUNT(DISTINCT amount) FROM shop | no measure count_distinct(amount)",
        "SELECT APPROX_PERCENTILE(amount, 0.5) FROM shop | no measure percentile(amount)",
        "SELECT SUM(DISTINCT amount) FROM shop | SUM(DISTINCT amount)",
        "SELECT SUM(amount + 1) FROM shop | needs each event's amount",
        "SELECT SUM(amount * amount) FROM shop | needs each event's amount",
        "SELECT SUM(amount / 3) FROM shop | needs each event's amount",
        "SELECT SUM(amount::integer) FROM shop | needs each event's amount",
        "SELECT COUNT(DISTINCT lower(user)) FROM shop | needs each event's user",
        "SELECT item, COUNT(*) FROM shop GROUP BY 1 | serves for sum(amount) alone",
        "SELECT page, COUNT(*) FROM shop WHERE page < '5' GROUP BY 1 | keeps only the leading keys"
      })
  void whatIsNotStoredIsRefusedByName(String sql, String cause) {
    assertThatThrownBy(() -> store.query(sql))
        .isInstanceOfSatisfying(
            TidecubeException.class,
            refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.CANNOT_ANSWER))
        .hasMessageContaining(cause);
  }

  @Test
  void theRehearsalReachesRowsWithEachQuery() {
    assertThat(Rehearsal.run(store.catalog.lookups()))
        .hasSize(5)
        .allSatisfy(result -> assertThat(result.rows()).isNotEmpty());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "item = '' | 1.00",
        "item = 'a' | 4.00",
        "item IN ('a', '?', 'none') | 12.00",
        "item IN ('a', NULL) | 4.00",
        "item NOT IN ('a', '') | 8.00",
        "item = ANY ('{}') | null"
      })
  void listedValuesNeverMatchNull(String condition, String sum) {
    store.cube.commit(List.of(sale("", "1"), sale(null, "2"), sale("a", "4"), sale("?", "8")));

    assertThat(store.rows("SELECT SUM(amount) FROM shop WHERE " + condition))
        .isEqualTo("[[" + sum + "]]");
  }

  @Test
  void arithmeticOnRawEventsKeepsItsScaleAndSurvivesOverflow(@TempDir Path other) {
    String cube =
        "{name: t, time: {column: ts, grain: hour}, columns: {i: integer, b: bigint, d: 'decimal(9,2)'}, keep_raw: forever}";
    try (TestStore raw = new TestStore(other, cube)) {
      Object[] twice = {NOON, 2_000_000_000L, Long.MIN_VALUE, new BigDecimal("0.50")};
      raw.cube.commit(List.of(twice, twice, new Object[] {NOON, 1L, 1L, null}));

      assertThat(raw.rows("SELECT SUM(d * d + i), AVG(i - 1 + d) = 1999999999.5, SUM(b) FROM t"))
          .isEqualTo("[[4000000000.5000, true, -18446744073709551615]]");
      assertThat(raw.rows("SELECT SUM(b * d) FROM t")).isEqualTo("[[-9223372036854775808.00]]");
      assertThat(raw.rows("SELECT SUM(i + i) FROM t WHERE d IS NULL")).isEqualTo("[[2]]");
      assertThatThrownBy(() -> raw.query("SELECT SUM(i + i) FROM t"))
          .hasMessageContaining("integer out of range");
    }
  }

  @Test
  void multiplesOfAColumnComeFromItsSum() {
    store.cube.commit(List.of(sale("a", "10.50"), sale("a", "2.25"), sale("b", null)));
    assertThat(
            store.rows(
                "SELECT round(SUM(amount / 100), 4), SUM(amount::float8 / 4), COUNT(amount * 2), SUM(amount * NULL) FROM shop"))
        .isEqualTo("[[0.1275, 3.1875, 2, null]]");
  }

  @Test
  void countersAnswerWhenTheyProveAndTotalsOtherwise() {
    List<Object[]> rows =
        new ArrayList<>(List.of(sale("best", "900"), sale("second", "800"), sale("free", null)));
    IntStream.range(0, 5000).forEach(item -> rows.add(sale("other" + item, "1")));
    store.cube.commit(rows);
    Cuboid counters =
        new Cuboid(TimeLevel.MONTH, List.of(), List.of(store.cube.cube().topNs().get(0).counter()));
    store.compact(Level.MONTH, List.of(counters));
    store.cube.commit(List.<Object[]>of(sale("second", "101")));

    String top = "SELECT item, SUM(amount) FROM shop GROUP BY 1 ORDER BY 2 DESC %s, 1 LIMIT %d";
    assertThat(store.rows(top.formatted("NULLS LAST", 2)))
        .isEqualTo("[[second, 901.00], [best, 900.00]]");
    assertThat(store.query(top.formatted("NULLS LAST", 2)).stats().rowsScanned()).isEqualTo(2);
    assertThat(store.rows(top.formatted("NULLS LAST", 3))).endsWith("[other0, 1.00]]");
    assertThat(store.rows(top.formatted("", 2))).isEqualTo("[[free, null], [second, 901.00]]");

    store.cube.commit(List.of(sale("best", "-900"), sale("other77", "4")));
    assertThat(store.rows(top.formatted("NULLS LAST", 2)))
        .isEqualTo("[[second, 901.00], [other77, 5.00]]");
  }

  @Test
  void aSmallSegmentThatSpoilsTheProofGivesItsTotalsAlone() {
    List<Cuboid> counters =
        List.of(
            new Cuboid(
                TimeLevel.MONTH, List.of(), List.of(store.cube.cube().topNs().get(0).counter())));
    for (int others : new int[] {60_000, 5000}) {
      List<Object[]> rows = new ArrayList<>();
      rows.add(others > 5000 ? sale("best", "900") : sale("other0", "1"));
      IntStream.range(0, others).forEach(item -> rows.add(sale("other" + item, "1")));
      store.cube.commit(rows);
      store.compact(Level.LIVE, counters, segment -> segment.events() == rows.size(), 1 << 28);
    }
    String top = "SELECT item, SUM(amount) FROM shop GROUP BY 1 ORDER BY 2 DESC LIMIT 1";
    assertThat(store.rows(top)).isEqualTo("[[best, 900.00]]");
    assertThat(store.query(top).stats().rowsScanned()).isBetween(5000L, 5010L);
  }

  @Test
  void anApproximateTopNSaysWhenItIsNotProvenAndGivesBounds() throws IOException {
    String top = "SELECT page, COUNT(*) FROM shop GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 1";
    store.cube.commit(views("aab"));
    assertThat(store.rows("SELECT page, COUNT(*) FROM shop GROUP BY 1 ORDER BY 2"))
        .isEqualTo("[[b, 1], [a, 2]]");
    store.cube.commit(views("aaaaaaaabbccd"));
    assertThat(store.query(top).exact()).isTrue();
    assertThatThrownBy(() -> store.query("SELECT page, COUNT(*) FROM shop GROUP BY 1 ORDER BY 2"))
        .hasMessageContaining("keeps only the leading keys");

    store.cube.commit(views("axxyyzz"));
    assertThat(json(store.query(top)))
        .contains(
            "\"rows\":[[\"a\",10]],\"exact\":false,\"bounds\":[{\"key\":[\"a\"],\"at_least\":10,\"at_most\":11}]");
  }

  @Test
  void intersectionsTakeAlternativesAndAbsentElements() {
    store.cube.commit(
        List.of(
            visit("ann", "view"),
            visit("ann", "buy"),
            visit("bo", "żółw"),
            visit("bo", "buy"),
            visit("cy", "buy"),
            visit(null, "view"),
            visit(null, "buy")));
    assertThat(
            store.rows(
                """
                SELECT INTERSECT_COUNT(user, action, ARRAY['view', 'buy']), INTERSECT_COUNT(user, action, ARRAY['view|żółw', 'buy']),
                  INTERSECT_COUNT(user, action, ARRAY['buy']), INTERSECT_COUNT(user, action, ARRAY['buy', 'absent']),
                  INTERSECT_COUNT(user, action, ARRAY['buy', NULL]), INTERSECT_COUNT(user, ts, ARRAY['2025-03-01 21:00']),
                  APPROX_COUNT_DISTINCT(user)
                FROM shop
                """))
        .isEqualTo("[[1, 2, 3, 0, 0, 3, 3]]");
  }

  @Test
  void aReplyShowsTimesInTheCubesZoneAndWarnsOfAPause() throws IOException {
    store.cube.commit(List.<Object[]>of(sale("a", "1000000000")));
    store.catalog.cubes().pause("shop");
    assertThat(json(store.query("SELECT ts, ts::date, SUM(amount) FROM SHOP GROUP BY 1")))
        .contains(
            "\"rows\":[[\"2025-03-01T21:00:00+09:00\",\"2025-03-01\",1000000000.00]],\"exact\":true",
            "Cube shop is paused");
  }

  @Test
  void aReplyShowsFractionsOfSecondsAndOffsetsOfAnyLength() throws IOException {
    String sql = "SELECT TIMESTAMPTZ '1880-01-02 03:04:05.25+00', TIMESTAMP '0099-01-02 03:04'";

    assertThat(json(store.query(sql, ZoneOffset.UTC)))
        .contains("[\"1880-01-02T03:04:05.25+00:00\",\"0099-01-02T03:04:00\"]");
    assertThat(json(store.query(sql, ZoneId.of("Asia/Tokyo"))))
        .contains("1880-01-02T12:23:04.25+09:18:59");
  }

  @Test
  void aDroppedCubeLeavesNoPlanBehind() {
    store.query("SELECT COUNT(*) FROM shop");
    store.catalog.cubes().drop("shop");
    assertThatThrownBy(() -> store.query("SELECT COUNT(*) FROM shop"))
        .hasMessageContaining("shop")
        .isInstanceOf(TidecubeException.class);
  }

  private static Object[] sale(String item, String amount) {
    return new Object[] {
      NOON, "buy", "ann", item, null, amount == null ? null : new BigDecimal(amount)
    };
  }

  private static Object[] visit(String user, String action) {
    return new Object[] {NOON, action, user, null, null, null};
  }

  private static List<Object[]> views(String pages) {
    return pages
        .chars()
        .mapToObj(page -> new Object[] {NOON, "view", "ann", null, Character.toString(page), null})
        .toList();
  }

  private static String json(QueryResult result) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    QueryJson.write(result, out);
    return out.toString(UTF_8);
  }
}
