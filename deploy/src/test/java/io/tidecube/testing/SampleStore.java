package io.tidecube.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.tidecube.access.Access;
import io.tidecube.access.Identity;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.Rejects;
import io.tidecube.client.ApiClient;
import io.tidecube.client.Credentials;
import io.tidecube.query.QueryRequest;
import io.tidecube.query.QueryService;
import io.tidecube.segment.Part;
import io.tidecube.server.Server;
import io.tidecube.server.ServerOptions;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * A small store with one of everything that the format has, written by a real server: segments of
 * each level, cuboids, each type and measure, raw events, a layout, dictionaries, a lookup,
 * rejects, a ledger, jobs and users.
 */
public final class SampleStore {
  public static final String CUBE = "everything";
  public static final String PASSWORD = "a sample password";

  /** These have one right answer, which DuckDB gives too. */
  private static final List<String> EXACT =
      List.of(
          "SELECT COUNT(*), COUNT(i), SUM(i), SUM(big), SUM(real_value), SUM(price), SUM(wide), COUNT(DISTINCT buyer), COUNT(DISTINCT big) FROM everything",
          "SELECT MIN(i), MAX(big), MIN(real_value), MAX(price), MIN(wide), MAX(buyer), MIN(due), MAX(seen) FROM everything",
          "SELECT city, paid, COUNT(*), SUM(price), COUNT(DISTINCT buyer) FROM everything GROUP BY 1, 2 ORDER BY 1, 2",
          "SELECT EXTRACT(YEAR FROM ts), EXTRACT(MONTH FROM ts), region, COUNT(*), SUM(wide) FROM everything GROUP BY 1, 2, 3 ORDER BY 1, 2, 3",
          "SELECT ts, COUNT(DISTINCT buyer), SUM(big) FROM everything WHERE ts >= '2021-03-10' GROUP BY 1 ORDER BY 1",
          "SELECT item, SUM(price) FROM everything GROUP BY 1 ORDER BY 2 DESC NULLS LAST, 1 LIMIT 5",
          "SELECT buyer, i, big, real_value, price, wide, due, seen FROM everything WHERE i = 7 AND item = 'item 1' ORDER BY 1, 3, 4, 5, 6, 7, 8 LIMIT 20",
          "SELECT channel, COUNT(*), SUM(i) FROM everything GROUP BY 1 ORDER BY 1",
          "SELECT c.region, c.founded, COUNT(*) FROM everything e JOIN cities c ON e.city = c.name GROUP BY 1, 2 ORDER BY 1, 2");

  /** These read sketches and counters, and compaction must not change them. */
  private static final List<String> SKETCHED =
      List.of(
          "SELECT APPROX_COUNT_DISTINCT(buyer), APPROX_PERCENTILE(price, 0.5), APPROX_PERCENTILE(price, 0.99) FROM everything",
          "SELECT city, APPROX_COUNT_DISTINCT(buyer), APPROX_PERCENTILE(price, 0.25) FROM everything GROUP BY 1 ORDER BY 1",
          "SELECT i, COUNT(*) FROM everything GROUP BY 1 ORDER BY 2 DESC LIMIT 1");

  public static final List<String> QUERIES =
      Stream.concat(EXACT.stream(), SKETCHED.stream()).toList();

  private static final String DEFINITION =
      """
      name: everything
      source: {topic: everything}
      time: {column: ts, grain: hour}
      columns:
        city: varchar
        paid: boolean
        buyer: varchar
        item: varchar
        i: integer
        big: bigint
        real_value: double
        price: decimal(12,2)
        wide: decimal(30,4)
        due: date
        seen: timestamp
        dear: {type: boolean, expression: price > 50}
        region: {lookup: cities.region, by: [city]}
        %s
      dimensions: [city, paid, region%s]
      measures:
        - sum(i)
        - sum(big)
        - sum(real_value)
        - sum(price)
        - sum(wide)
        - min(i)
        - max(big)
        - min(real_value)
        - max(price)
        - min(wide)
        - max(buyer)
        - min(due)
        - max(seen)
        - count(dear)
        - count_distinct(buyer)
        - count_distinct(big)
        - approx_count_distinct(buyer, 8)
        - percentile(price)
        - top_n(item, sum(price), 5)
        - top_n(i, count(*), 3, approximate)
        - top_n(due, sum(i), 3, approximate)
      keep_raw: forever
      compaction: {volatile_range: 36000d, merge_count: 100}
      """;

  private static final String HEADER =
      "ts,city,paid,buyer,item,i,big,real_value,price,wide,due,seen,channel";
  private static final String CITIES =
      "name,region,founded\nOslo,north,1040\nZürich,middle,\nLima,south,1535\n";
  private static final List<String> SENT = new ArrayList<>();

  private static Path folder;
  private static String token;

  private SampleStore() {}

  /** A data folder that no server uses, and that must not be changed. */
  public static synchronized Path folder() {
    if (folder == null) {
      Path data = Path.of("target", "sample-store");
      FileUtils.deleteQuietly(data.toFile());
      try (Server server = serve(data)) {
        fill(new TestServer(server.url()));
      }
      folder = data;
    }
    return folder;
  }

