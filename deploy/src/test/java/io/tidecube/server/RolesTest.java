package io.tidecube.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidecube.catalog.Catalog;
import io.tidecube.http.ServerRole;
import io.tidecube.testing.TestServer;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Servers with different roles on one store. Flink runs inside the control servers. */
class RolesTest {
  private static final String FLINK = "{parallelism: 1}";

  @TempDir Path folder;

  @Test
  void aQueryServerKnowsAllThatTheLeaderDoesAndOutlivesIt() throws Exception {
    try (TestCluster cluster = new TestCluster(folder);
        Catalog catalog = cluster.openCatalog()) {
      String cube = cluster.cube;
      TestServer reader = new TestServer(cluster.start(FLINK, ServerRole.QUERY).url());
      cluster.send(50);
      reader.api().apply(TestServer.salesCube(cube));
      cluster.awaitStatus(reader, "waiting", "Nothing is ingesting this cube");

      Server first = cluster.start(FLINK, ServerRole.CONTROL);
      cluster.awaitExactAnswer(reader);
      long epoch = catalog.snapshot(cube).state().epoch();
      Server second = cluster.start(FLINK, ServerRole.CONTROL);
      TestServer standby = new TestServer(second.url());
      TestServer.shared()
          .produce(cube, Collections.nCopies(60, TestServer.sale("never", "a", "b", "1")));
      for (TestServer server : List.of(reader, standby, new TestServer(first.url()))) {
        cluster.awaitStatus(server, "degraded", "tidecube rejects " + cube);
        server.awaitRecords(cube, 110);
        JsonNode status = server.status(cube);
        assertThat(status.path("rejects_by_reason").toString()).isEqualTo("{\"ts\":60}");
        assertThat(status.path("null_rates").path("city").asDouble(-1)).isZero();
      }
      assertThat(catalog.snapshot(cube).state().epoch()).isEqualTo(epoch);

      assertThatThrownBy(() -> standby.rows("SELECT 1"))
          .hasMessageContaining("--roles include query");
      assertThat(second.postgresPort()).isZero();
      assertThatThrownBy(() -> reader.api().post("cubes/" + cube + "/rejects/replay", Map.of()))
          .hasMessageContaining("--roles include control");

      cluster.stop(first);
      cluster.send(50);
      cluster.awaitExactAnswer(reader);
      reader.api().post("cubes/" + cube + "/compact", Map.of("wait", true));
      assertThat(reader.status(cube).path("segments").path("month").asInt()).isOne();

      cluster.stop(second);
      cluster.send(7);
      cluster.awaitStatus(reader, "waiting", "Nothing is ingesting this cube");
      String tag = "{cube=\"" + cube + "\"";
      await()
          .atMost(Duration.ofSeconds(30))
          .untilAsserted(
              () ->
                  assertThat(URI.create(reader.url() + "/metrics").toURL().openStream())
                      .asString(UTF_8)
                      .contains(
                          "tidecube_ingestion_lag_records" + tag + "} 7.0",
                          "tidecube_ingestion_rejects_total" + tag + ",reason=\"ts\"} 60.0",
                          "tidecube_ingestion_last_commit_age_seconds" + tag,
                          "tidecube_compaction_backlog_bytes" + tag + "} 0.0"));
    }
  }
}
