package io.tidecube.cli;

import static io.tidecube.testing.TestServer.sale;
import static io.tidecube.testing.TestServer.salesCube;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidecube.broker.EmbeddedBroker;
import io.tidecube.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Refresh, replay and changes of a cube through the command line, against a running server. */
class RefreshTest {
  private static final TestServer SERVER = TestServer.shared();
  private static final String RAW = "keep_raw: forever\n";
  private static final List<String> SALES =
      List.of(
          sale("2024-01-01T10:00:00Z", "Oslo", "ann", "1"),
          sale("2024-01-02T09:30:00Z", "Oslo", "bo", "2"),
          sale("2024-01-02T10:00:00Z", "Rome", "bot", "4"),
          sale("2024-01-02T10:00:00Z", "Rome", "bot", "4"),
          sale("2024-01-03T10:00:00Z", "Rome", "ann", "16"));

  @TempDir Path folder;
  private String cube;

  private void start(String name, String more) {
    cube = name;
    SERVER.produce(cube, SALES);
    SERVER.api().apply(salesCube(cube) + more);
    SERVER.awaitRecords(cube, SALES.size());
  }

  private static Outcome run(String... arguments) {
    return Outcome.of(Map.of(), "", false, Outcome.at(SERVER.url(), arguments));
  }

  private Outcome refreshDay(String... more) {
    return run(
        Stream.concat(
                Stream.of("refresh", cube, "--from", "2024-01-02", "--to", "2024-01-03"),
                Stream.of(more))
            .toArray(String[]::new));
  }

  private Outcome apply(String cubeFile, String... flags) throws IOException {
    return run(
        Stream.concat(Stream.of("apply", file("cube.yaml", cubeFile)), Stream.of(flags))
            .toArray(String[]::new));
  }

  private String file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  private void assertHolds(long events, String sum) {
    assertThat(SERVER.rows("SELECT COUNT(*), CAST(SUM(amount) AS INTEGER) FROM " + cube))
        .isEqualTo("[[" + events + "," + sum + "]]");
    assertThat(SERVER.api().get("cubes/" + cube + "/ledger").path("events").asLong())
        .isEqualTo(events);
  }

  private JsonNode awaitJobs() {
    JsonNode latest =
        SERVER
            .api()
            .get("jobs")
            .path("jobs")
            .valueStream()
            .filter(job -> job.path("cube").asText().equals(cube))
            .findFirst()
            .orElseThrow();
    return SERVER.api().get("jobs/" + latest.path("id").asText() + "?wait=true");
  }

  private void expireTopic() throws Exception {
    try (Admin admin =
        Admin.create(Map.of("bootstrap.servers", SERVER.kafka(), "enable.metrics.push", false))) {
      admin
          .deleteRecords(
              IntStream.range(0, EmbeddedBroker.PARTITIONS)
                  .boxed()
                  .collect(
                      Collectors.toMap(
                          partition -> new TopicPartition(cube, partition),
                          unused -> RecordsToDelete.beforeOffset(-1))))
          .all()
          .get();
    }
  }

  @Test
  void correctsARangeFromKafkaAndThenFromFiles() throws IOException {
    start("refresh_kafka", "");
    run("compact", cube).succeeded();
    assertThat(run("refresh", cube, "--from", "2024-01-02").failed()).contains("both from and to");
    assertThat(run("refresh", cube, "--from", "2024-01-02 09:30", "--to", "2024-01-03").failed())
        .contains("2024-01-02T09:00Z or 2024-01-02T10:00Z");
    assertThat(refreshDay("--where", "byer = 'x'").failed()).contains("where is not valid", "byer");
    assertThat(refreshDay("--source", "raw").failed()).contains("keeps no raw events");
    assertThat(refreshDay("--where", "buyer <> 'bot'", "--dry-run").succeeded())
        .contains("3 events before, 1 after (source: kafka)", "Nothing was changed");
    assertThat(refreshDay("--where", "false").failed()).contains("3 events by none", "--empty");
    assertHolds(5, "27");

    refreshDay("--where", "buyer <> 'bot'").succeeded();
    assertHolds(3, "19");
    assertThat(refreshDay().failed()).contains("the range was corrected");

    String fixed =
        file(
            "fixed.csv",
            "ts,city,buyer,amount\n2024-01-02 08:00,Graz,cy,32\n2024-01-02 09:00,Graz,bot,1\n2024-01-05 08:00,Graz,cy,64\n");
    assertThat(
            refreshDay(
                    fixed,
                    file("copy.csv", Files.readString(Path.of(fixed))),
                    "--where",
                    "buyer <> 'bot'")
                .succeeded())
        .contains("1 events before, 1 after", "left out");
    assertHolds(3, "49");
    refreshDay("--empty").succeeded();
    assertHolds(2, "17");
    assertThat(run("ledger", cube).succeeded())
        .contains("filter", "replace", "Accepted records: 5", "events: 2");
  }