  /** A server of its own on a folder, which reads from the shared broker. */
  public static Server serve(Path data) {
    return Server.start(new ServerOptions(data, 0, 0, 0, TestServer.shared().kafka()));
  }

  /** The token of the operator ann. */
  public static String token() {
    folder();
    return token;
  }

  public static Path copyTo(Path data) throws IOException {
    FileUtils.copyDirectory(folder().toFile(), data.toFile());
    return data;
  }

  private static void fill(TestServer server) {
    ApiClient api = server.api();
    api.applyLookup(
        "{name: cities, key: [name], columns: {name: varchar, region: varchar, founded: integer}}");
    api.upload("lookups/cities/rows", "text/csv", out -> out.write(CITIES.getBytes(UTF_8)));
    api.apply(DEFINITION.formatted("", ""));
    List<String> history = events("2020-06-01", 48, 4400, "");
    backfill(api, history);
    SENT.addAll(history);
    compact(api, "year", "2020-01-01", "2021-01-01");
    api.post(
        "sql",
        Map.of("sql", "SELECT city, SUM(price), COUNT(DISTINCT buyer) FROM everything GROUP BY 1"));
    stream(server, events("2021-01-20", 30, 40, ""));
    api.post(
        "cubes/everything/refresh",
        Map.of(
            "from",
            "2021-01-20",
            "to",
            "2021-01-21",
            "where",
            "city IS DISTINCT FROM 'Lima'",
            "wait",
            true));
    SENT.removeIf(row -> row.startsWith("2021-01-20") && row.contains(",Lima,"));
    compact(api, "month", "2021-01-01", "2021-02-01");
    api.apply(DEFINITION.formatted("channel: {type: varchar, before: shop}", ", channel"));
    stream(server, events("2021-03-01", 60, 40, "web"));
    compact(api, "week", "2021-03-01", "2021-03-08");
    stream(server, events("2021-03-10", 5, 20, "web"));
    compact(api, "day", "2021-03-10", "2021-03-11");
    stream(server, events("2021-03-11", 3, 10, "phone"));
    long records = server.status(CUBE).path("accepted").asLong();
    server.produce(CUBE, List.of("{\"cut off", "{\"ts\": \"2021-03-11\", \"i\": \"many\"}"));
    server.awaitRecords(CUBE, records + 2);
    api.post("cubes/everything/optimize", Map.of("wait", true));

    api.post("users", Map.of("name", "ann", "password", PASSWORD, "role", "operator"));
    api = operator(server.url());
    api.post("users", Map.of("name", "bo", "password", PASSWORD));
    api.post("users/bo/grants", Map.of("cube", CUBE));
    api.post("users/bo/grants", Map.of("cube", "cities"));
    token = api.post("users/ann/tokens", Map.of()).path("token").asText();
  }

  public static ApiClient operator(String url) {
    return new ApiClient(
        url, Credentials.from(Map.of("TIDECUBE_USER", "ann", "TIDECUBE_PASSWORD", PASSWORD)));
  }

  /** CSV rows that repeat in short cycles, so that they take little room. */
  public static List<String> events(String day, int hours, int count, String channel) {
    Instant start = Instant.parse(day + "T00:00:00Z");
    List<String> rows = new ArrayList<>();
    for (int n = 0; n < count; n++) {
      boolean sparse = n % 13 == 12;
      rows.add(
          String.join(
              ",",
              start.plus(n * hours / count, ChronoUnit.HOURS).toString(),
              List.of("Oslo", "Zürich", "Lima", "Atlantis", "").get(n % 5),
              sparse ? "" : String.valueOf(n % 2 == 0),
              sparse ? "" : "buyer " + n % 1500,
              "item " + n % 9,
              sparse ? "" : String.valueOf(n % 3 == 0 ? -1 : n % 11),
              sparse ? "" : String.valueOf(n % 4 == 0 ? Long.MIN_VALUE : Long.MAX_VALUE - n % 7),
              sparse ? "" : String.valueOf((n % 17 - 8) / 4.0),
              sparse ? "" : (n % 23 * 5 - 10) + ".25",
              sparse ? "" : (n % 3 - 1) + "2345678901234567890123.4567",
              sparse ? "" : "1969-12-" + (25 + n % 7),
              sparse ? "" : "2030-01-01T00:00:0" + n % 6 + ".123456Z",
              channel));
    }
    return rows;
  }

  public static void backfill(ApiClient api, List<String> rows) {
    api.upload(
        "cubes/everything/backfill?name=events.csv&wait=true",
        "text/csv",
        out -> out.write((HEADER + "\n" + String.join("\n", rows)).getBytes(UTF_8)));
  }

