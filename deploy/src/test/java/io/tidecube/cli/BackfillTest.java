package io.tidecube.cli;

import static io.tidecube.testing.TestServer.sale;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.luben.zstd.Zstd;
import io.tidecube.client.ApiClient;
import io.tidecube.files.S3Location;
import io.tidecube.testing.DuckDb;
import io.tidecube.testing.TestS3;
import io.tidecube.testing.TestServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Backfill through the command line, against a running server. */
class BackfillTest {
  private static final TestServer SERVER = TestServer.shared();
  private static final String SALES =
      """
      ts,city,buyer,amount
      2024-01-01 10:00,Oslo,ann,1.50
      2024-01-02 10:00,Oslo,bo,2
      2024-01-03 10:00,Rome,ann,4
      2024-01-03 11:00,Rome,cy,lots
      """;

  @TempDir Path folder;

  /** The exit code, then all that was printed. */
  private static String backfill(String cube, Object... arguments) {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    String[] line =
        Stream.concat(
                Stream.of("backfill", cube, "--server", SERVER.url()),
                Stream.of(arguments).map(String::valueOf))
            .toArray(String[]::new);
    return Tidecube.run(
            new Terminal(InputStream.nullInputStream(), out, out, false), Map.of(), line)
        + " "
        + text;
  }

  private Path file(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    try (OutputStream plain = Files.newOutputStream(file);
        OutputStream out = name.endsWith(".gz") ? new GZIPOutputStream(plain) : plain) {
      out.write(text.getBytes(UTF_8));
    }
    return file;
  }

  private static void applyWithoutTopic(String cube) {
    SERVER.api().apply(TestServer.salesCube(cube).replaceFirst("source.*\n", ""));
  }

  private static String totals(String cube) {
    return SERVER.rows("SELECT COUNT(*), SUM(amount), COUNT(DISTINCT buyer) FROM " + cube);
  }

  @Test
  void aRerunAddsNothingTwiceUnderAnyNameOrClip() throws IOException {
    applyWithoutTopic("reruns");
    assertThat(SERVER.status("reruns").path("state").asText()).isEqualTo("waiting");
    Path sales = file("sales.csv", SALES);
    assertThat(backfill("reruns", sales, "--from", "2024-01-02", "--to", "2024-01-03"))
        .startsWith("0 Added 1 event ")
        .contains("Rejected 1 row");
    assertThat(backfill("reruns", file("copy.csv.gz", SALES)))
        .startsWith("0 Added 2 events")
        .doesNotContain("Rejected");
    assertThat(backfill("reruns", folder))
        .startsWith("0 Added 0 events")
        .contains("Skipped 2 files");
    assertThat(backfill("reruns", file("sales.csv", SALES.replace("lots", "8"))))
        .startsWith("1 ")
        .contains("has changed");

    assertThat(totals("reruns")).isEqualTo("[[3,7.50,2]]");
    JsonNode status = SERVER.status("reruns");
    assertThat(
            List.of(
                status.path("state").asText(),
                status.path("accepted").asInt(),
                status.path("rejected").asInt()))
        .containsExactly("running", 3, 1);
    JsonNode reject = SERVER.api().get("cubes/reruns/rejects").at("/rejects/0");
    assertThat(reject.path("file").asText() + ":" + reject.path("line")).isEqualTo(sales + ":5");
  }

