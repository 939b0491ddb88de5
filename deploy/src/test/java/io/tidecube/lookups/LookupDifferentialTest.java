package io.tidecube.lookups;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidecube.column.Field;
import io.tidecube.cube.Lookup;
import io.tidecube.cube.LookupFile;
import io.tidecube.query.pushdown.LookupTable;
import io.tidecube.sql.PostgresOracle;
import io.tidecube.testing.TestServer;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A snowflake fed through Kafka, with reloads and compactions in between, against PostgreSQL. */
class LookupDifferentialTest {
  private static final TestServer server = TestServer.shared();

  /** A # stands for the prefix of one run's tables. */
  private static final List<String> LOOKUPS =
      List.of(
          "{name: '#users', key: id, columns: {id: bigint, city: varchar, plan: varchar, age: integer}}",
          "{name: '#cities', key: name, columns: {name: varchar, region: varchar}}",
          "{name: '#shops', key: [chain, branch], columns: {chain: varchar, branch: bigint, kind: varchar, area: integer}}");

  private static final String CUBE =
      """
      name: '#sales'
      source: {topic: '#sales', filter: amount <> 13}
      time: {column: ts, grain: day}
      columns:
        chain: varchar
        branch: integer
        buyer: integer
        amount: integer
        city: {lookup: '#users.city', by: [buyer]}
        plan: {lookup: '#users.plan', by: [buyer]}
        age: {lookup: '#users.age', by: [buyer]}
        region: {lookup: '#cities.region', by: [city]}
        big: {type: boolean, expression: amount > age}
      dimensions: [chain, branch, plan, region, big]
      measures: [sum(amount), max(amount), sum(age), count_distinct(buyer)]
      """;
  private static final String FLATTEN =
      """
      INSERT INTO #sales SELECT b.*, u.city, u.plan, u.age, c.region, amount > u.age FROM #batch b
      LEFT JOIN #users u ON buyer = u.id LEFT JOIN #cities c ON u.city = c.name WHERE amount <> 13
      """;
  private static final String ON_SHOP = " ON f.chain = s.chain AND s.branch = f.branch ";
  private static final String TOTALS =
      " COUNT(*), SUM(amount), MAX(amount), COUNT(DISTINCT buyer) ";

  private static final List<String> ALWAYS_ANSWERED =
      List.of(
          "SELECT plan, region, big, SUM(age)," + TOTALS + "FROM #sales GROUP BY 1, 2, 3",
          "SELECT kind," + TOTALS + "FROM #sales f JOIN #shops s" + ON_SHOP + "GROUP BY 1",
          "SELECT kind,"
              + TOTALS
              + "FROM #sales f LEFT JOIN #shops s"
              + ON_SHOP
              + "AND area > 3 GROUP BY 1",
          "SELECT kind, SUM(amount * area) FROM #shops s, #sales f WHERE (f.chain, f.branch) = (s.chain, s.branch) GROUP BY 1",
          "SELECT kind," + TOTALS + "FROM #shops s JOIN #sales f ON f.chain = s.chain GROUP BY 1",
          "SELECT s.chain, area, SUM(area), COUNT(plan),"
              + TOTALS
              + "FROM #shops s LEFT JOIN #sales f"
              + ON_SHOP
              + "AND big AND plan = 'p0' GROUP BY ROLLUP (1, 2)",
          "SELECT COUNT(DISTINCT kind),"
              + TOTALS
              + "FROM #sales f RIGHT JOIN #shops s"
              + ON_SHOP
              + "WHERE region IS NULL",
          "SELECT region2, COUNT(*) FROM (SELECT c.region AS region2 FROM #sales f JOIN #shops s"
              + ON_SHOP
              + "JOIN #cities c ON s.kind = c.name) t GROUP BY 1",
          "SELECT kind, n FROM (SELECT chain, branch, COUNT(*) n FROM #sales GROUP BY 1, 2) f LEFT JOIN #shops s"
              + ON_SHOP,
          "SELECT kind, n FROM #shops s JOIN (SELECT chain, branch, COUNT(*) n FROM #sales GROUP BY 1, 2) f"
              + ON_SHOP
              + "WHERE area > 1",
          "SELECT id, region FROM #users u FULL JOIN #cities c ON u.city = c.name",
          "SELECT COUNT(*) FROM #sales WHERE chain IN (SELECT chain FROM #shops WHERE area = 2)");

