package io.tidecube.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidecube.http.ServerRole;
import io.tidecube.testing.DuckDb;
import io.tidecube.testing.TestServer;
import io.tidecube.testing.processes.Child;
import io.tidecube.testing.processes.FlinkCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Jobs from the job jar, on Flink processes that have none of Tidecube's classes. */
@EnabledIfSystemProperty(
    named = "tidecube.job.jar",
    matches = ".+",
    disabledReason = "needs the job jar: ./mvnw -Pjob-jar verify")
class SessionClusterTest {
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  static Path logs;

  private static FlinkCluster flink;

  @TempDir Path folder;
  private TestCluster cluster;
  private TestServer reader;

  @BeforeAll
  static void startFlink() {
    flink = new FlinkCluster(logs, 1);
  }

  @AfterAll
  static void stopFlink() {
    flink.close();
  }

  @BeforeEach
  void createCube() throws IOException {
    cluster = new TestCluster(folder);
    reader = new TestServer(cluster.start(section(""), ServerRole.QUERY).url());
    cluster.send(200);
    reader.api().apply(TestServer.salesCube(cluster.cube));
    flink.awaitReady();
  }

  @AfterEach
  void stopServers() {
    cluster.close();
  }

  private static String section(String more) {
    return "{rest: 'http://%s', %s}".formatted(flink.address(), more);
  }

  private List<JsonNode> jobs(String title, String state) {
    return flink
        .get("/jobs/overview")
        .path("jobs")
        .valueStream()
        .filter(job -> job.path("name").asText().startsWith(cluster.cube + ", " + title))
        .filter(job -> job.path("state").asText().equals(state))
        .toList();
  }

  private void sendAndCheck() {
    cluster.send(200);
    cluster.awaitExactAnswer(reader);
  }

  @Test
  void rescalesAndRestoresAnOldSavepointWithoutCountingTwice() throws IOException {
    Server control = cluster.start(section("parallelism: 1"), ServerRole.CONTROL);
    sendAndCheck();
    String job = "/jobs/" + jobs("epoch", "RUNNING").get(0).path("jid").asText();
    String request = "{\"target-directory\": \"" + folder.resolve("savepoints").toUri() + "\"}";
    String trigger = flink.send("POST", job + "/savepoints", request).path("request-id").asText();
    String savepoint =
        await()
            .atMost(Duration.ofMinutes(1))
            .until(
                () -> flink.get(job + "/savepoints/" + trigger).at("/operation/location").asText(),
                location -> !location.isEmpty());
    sendAndCheck();

    cluster.stop(control);
    cluster.start(
        section("parallelism: 4, properties: {execution.state-recovery.path: '" + savepoint + "'}"),
        ServerRole.CONTROL);
    sendAndCheck();
    JsonNode restored = jobs("epoch", "RUNNING").get(0);
    assertThat(restored.at("/tasks/total").asInt()).isEqualTo(9);
    assertThat(
            flink
                .get("/jobs/" + restored.path("jid").asText() + "/checkpoints")
                .at("/latest/restored/is_savepoint")
                .asBoolean())
        .isTrue();
  }

  @Test
  void goesOnByItselfAfterFlinkDies() throws IOException {
    cluster.start(section(""), ServerRole.CONTROL);
    sendAndCheck();
    Child taskManager = flink.taskManagers().get(0);
    taskManager.kill();
    taskManager.start();
    sendAndCheck();

    flink.jobManager().kill();
    cluster.awaitStatus(
        reader, "waiting", "Flink at http://" + flink.address() + " does not answer");
    flink.jobManager().start();
    sendAndCheck();
    await().atMost(Duration.ofMinutes(1)).until(() -> jobs("epoch", "RUNNING").size() == 1);
  }

  @Test
  void compactsAndLoadsInBatchJobs() throws Exception {
    TestServer control =
        new TestServer(cluster.start(section("batch_above: 0"), ServerRole.CONTROL).url());
    sendAndCheck();
    String cube = "cubes/" + cluster.cube;
    reader.api().post(cube + "/compact", Map.of("level", "month", "wait", true));
    assertThat(reader.status(cluster.cube).at("/segments/month").asInt()).isOne();
    assertThat(jobs("compaction", "FINISHED")).isNotEmpty();
    cluster.awaitExactAnswer(reader);

    String day = "from=2024-03-01&to=2024-03-04&wait=true";
    control.api().post(cube + "/refresh?source=kafka&" + day, Map.of());

    cluster.awaitExactAnswer(reader);

    Path json = Files.write(folder.resolve("sales.json"), cluster.newSales(30_000));
    Path parquet = folder.resolve("sales.parquet");
    try (var duck = DuckDb.connect();
        var statement = duck.createStatement()) {
      Path more = Files.write(folder.resolve("more.json"), cluster.newSales(500));
      statement.execute("COPY (FROM read_json('%s')) TO '%s'".formatted(more, parquet));
    }
    for (Path file : List.of(json, parquet)) {
      JsonNode job =
          control
              .api()
              .upload(
                  cube + "/backfill?append=true&wait=true&name=" + file.getFileName(),
                  "application/octet-stream",
                  out -> Files.copy(file, out));
      assertThat(job.at("/result/accepted").asInt()).isEqualTo(file.equals(json) ? 30_000 : 500);
    }
    cluster.awaitExactAnswer(reader);
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                jobs("backfill", "FINISHED").size() == 2
                    && jobs("refresh", "FINISHED").size() == 1);
    try (Stream<Path> stored = Files.walk(folder.resolve("files"))) {
      assertThat(stored).noneMatch(file -> file.toString().contains("upload"));
    }

    assertThatThrownBy(
            () ->
                control
                    .api()
                    .upload(
                        cube + "/backfill?wait=true&name=bad.json",
                        "application/json",
                        out -> out.write("{\"ts\": \"never\"}".getBytes(UTF_8))))
        .hasMessageContaining("bad.json does not fit cube");
  }
}