  @Test
  void rawEventsOutliveTheTopic() throws Exception {
    start("refresh_raw", RAW);
    expireTopic();
    assertThat(refreshDay("--source", "kafka").failed()).contains("have expired");
    assertThat(
            run(
                    "refresh",
                    cube,
                    "--from",
                    "2024-01-02 10:00",
                    "--to",
                    "2024-01-03 11:00",
                    "--where",
                    "buyer = 'bot'")
                .succeeded())
        .contains("3 events before, 2 after (source: raw)");
    assertHolds(4, "11");

    String wider =
        salesCube(cube)
                .replace("[city]", "[city, big]")
                .replace(
                    "buyer: varchar",
                    "buyer: varchar, big: {type: boolean, expression: amount > 1}")
            + RAW;
    assertThat(apply(wider).succeeded())
        .contains(
            "adds the dimension big",
            "from 2024-01-01T00:00:00Z to 2024-01-03T00:00:00Z (source: raw)");
    assertThat(awaitJobs().path("state").asText()).isEqualTo("succeeded");
    assertThat(SERVER.rows("SELECT big, COUNT(*) FROM refresh_raw GROUP BY 1 ORDER BY 1"))
        .isEqualTo("[[false,1],[true,3]]");
    assertThat(
            apply(
                    wider
                        .replace("[city, big]", "[city, big, till]")
                        .replace("city: varchar", "city: varchar, till: integer"))
                .succeeded())
        .contains("Cannot rebuild", "the raw events lack [till]", "have expired");
  }

  @Test
  void applySaysWhatWillChangeAndRebuildsFromKafka() throws IOException {
    start("refresh_apply", "");
    String withPast =
        salesCube(cube)
            .replace("city: varchar", "city: varchar, till: {type: integer, before: 7}")
            .replace("[city]", "[city, till]");
    assertThat(apply(withPast).succeeded()).doesNotContain("ebuild");
    String wider = withPast.replace("[city, till]", "[city, till, buyer]");
    assertThat(apply(wider, "--dry-run").succeeded())
        .contains("would be updated", "adds the dimension buyer", "Would rebuild", "kafka");
    assertThat(run("sql", "SELECT buyer, COUNT(*) FROM refresh_apply GROUP BY 1").failed())
        .contains("not a dimension");
    apply(wider).succeeded();
    assertThat(awaitJobs().path("state").asText()).isEqualTo("succeeded");
    assertThat(
            SERVER.rows("SELECT buyer, till, COUNT(*) FROM refresh_apply GROUP BY 1, 2 ORDER BY 1"))
        .isEqualTo("[[\"ann\",7,2],[\"bo\",7,1],[\"bot\",7,2]]");
    assertHolds(5, "27");

    assertThat(apply(wider + "retention: 36500d").failed())
        .contains("shortens retention from forever to 36500d", "--force");
    String daily = wider.replace("grain: hour", "grain: day");
    assertThat(apply(daily, "--dry-run").succeeded())
        .contains("would be restarted", "Needs --force");
    assertThat(apply(daily).failed()).contains("grain from hour to day", "--force");
    assertThat(apply(daily, "--force").succeeded()).contains("restarted");
    SERVER.awaitRecords(cube, SALES.size());
    assertThat(SERVER.rows("SELECT COUNT(DISTINCT ts) FROM refresh_apply")).isEqualTo("[[3]]");
  }