  @Test
  void readsGlobsAndHiveFoldersFromS3() throws IOException {
    TestS3 s3 = TestS3.shared();
    S3Location lake = s3.newFolder();
    byte[] noCity =
        Files.readAllBytes(file("a.csv.gz", "ts,buyer,amount\n2024-01-01 10:00,ann,1\n"));
    for (String key :
        List.of(
            "sales/city=Oslo/a.csv.gz",
            "sales/city=Troms%C3%B8/2024/a+b.csv.gz",
            "sales/city=Rome/_temporary/a.csv.gz",
            "sales/city=Rome/a[1].gz",
            "sales_old/city=Bern/a.csv.gz")) {
      s3.put(lake.resolve(key), noCity);
    }
    s3.put(lake.resolve("sales/_SUCCESS"), new byte[0]);
    s3.put(lake.resolve("sales/city=Oslo_$folder$"), new byte[0]);
    applyWithoutTopic("lake");
    Function<String, String> from =
        key -> backfill("lake", lake.resolve(key), "--s3-endpoint", s3.endpoint());
    assertThat(from.apply("sales/*/*.csv.gz")).startsWith("0 Added 1 event ");
    assertThat(from.apply("sales/city=*/**/*.csv.gz")).startsWith("0 Added 1 event ");
    assertThat(from.apply("sales/city=Rome/a[1].gz")).startsWith("0 Added 1 event ");
    assertThat(from.apply("sales")).startsWith("0 Added 0 events").contains("Skipped 3 files");
    assertThat(from.apply("sale")).contains("There is no file at " + lake + "/sale.");
    assertThat(SERVER.rows("SELECT city, COUNT(*) FROM lake GROUP BY 1 ORDER BY 1"))
        .isEqualTo("[[\"Oslo\",1],[\"Rome\",1],[\"Tromsø\",1]]");
  }

  @Test
  void refreshesADayFromS3() throws IOException {
    TestS3 s3 = TestS3.shared();
    S3Location fixed = s3.newFolder();
    s3.put(
        fixed.resolve("city=Bern/a.csv"),
        "ts,buyer,amount\n2024-01-02 09:00,di,10\n2024-01-03 09:00,di,99\n".getBytes(UTF_8));
    applyWithoutTopic("corrected");
    assertThat(backfill("corrected", file("sales.csv", SALES))).startsWith("0 Added 3 events");

    String line =
        "refresh corrected %s --from 2024-01-02 --to 2024-01-03 --s3-endpoint %s --server %s"
            .formatted(fixed, s3.endpoint(), SERVER.url());
    assertThat(Outcome.of(Map.of(), "", false, line.split(" ", -1)).succeeded())
        .contains("1 events before, 1 after");
    assertThat(SERVER.rows("SELECT city, SUM(amount) FROM corrected GROUP BY 1 ORDER BY 1"))
        .isEqualTo("[[\"Bern\",10.00],[\"Oslo\",1.50],[\"Rome\",4.00]]");
  }

  @Test
  void aRowOfTotalsIsNotAnEventEvenInACubeWithoutTime() throws IOException {
    SERVER
        .api()
        .apply(
            "{name: totalled, columns: {city: varchar, amount: 'decimal(9,2)'}, measures: [sum(amount)]}");
    Path sheet = file("sheet.csv", "city;amount\nOslo;1.000,50\nRome;2\nGrand Total;1.002,50\n");
    assertThat(backfill("totalled", sheet, "--decimal-comma"))
        .startsWith("0 Added 2 events")
        .contains("Rejected 1 row");
    assertThat(SERVER.rows("SELECT SUM(amount) FROM totalled")).isEqualTo("[[1002.50]]");
  }

  @Test
  void aBadFileChangesNothingAndDoesNotStopTheOthers() throws IOException {
    applyWithoutTopic("mixed");
    file(
        "a.jsonl",
        sale("2024-01-01", "Oslo", "x", "1") + "\nnonsense\n" + sale("soon", "Oslo", "y", "1"));
    file("b.json", "[" + sale("2024-01-01", "Oslo", "z", "5") + "]");
    assertThat(backfill("mixed", folder + "/*.json*"))
        .startsWith("1 Added 1 event ")
        .contains("2 of its 3 rows", "line 2", "1 of 2 files failed");
    assertThat(backfill("mixed", folder + "/b.json", "--to", "2024-01-01 10:30"))
        .contains("cuts through");
    assertThat(backfill("mixed", folder + "/*.csv")).contains("There is no file");
    assertThat(totals("mixed")).isEqualTo("[[1,5.00,1]]");
    assertThat(SERVER.status("mixed").path("rejected").asInt()).isZero();
  }