  private static final String LEFT_USERS = "FROM #sales f LEFT JOIN #users u ON f.buyer = u.id ";
  private static final List<String> ON_LOOKUP_COLUMNS =
      List.of(
          "SELECT u.plan, SUM(u.age)," + TOTALS + LEFT_USERS + "GROUP BY 1",
          "SELECT u.plan," + TOTALS + LEFT_USERS + "AND u.plan <> 'p1' AND f.branch > 0 GROUP BY 1",
          "SELECT u.plan, COUNT(*) FROM #users u, #sales f WHERE u.id = f.buyer GROUP BY 1",
          "SELECT c.region,"
              + TOTALS
              + LEFT_USERS
              + "LEFT JOIN #cities c ON c.name = u.city GROUP BY 1",
          "SELECT u.plan, kind, COUNT(*) "
              + LEFT_USERS
              + "LEFT JOIN #shops s"
              + ON_SHOP
              + "GROUP BY 1, 2");

  private final Map<String, List<Object[]>> tables = new HashMap<>();
  private PostgresOracle oracle;
  private Random random;
  private String prefix;
  private long sent;

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void joinsGiveWhatPostgresGivesOrAskForARefresh(int seed) throws Exception {
    oracle = PostgresOracle.shared();
    random = new Random(seed);
    prefix = "star" + seed + "_";
    LOOKUPS.forEach(file -> server.api().applyLookup(named(file)));
    server.api().apply(named(CUBE));
    oracle.execute(
        named(
            "CREATE TABLE #batch (ts timestamptz, chain text, branch int, buyer int, amount int);"
                + "CREATE TABLE #sales (LIKE #batch, city text, plan text, age int, region text, big boolean)"));
    server.produce(named("#sales"), List.of("{\"ts\":\"2025-03-01\",\"amount\":13}"));
    sent = 1;
    await()
        .untilAsserted(
            () ->
                assertThat(server.status(named("#sales")).toString())
                    .contains("waiting", "first rows"));
    reload(0, users(0, 30));
    reload(1, cities());

    for (int month = 1; month <= 6; month++) {
      List<Object[]> users = new ArrayList<>(tables.get(named("#users")));
      // Until month 3, every buyer is known, and users are only added.
      switch (month) {
        case 1, 2, 4 -> users.addAll(users(30 * month, 30 * month + 30));
        case 5 -> users.set(0, new Object[] {users.get(0)[0], "c0", "new", 1L});
        case 6 -> reload(1, cities());
        default -> Collections.shuffle(users, random);
      }
      reload(0, users);
      reload(2, shops());
      send(month, month < 3 ? 30 * month + 30 : 160);
      checkAll(month);
      server
          .api()
          .post(
              named("cubes/#sales/compact"),
              Map.of("level", random.nextBoolean() ? "day" : "month", "wait", true));
      checkAll(month);
    }
    assertThat(server.status(named("#sales")).at("/unmatched/plan").asLong())
        .isEqualTo(
            oracle
                .query(named("SELECT COUNT(buyer) FROM #sales WHERE plan IS NULL"), ZoneOffset.UTC)
                .rows()
                .get(0)
                .get(0));

    JsonNode refresh =
        server
            .api()
            .post(
                named("cubes/#sales/refresh"),
                Map.of("from", "2025-01-01", "to", "2025-07-01", "source", "kafka", "wait", true));
    assertThat(refresh.path("state").asText()).as("%s", refresh).isEqualTo("succeeded");
    oracle.execute(
        named(
            "TRUNCATE #batch; INSERT INTO #batch SELECT ts, chain, branch, buyer, amount FROM #sales; TRUNCATE #sales;"
                + FLATTEN));
    for (String query :
        Stream.concat(ALWAYS_ANSWERED.stream(), ON_LOOKUP_COLUMNS.stream()).toList()) {
      check(query);
    }
  }