  private static void stream(TestServer server, List<String> rows) {
    List<String> names = List.of(HEADER.split(",", -1));
    long before = server.status(CUBE).path("accepted").asLong();
    server.produce(
        CUBE,
        rows.stream()
            .map(row -> row.split(",", -1))
            .map(
                values ->
                    IntStream.range(0, values.length)
                        .filter(at -> !values[at].isEmpty())
                        .mapToObj(at -> "\"" + names.get(at) + "\":\"" + values[at] + "\"")
                        .collect(Collectors.joining(",", "{", "}")))
            .toList());
    server.awaitRecords(CUBE, before + rows.size());
    SENT.addAll(rows);
  }

  private static void compact(ApiClient api, String level, String from, String to) {
    api.post(
        "cubes/everything/compact", Map.of("level", level, "from", from, "to", to, "wait", true));
  }

  /** What a store gives for each query, with no cache. */
  public static Map<String, List<String>> answers(Catalog catalog, Collection<String> queries) {
    try (QueryService service = new QueryService(catalog, new SimpleMeterRegistry())) {
      Map<String, List<String>> answers = new LinkedHashMap<>();
      queries.forEach(sql -> answers.put(sql, answer(service, sql)));
      return answers;
    }
  }

  public static List<String> answer(QueryService service, String sql) {
    return service
        .execute(new QueryRequest(sql, null, false, List.of(), Identity.LOCAL))
        .rows()
        .stream()
        .map(SampleStore::text)
        .toList();
  }

  /** What DuckDB gives for the exact queries, from the events that were sent. */
  public static Map<String, List<String>> oracle(Path scratch) throws IOException, SQLException {
    folder();
    Path events = Files.write(scratch.resolve("events.csv"), SENT);
    Path cities = Files.writeString(scratch.resolve("cities.csv"), CITIES);
    Map<String, List<String>> answers = new LinkedHashMap<>();
    try (Connection duckDb = DuckDb.connect();
        Statement statement = duckDb.createStatement()) {
      statement.execute("CREATE OR REPLACE TEMP TABLE cities AS FROM read_csv('" + cities + "')");
      statement.execute(
          """
          CREATE OR REPLACE TEMP TABLE everything AS
          SELECT e.* REPLACE (COALESCE(channel, 'shop') AS channel), region FROM read_csv('%s', header = false, columns = {
            ts: 'timestamp', city: 'varchar', paid: 'boolean', buyer: 'varchar', item: 'varchar', i: 'integer',
            big: 'bigint', real_value: 'double', price: 'decimal(12,2)', wide: 'decimal(30,4)', due: 'date',
            seen: 'timestamp', channel: 'varchar'}) e LEFT JOIN cities ON city = name
          """
              .formatted(events));
      for (String sql : EXACT) {
        List<String> rows = new ArrayList<>();
        try (ResultSet result = statement.executeQuery(sql)) {
          while (result.next()) {
            Object[] row = new Object[result.getMetaData().getColumnCount()];
            for (int at = 0; at < row.length; at++) {
              row[at] =
                  result.getObject(at + 1) instanceof java.sql.Timestamp
                      ? result.getObject(at + 1, LocalDateTime.class).toInstant(ZoneOffset.UTC)
                      : result.getObject(at + 1);
            }
            rows.add(text(row));
          }
        }
        answers.put(sql, rows);
      }
    }
    return answers;
  }

  private static String text(Object[] row) {
    return Stream.of(row)
        .map(
            value ->
                value instanceof Number
                    ? new BigDecimal(value.toString()).stripTrailingZeros().toPlainString()
                    : String.valueOf(value))
        .collect(Collectors.joining(" | "));
  }

  /** What the catalog holds besides events, in words that do not follow its classes. */
  public static List<String> facts(Catalog catalog) {
    CubeSnapshot cube = catalog.snapshot(CUBE);
    List<String> facts = new ArrayList<>();
    facts.add("offsets " + cube.progress().offsets() + " of topic " + cube.progress().topicId());
    facts.add("accepted " + cube.counts().accepted() + ", rejected " + cube.counts().rejected());
    facts.add("unmatched " + cube.counts().unmatched() + ", planned cuboids " + cube.plan().size());
    cube.segments()
        .forEach(
            segment ->
                facts.add(
                    "segment %s of %s events: %s"
                        .formatted(
                            segment.level(),
                            segment.events(),
                            segment.parts().stream().map(Part::role).toList())));
    catalog
        .ledger()
        .of(cube.uuid())
        .entries()
        .forEach(
            entry ->
                facts.add(
                    "ledger " + entry.kind() + " -" + entry.removed() + " +" + entry.added()));
    catalog.rejects().list(cube.uuid(), Long.MAX_VALUE, 10).stream()
        .map(Rejects.Entry::reject)
        .forEach(
            reject ->
                facts.add("reject " + new String(reject.value(), UTF_8) + ": " + reject.reason()));
    catalog
        .jobs()
        .list()
        .forEach(job -> facts.add("job " + job.request().kind() + " " + job.state()));
    new Access(catalog, false)
        .accounts()
        .list()
        .forEach(user -> facts.add("user " + user.name() + " " + user.role() + " " + user.cubes()));
    return facts;
  }
}