  @Test
  void aFileIsReadWhileItArrivesAndAddsNothingIfItIsCutOff() {
    applyWithoutTopic("arriving");
    byte[] events = (sale("2024-01-01", "Oslo", "x", "1") + "\n").repeat(50_000).getBytes(UTF_8);
    ApiClient.Body cutOff =
        out -> {
          out.write(events);
          out.flush();
          await().until(() -> stateOfJob("arriving").equals("running"));
          throw new IOException("unplugged");
        };
    String path = "cubes/arriving/backfill?wait=true&name=sales.jsonl";
    assertThatThrownBy(() -> SERVER.api().upload(path, "application/jsonl", cutOff))
        .hasMessageContaining("unplugged");
    await().until(() -> stateOfJob("arriving").equals("failed"));
    assertThat(totals("arriving")).isEqualTo("[[0,null,0]]");

    SERVER.api().upload(path, "application/jsonl", out -> out.write(events));
    assertThat(totals("arriving")).isEqualTo("[[50000,50000.00,1]]");
  }

  private static String stateOfJob(String cube) {
    return SERVER
        .api()
        .get("jobs")
        .path("jobs")
        .valueStream()
        .filter(job -> job.path("cube").asText().equals(cube))
        .map(job -> job.path("state").asText())
        .findFirst()
        .orElse("");
  }

  @Test
  void foldersGiveColumnsAndTellEqualFilesApart() throws IOException {
    applyWithoutTopic("hive");
    String rows = "{\"buyer\": \"ann\", \"city\": \"overridden\"} \n{ }\n";
    file("ts=2024-01-01/City=S%C3%A3o+P/part.jsonl", rows);
    file("ts=2024-01-02/City=__HIVE_DEFAULT_PARTITION__/part.jsonl", rows);
    file("_temporary/0/part.jsonl", "half a line");
    assertThat(backfill("hive", folder + "/**/*.jsonl")).startsWith("0 Added 4 events");
    assertThat(SERVER.rows("SELECT ts::date, city, COUNT(*) FROM hive GROUP BY 1, 2 ORDER BY 1"))
        .isEqualTo("[[\"2024-01-01\",\"São+P\",2],[\"2024-01-02\",null,2]]");
  }

  @Test
  void historyStaysClearOfTheStreamUnlessAppended() throws IOException {
    SERVER.load("beside", sale("2024-01-03 10:20", "Rome", "ann", "10"));
    Path sales = file("sales.csv", SALES);
    assertThat(backfill("beside", sales))
        .startsWith("1 ")
        .contains("streamed events, from 2024-01-03T10:00:00Z");
    assertThat(backfill("beside", sales, "--to", "2024-01-03 10:00"))
        .startsWith("0 Added 2 events");
    assertThat(backfill("beside", sales, "--append")).startsWith("0 Added 1 event ");
    assertThat(totals("beside")).isEqualTo("[[4,17.50,2]]");
  }

  @Test
  void aCutoverSplitsEventsBetweenFilesAndTheStream() throws IOException {
    SERVER.produce(
        "cutover",
        List.of(
            sale("2024-01-02 10:00", "Oslo", "bo", "2"),
            sale("2024-01-03 10:00", "Rome", "ann", "4")));
    SERVER
        .api()
        .apply(
            TestServer.salesCube("cutover")
                .replace("topic: cutover", "topic: cutover, start: 2024-01-03"));
    Path sales = file("sales.csv", SALES);
    assertThat(backfill("cutover", sales))
        .startsWith("0 Added 2 events")
        .contains("where the stream starts");
    assertThat(backfill("cutover", sales, "--to", "2024-02-01"))
        .startsWith("1 ")
        .contains("from the stream");
    SERVER.awaitRecords("cutover", 5);
    assertThat(totals("cutover")).isEqualTo("[[3,7.50,2]]");
    assertThat(SERVER.status("cutover").path("filtered").asInt()).isOne();
  }