  @Test
  void aRebuildNeverLosesEvents() throws IOException {
    start("refresh_unfit", "");
    apply(
            salesCube(cube)
                .replace("city: varchar", "city: varchar, code: {type: integer, path: city}")
                .replace("[city]", "[city, code]"))
        .succeeded();
    assertThat(awaitJobs().at("/error/message").asText())
        .contains("do not fit", "on_error: set_null");
    assertHolds(5, "27");
  }

  @Test
  void rawEventsPassTodaysFilterExceptInARebuild() throws IOException {
    start("refresh_filter", RAW);
    UnaryOperator<String> filtering =
        sql -> salesCube(cube).replace(cube + "}", cube + ", filter: \"" + sql + "\"}") + RAW;
    apply(filtering.apply("ts >= '2024-01-02 09:15'")).succeeded();
    Outcome onTime = refreshDay();
    assertThat(onTime.succeeded()).contains("3 events before, 3 after (source: raw)");
    assertThat(onTime.err()).contains("source.filter was not applied", "--source kafka");

    apply(filtering.apply("buyer <> 'bot'").replace("[city]", "[city, buyer]")).succeeded();
    assertThat(awaitJobs().path("state").asText()).isEqualTo("succeeded");
    assertHolds(5, "27");
    assertThat(refreshDay().succeeded()).contains("3 events before, 1 after (source: raw)");
    assertHolds(3, "19");

    apply(salesCube(cube).replace("[city]", "[city, buyer]") + RAW).succeeded();
    assertThat(refreshDay("--source", "kafka").succeeded()).contains("1 events before, 3 after");
    assertHolds(5, "27");
  }

  @Test
  void aMalformedCsvRowIsOnlyRejected() throws IOException {
    cube = "refresh_malformed";
    apply(salesCube(cube).replace("source: {topic: " + cube + "}", "")).succeeded();
    String rows =
        file(
            "rows.csv",
            """
            ts,city,buyer,amount
            2024-01-02,Oslo,ann,1
            2024-01-02,Rome, Italy,bo,2
            2024-01-02,Oslo,"cy "the" first",4
            2024-01-02,Oslo,di,8
            2024-01-02,Oslo,ed,16
            """);
    assertThat(run("init", rows).succeeded()).contains("from 3 events");
    assertThat(run("backfill", cube, rows).succeeded())
        .contains("Added 3 events", "Rejected 2 rows");
    assertThat(run("rejects", cube, "--replay").succeeded())
        .contains("added: 0", "Still rejected: 2");
    assertThat(run("rejects", cube).succeeded())
        .containsPattern("rows.csv +3 +There are 5 fields.*2024-01-02,Rome, Italy,bo,2")
        .containsPattern("rows.csv +4 +The row has a stray quote");
    assertHolds(3, "25");
  }

  @Test
  void replaysEachRejectOnce() throws IOException {
    start("refresh_replay", "");
    SERVER.produce(
        cube,
        List.of(
            sale("2024-01-01T11:00:00Z", "Oslo", "cy", "\"n/a\""),
            sale("2024-01-02T11:00:00Z", "Oslo", "cy", "\"n/a\""),
            "broken"));
    SERVER.awaitRecords(cube, 8);
    assertThat(run("rejects", cube, "--replay").succeeded())
        .contains("added: 0", "Still rejected: 3");
    apply(
            salesCube(cube)
                .replace("\"decimal(12,2)\"", "{type: \"decimal(12,2)\", on_error: set_null}"))
        .succeeded();
    assertThat(run("refresh", cube, "--from", "2024-01-01", "--to", "2024-01-02").succeeded())
        .contains("1 events before, 1 after");
    refreshDay("--empty").succeeded();

    assertThat(run("rejects", cube, "--replay").succeeded())
        .contains("added: 1", "Left out: 1", "Still rejected: 1");
    assertThat(run("rejects", cube, "--replay").succeeded())
        .contains("added: 0", "Still rejected: 1");
    assertHolds(3, "17");
    assertThat(run("rejects", cube).succeeded()).contains("broken").doesNotContain("n/a");
    assertThat(SERVER.status(cube).path("rejected").asLong()).isEqualTo(3);
    assertThat(run("refresh", cube, "--from", "2024-01-01", "--to", "2024-01-02").failed())
        .contains("replayed");
  }