  private void checkAll(int month) throws SQLException {
    for (String query : ALWAYS_ANSWERED) {
      check(query);
    }
    for (String query : ON_LOOKUP_COLUMNS) {
      check(
          query.replace(
              "#sales f", "(SELECT * FROM #sales WHERE ts >= '2025-0" + month + "-01') f"));
      if (month <= 3) {
        check(query);
      } else {
        assertThatThrownBy(() -> check(query))
            .hasMessageContaining(
                named(
                    "refresh #sales --from 2025-"
                        + (month == 4 ? "03-10 --to 2025-03-11" : "01-10")));
      }
    }
  }

  private String named(String text) {
    return text.replace("#", prefix);
  }

  private Object orNull(Object value) {
    return random.nextInt(8) == 0 ? null : value;
  }

  private List<Object[]> users(int from, int to) {
    return LongStream.range(from, to)
        .mapToObj(
            id ->
                new Object[] {
                  id,
                  orNull("c" + random.nextInt(8)),
                  "p" + random.nextInt(3),
                  orNull((long) random.nextInt(60))
                })
        .toList();
  }

  private List<Object[]> cities() {
    return IntStream.range(0, 6)
        .mapToObj(city -> new Object[] {"c" + city, orNull("r" + random.nextInt(3))})
        .toList();
  }

  private List<Object[]> shops() {
    return LongStream.range(0, 20)
        .filter(shop -> random.nextInt(4) > 0)
        .mapToObj(
            shop ->
                new Object[] {
                  "k" + shop / 5,
                  shop % 5,
                  orNull("c" + random.nextInt(8)),
                  orNull((long) random.nextInt(7))
                })
        .toList();
  }

  private void reload(int number, List<Object[]> rows) throws SQLException {
    Lookup lookup = LookupFile.parse(named(LOOKUPS.get(number)));
    StringBuilder csv =
        new StringBuilder(
            lookup.columns().stream().map(Field::name).collect(Collectors.joining(",")));
    for (Object[] row : rows) {
      csv.append(
          Stream.of(row)
              .map(value -> Objects.toString(value, ""))
              .collect(Collectors.joining(",", "\n", "")));
    }
    server
        .api()
        .upload(
            "lookups/" + lookup.name() + "/rows",
            "text/csv",
            out -> out.write(csv.toString().getBytes(UTF_8)));
    oracle.load(new LookupTable(lookup), rows);
    tables.put(lookup.name(), rows);
  }

  private void send(int month, int buyers) throws SQLException {
    List<String> events = new ArrayList<>();
    for (int i = 0; i < 400; i++) {
      events.add(
          "{\"ts\":\"2025-0%s-10T00:00:00Z\",\"chain\":\"k%s\",\"branch\":%s,\"buyer\":%s,\"amount\":%s}"
              .formatted(
                  month,
                  random.nextInt(4),
                  orNull(random.nextInt(4)),
                  orNull(random.nextInt(buyers)),
                  orNull(random.nextInt(40))));
    }
    server.produce(named("#sales"), events);
    oracle.execute(
        named(
            "TRUNCATE #batch; INSERT INTO #batch SELECT * FROM json_populate_recordset(NULL::#batch, '"
                + events
                + "');"
                + FLATTEN));
    sent += events.size();
    server.awaitRecords(named("#sales"), sent);
  }

  private void check(String query) throws SQLException {
    assertThat(
            server
                .api()
                .post("sql", Map.of("sql", named(query)))
                .path("rows")
                .valueStream()
                .map(row -> row.valueStream().map(JsonNode::asText).toList().toString()))
        .as(query)
        .containsExactlyInAnyOrderElementsOf(
            oracle.query(named(query), ZoneOffset.UTC).rows().stream()
                .map(Object::toString)
                .toList());
  }
}