  @Test
  void aLargeFileIsKnownAgainInAnyCompression() throws IOException {
    SERVER.api().apply(TestServer.salesCube("large"));
    String lines =
        IntStream.range(0, 30_000)
            .mapToObj(n -> sale("2024-01-01 10:00", "Köln", "buyer" + n, "1"))
            .collect(Collectors.joining("\r\n"));
    Path plain = file("large.jsonl", lines);
    Path packed =
        Files.write(plain.resolveSibling("copy.jsonl.zst"), Zstd.compress(lines.getBytes(UTF_8)));
    assertThat(backfill("large", plain)).startsWith("0 Added 30,000 events");
    assertThat(backfill("large", packed)).startsWith("0 ");
    assertThat(totals("large")).isEqualTo("[[30000,30000.00,30000]]");
  }

  @Test
  void parquetGivesWhatDuckDbComputesWhateverTheCubesTimeFormat() throws SQLException {
    SERVER
        .api()
        .apply(
            TestServer.salesCube("columnar")
                .replace("grain: hour", "grain: hour, format: epoch_millis"));
    try (Connection duck = DuckDb.connect();
        Statement statement = duck.createStatement()) {
      statement.execute(
          """
          CREATE TEMP TABLE columnar AS SELECT TIMESTAMP '2024-01-01' + to_minutes(i) ts, 'c' || i % 3 city, 'b' || hash(i) % 9000 buyer,
            (i % 1000 / 100)::DECIMAL(12,2) amount FROM range(60000) t(i)""");
      statement.execute(
          "COPY columnar TO '" + folder + "/parquet' (FORMAT parquet, PARTITION_BY city)");
      assertThat(backfill("columnar", folder))
          .startsWith("0 Added 60,000 events to columnar from 3 files");
      String query =
          "SELECT COUNT(*), SUM(amount), COUNT(DISTINCT buyer) FROM columnar WHERE city <> 'c1' AND ts >= '2024-01-09 03:00'";
      try (ResultSet row = statement.executeQuery(query)) {
        assertThat(row.next()).isTrue();
        assertThat(SERVER.rows(query))
            .isEqualTo("[[%s,%s,%s]]", row.getLong(1), row.getBigDecimal(2), row.getLong(3));
      }
    }
  }

  @Test
  void aCubeMayHaveNoTimeColumn() throws IOException {
    String cube =
        "{name: timeless, columns: {city: varchar, buyer: varchar, amount: 'decimal(12,2)'}, dimensions: [city], measures: [sum(amount), count_distinct(buyer)]%s}";
    assertThatThrownBy(() -> SERVER.api().apply(cube.formatted(", retention: 30d")))
        .hasMessageContaining("no time column");
    SERVER.api().apply(cube.formatted(""));
    Path sales = file("sales.csv", SALES);
    assertThat(backfill("timeless", sales, "--from", "2024-01-01"))
        .startsWith("1 ")
        .contains("no time column");
    assertThat(backfill("timeless", sales)).startsWith("0 Added 3 events");
    SERVER.api().post("cubes/timeless/compact?wait=true", Map.of());
    assertThat(
            SERVER.rows(
                "SELECT city, SUM(amount), COUNT(DISTINCT buyer) FROM timeless WHERE city < 'P' GROUP BY 1"))
        .isEqualTo("[[\"Oslo\",3.50,2]]");
    assertThat(
            SERVER.rows(
                "SELECT column_name FROM information_schema.columns WHERE table_name = 'timeless' ORDER BY ordinal_position"))
        .isEqualTo("[[\"city\"],[\"buyer\"],[\"amount\"]]");
  }
}