  @Test
  void aBackfillReplacesTheSpanOfItsFiles() throws IOException {
    start("refresh_backfill", "");
    String header = "ts,city,buyer,amount\n2024-01-01 10:00,Graz,cy,32\n";
    assertThat(
            run(
                    "backfill",
                    cube,
                    file("sparse.csv", header + "2024-01-03 10:00,Graz,cy,64\n"),
                    "--replace")
                .failed())
        .contains("2024-01-02", "--from");
    String file = file("days.csv", header + "2024-01-02 09:00,Graz,cy,64\n");
    for (int round = 0; round < 2; round++) {
      assertThat(run("backfill", cube, file, "--replace").succeeded())
          .contains("to 2024-01-02T10:00:00Z: 2 events before, 2 after");
      assertHolds(5, "120");
    }
    assertThat(run("backfill", cube, file, "--append").succeeded()).contains("Added 0 events");
  }

  @Test
  void aCubeWithNoTimeIsRefreshedWhole() throws IOException {
    cube = "refresh_timeless";
    apply(
            "{name: refresh_timeless, columns: {city: varchar, amount: integer}, dimensions: [city], measures: [sum(amount)]}")
        .succeeded();
    run("backfill", cube, file("old.csv", "city,amount\nOslo,1\nRome,2\n")).succeeded();
    assertThat(refreshDay().failed()).contains("no time column");
    assertThat(run("refresh", cube).failed()).contains("no topic", "Give files");
    assertThat(run("refresh", cube, file("new.csv", "city,amount\nGraz,4\n")).succeeded())
        .contains("Refreshed refresh_timeless: 2 events before, 1 after");
    assertHolds(1, "4");
  }

  @Test
  void cuttingLargeSegmentsChangesNoAnswerOutsideTheRange() throws IOException {
    cube = "refresh_large";
    String definition =
        salesCube(cube)
                .replace("source: {topic: refresh_large}", "")
                .replace("measures: [", "measures: [top_n(buyer, sum(amount), 5), ")
            + RAW;
    apply(definition).succeeded();
    String rows =
        IntStream.range(0, 200_000)
            .mapToObj(
                i ->
                    "%s,c%s,b%s,%s\n"
                        .formatted(
                            Instant.parse("2024-01-01T00:00:00Z").plusSeconds(i * 2L),
                            i % 53,
                            i % 4999,
                            i % 101))
            .collect(Collectors.joining());
    run("backfill", cube, file("large.csv", "ts,city,buyer,amount\n" + rows)).succeeded();
    run("compact", cube).succeeded();
    apply(
            definition
                .replace("city: varchar", "city: varchar, till: {type: integer, before: 7}")
                .replace("[city]", "[city, till]"))
        .succeeded();
    List<String> queries =
        List.of(
            "SELECT city, till, COUNT(*), COUNT(DISTINCT buyer), APPROX_PERCENTILE(amount, 0.9) FROM refresh_large %s GROUP BY 1, 2 ORDER BY 1",
            "SELECT buyer, SUM(amount) FROM refresh_large %s GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 5",
            "SELECT amount, COUNT(*) FROM refresh_large %s GROUP BY 1 ORDER BY 1");
    List<String> expected =
        queries.stream()
            .map(
                sql ->
                    SERVER.rows(
                        sql.formatted("WHERE ts < '2024-01-02 07:00' OR ts >= '2024-01-03 05:00'")))
            .toList();
    run("refresh", cube, "--from", "2024-01-02 07:00", "--to", "2024-01-03 05:00", "--empty")
        .succeeded();
    assertThat(queries.stream().map(sql -> SERVER.rows(sql.formatted("")))).isEqualTo(expected);
    assertThat(run("refresh", cube, "--from", "2024-01-01 03:00", "--to", "2024-02-01").succeeded())
        .contains("155,000 events before, 155,000 after (source: raw)");
    assertThat(queries.stream().map(sql -> SERVER.rows(sql.formatted("")))).isEqualTo(expected);
  }
}
