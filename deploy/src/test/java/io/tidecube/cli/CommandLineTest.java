package io.tidecube.cli;

import static io.tidecube.testing.TestServer.sale;
import static io.tidecube.testing.TestServer.salesCube;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidecube.broker.Loopback;
import io.tidecube.testing.TestServer;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest {
  private static final TestServer server = TestServer.shared();

  @TempDir Path folder;

  @BeforeAll
  static void load() {
    server.load(
        "cli_text",
        sale("2025-03-01", "=1+1", "ann", "-1.50"),
        sale("2025-03-01", "red\\u001b[31m\\nline", "ann", "2"),
        sale("2025-03-01", "", "bo", "null"),
        "\u001b[2Jbroken");
  }

  @Test
  void proposesACubeForATopicAndShowsARenamedField() throws IOException {
    server.produce(
        "cli_init",
        List.of(
            sale("2025-03-01T10:00:00Z", "Graz", "ann", "1.50"),
            sale("2025-03-02T10:00:00Z", "Linz", "bo", "2")));
    client("apply", file("proposed.yaml", client("init", "--topic", "cli_init").succeeded()))
        .succeeded();
    server.produce(
        "cli_init",
        List.of(sale("2025-03-03T10:00:00Z", "Wels", "cy", "4").replace("city", "town"), "{}"));
    server.awaitRecords("cli_init", 4);
    assertThat(server.rows("SELECT COUNT(city), SUM(amount) FROM cli_init")).startsWith("[[2,7.5");
    assertThat(client("status", "cli_init").succeeded())
        .contains("at fault: ts 1", "recent NULLs: city 33.3%");
    client("drop", "cli_init").succeeded();
  }

  @Test
  void sendsAnAvroSchemasFileAlongWithItsCube() throws IOException {
    file(
        "tap.avsc",
        "{\"type\": \"record\", \"name\": \"Tap\",\n\"fields\": [{\"name\": \"ts\", \"type\": \"string\"}]}");
    client(
            "apply",
            file(
                "taps.yaml",
                "name: cli_avro\nsource: {topic: cli_avro, format: avro, schema: tap.avsc}\ntime: {column: ts, grain: day}"))
        .succeeded();
    // An Avro string is twice its length, and then its bytes.
    server.produce("cli_avro", List.of((char) 20 + "2025-03-01"));
    server.awaitRecords("cli_avro", 1);
    assertThat(server.rows("SELECT ts::date FROM cli_avro")).contains("2025-03-01");
    assertThat(typed("{}", false, "produce", "cli_avro", "-").failedWith(Tidecube.FAILED))
        .contains("as avro");
    client("drop", "cli_avro").succeeded();
  }

  @Test
  void takesASpreadsheetFromFileToAnswer() throws IOException {
    assertThat(
            client(
                    "apply",
                    file("cube.yaml", "\uFEFF" + salesCube("cli_sheet").replace("\n", "\r\n")))
                .succeeded())
        .contains("cli_sheet created");
    String sheet =
        file(
            "sales.csv",
            "\uFEFFSales;;;\r\n\r\nTS;City;Buyer;Amount\r\n2025-03-01;Köln;ann;1.000,50\r\n2025-03-02;Köln;bo;2,25\r\n");
    assertThat(client("produce", "cli_sheet", sheet).failedWith(Tidecube.FAILED))
        .contains("line 4", "--decimal-comma", "Nothing was sent");
    assertThat(client("produce", "cli_sheet", sheet, "--decimal-comma").succeeded())
        .contains("Sent 2 events");
    assertThat(
            typed(
                    sale("2025-03-03", "Graz", "ann", "1"),
                    false,
                    "produce",
                    "cli_sheet",
                    "-",
                    "--json")
                .succeeded())
        .contains("\"sent\":1");
    server.awaitRecords("cli_sheet", 3);

    assertThat(client("compact", "cli_sheet", "--level", "month").succeeded())
        .contains("succeeded");
    assertThat(client("optimize", "cli_sheet", "--dry-run").succeeded())
        .contains("Nothing was built");
    assertThat(client("optimize", "cli_sheet").succeeded()).contains("succeeded");
    assertThat(client("jobs").succeeded()).containsPattern("cli_sheet +compact +succeeded +100%");
    assertThat(client("segments", "cli_sheet").succeeded())
        .containsPattern("month +2025-03-01T00:00");
    assertThat(
            client("sql", "SELECT city, SUM(amount) AS total FROM cli_sheet GROUP BY 1 ORDER BY 1")
                .succeeded())
        .startsWith(
            """
            city    total
            ----  -------
            Graz     1.00
            Köln  1002.75
            (2 rows,\
            """);

    client("pause", "cli_sheet").succeeded();
    assertThat(client("status").succeeded()).containsPattern("cli_sheet +paused +3");
    assertThat(client("sql", "SELECT COUNT(*) FROM cli_sheet").err())
        .contains("Warning:", "paused");
    client("resume", "cli_sheet").succeeded();
    assertThat(client("status", "cli_sheet", "--json").succeeded()).doesNotContain("paused");
    client("drop", "cli_sheet").succeeded();
    assertThat(client("status", "cli_sheet").failedWith(Tidecube.FAILED)).contains("cli_sheet");
  }

  @Test
  void matchesAHeaderOnItsWayToNamedBrokersOrSaysThatItCannot() throws IOException {
    server.api().apply(salesCube("cli_direct"));
    String sheet = file("direct.csv", "TS,City,Buyer,Amount\n2025-03-01,Graz,ann,1.50\n");
    assertThat(client("produce", "cli_direct", sheet, "--kafka", server.kafka()).succeeded())
        .contains("Sent 1 event");
    server.awaitRecords("cli_direct", 1);
    assertThat(server.rows("SELECT city, SUM(amount) FROM cli_direct GROUP BY 1"))
        .isEqualTo("[[\"Graz\",1.50]]");

    Outcome unasked = run("", false, "produce", "cli_direct", sheet, "--kafka", server.kafka());
    assertThat(unasked.succeeded()).contains("Sent 1 event");
    assertThat(unasked.err()).contains("names as written", "with --server");
    client("drop", "cli_direct").succeeded();
  }

  @Test
  void eventTextStaysText() {
    String query = "SELECT city, SUM(amount) AS total FROM cli_text GROUP BY 1 ORDER BY 1";
    assertThat(client("sql", query, "--format", "csv").succeeded())
        .isEqualTo("city,total\n\"\",\n'=1+1,-1.50\n\"red\\u001b[31m\nline\",2.00\n");
    assertThat(client("sql", query).succeeded()).contains("red\\u001b[31m\\nline", "NULL");
    assertThat(
            server
                .api()
                .parse(client("sql", query, "--json").succeeded().getBytes(UTF_8))
                .at("/rows/2/0")
                .asText())
        .isEqualTo("red\u001b[31m\nline");
    assertThat(client("rejects", "cli_text").succeeded())
        .contains("\\u001b[2Jbroken")
        .doesNotContain("\u001b");
  }

  @Test
  void marksApproximateAnswers() {
    String query = "SELECT APPROX_PERCENTILE(amount, 0.5) FROM cli_text";
    assertThat(client("sql", query).succeeded()).contains("approximate");
    assertThat(client("sql", query, "--format", "csv").err()).contains("approximate");
  }

  @Test
  void aScriptStopsAtAnError() {
    String input = "SELECT 40 +\n 1;\nSELECT nothing FROM cli_text;\nSELECT 40 + 2;\n";
    Outcome script = typed(input, false, "sql");
    assertThat(script.failedWith(Tidecube.FAILED)).contains("nothing");
    assertThat(script.out()).contains("41").doesNotContainPattern("(?m)^ *42$");
    assertThat(client("sql", "-- A comment\nSELECT 40 + 3").succeeded()).contains("43");
  }

  @Test
  void givesAScriptItsErrorsAsJson() {
    Outcome refused = client("status", "cli_txet", "--json");
    assertThat(refused.failed()).contains("Did you mean cli_text?");
    assertThat(server.api().parse(refused.out().getBytes(UTF_8)).at("/error/code").asText())
        .isEqualTo("not_found");
  }

  @Test
  void alignsWideLetters() {
    assertThat(
            client("sql", "SELECT * FROM (VALUES ('東京', 1), ('e\u0301', 2)) t(a, b)").succeeded())
        .contains("東京  1\ne\u0301     2");
  }

  @Test
  void asksAPersonBeforeDroppingAndKnowsLookupsByName() {
    typed("{name: cli_regions, key: [a], columns: {a: varchar}}", false, "apply", "-").succeeded();
    assertThat(client("drop", "cli_regoins").failed()).contains("Did you mean cli_regions?");
    assertThat(typed("\n", true, "drop", "cli_regions").exitCode()).isEqualTo(Tidecube.FAILED);
    assertThat(typed("y\n", true, "drop", "cli_regions").succeeded()).contains("dropped");
  }

  @Test
  void drawsProgressOnlyOnAScreenAndClearsIt() throws IOException {
    String events = file("events.jsonl", sale("2025-03-01", "Graz", "ann", "1"));
    assertThat(typed("", true, "produce", "cli_bars", events).err())
        .containsPattern("Checking \\[#+\\] 100%")
        .containsPattern("(?s)Sending \\[.*\r\033\\[KNote");
    assertThat(client("produce", "cli_bars", events).err()).doesNotContain("\r", "%");
    String job = server.api().post("cubes/cli_text/compact", Map.of()).path("id").asText();
    assertThat(typed("", true, "jobs", "--follow", job).succeeded()).contains("succeeded");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          se                            | serve segments
          help user revoke              | revoke revoke-token
          compact cli_te                | cli_text
          compact cli_text --l          | --level
          compact --level week cli_te   | cli_text
          sql --format=c                | --format=csv
          sql --zone Europe/Vie         | Europe/Vienna
          user add ann --role o         | operator
          backfill cli_text a.csv b     | :files
          pause cli_text cli_te         |
          """)
  void suggestsCommandsOptionsAndNames(String line, String expected) {
    String[] args = ("suggest -- " + line).split(" ", -1);
    List<String> suggested =
        Outcome.of(Map.of("TIDECUBE_SERVER", server.url()), "", false, args)
            .succeeded()
            .lines()
            .toList();
    assertThat(suggested)
        .containsExactly(expected == null ? new String[0] : expected.split(" ", -1));
  }

  @Test
  void explainsMistakes() throws IOException {
    assertThat(client("apply", folder.resolve("none.yaml").toString()).failedWith(Tidecube.FAILED))
        .contains("none.yaml");
    assertThat(client("produce", "no spaces", file("one.jsonl", "{}")).failedWith(Tidecube.FAILED))
        .contains("no spaces");
    assertThat(run("", false, "compact", "--help").succeeded()).contains("Examples:", "--level");
  }

  @Test
  void saysWhenNoServerIsRunning() throws IOException {
    String address;
    try (ServerSocketChannel released = Loopback.listen(0, "")) {
      address = Loopback.address(released);
    }
    assertThat(run("", false, "status", "--server", address).failedWith(Tidecube.UNAVAILABLE))
        .contains(address, "tidecube serve");
  }

  private String file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  private static Outcome client(String... args) {
    return typed("", false, args);
  }

  private static Outcome typed(String input, boolean interactive, String... args) {
    return run(input, interactive, Outcome.at(server.url(), args));
  }

  private static Outcome run(String input, boolean interactive, String... args) {
    return Outcome.of(Map.of(), input, interactive, args);
  }
}
