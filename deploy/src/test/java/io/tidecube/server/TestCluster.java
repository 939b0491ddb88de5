package io.tidecube.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CatalogAddress;
import io.tidecube.cluster.ClusterConfig;
import io.tidecube.http.ServerRole;
import io.tidecube.query.QueryLimits;
import io.tidecube.testing.TestPostgres;
import io.tidecube.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;

/**
 * A store in PostgreSQL and a folder, the servers that a test starts on it, and one cube's oracle.
 */
final class TestCluster implements AutoCloseable {
  final String cube = "sales_" + UUID.randomUUID().toString().substring(0, 8);

  private final Path folder;
  private final CatalogAddress.Postgres database = TestPostgres.newCatalog();
  private final List<Server> servers = new ArrayList<>();
  private final SplittableRandom random = new SplittableRandom(3);
  private final Set<String> buyers = new HashSet<>();
  private long events;
  private long amounts;
  private int started;

  TestCluster(Path folder) {
    this.folder = folder;
  }

  /** Writes a config file with a given flink section. */
  Path config(String flink) throws IOException {
    return Files.writeString(
        folder.resolve("cluster.yaml"),
        """
        catalog:
          url: %s
          user: %s
          password: ${env:TIDECUBE_TEST_SECRET}
        files: {url: files}
        kafka: {brokers: "%s"}
        flink: %s
        """
            .formatted(database.url(), database.user(), TestServer.shared().kafka(), flink));
  }

  Server start(String flink, ServerRole... roles) throws IOException {
    var member = new ServerOptions.Member(ClusterConfig.read(config(flink)), Set.of(roles));
    Path scratch = folder.resolve("scratch-" + started++);
    Server server =
        Server.start(
            new ServerOptions(
                scratch,
                0,
                0,
                0,
                null,
                null,
                Exposure.LOOPBACK,
                QueryLimits.forThisMachine(),
                member));
    servers.add(server);
    return server;
  }

  void stop(Server server) {
    servers.remove(server);
    server.close();
  }

  Catalog openCatalog() throws IOException {
    return Catalog.open(ClusterConfig.read(config("{}")).store());
  }

  /** Sales of three days, which the cube is expected to hold from now on. */
  List<String> newSales(int count) {
    List<String> sales = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      String buyer = "buyer " + random.nextInt(5000);
      int amount = random.nextInt(1000);
      buyers.add(buyer);
      amounts += amount;
      events++;
      String time = "2024-03-0%sT10:00:00Z".formatted(1 + random.nextInt(3));
      sales.add(TestServer.sale(time, "city " + random.nextInt(5), buyer, String.valueOf(amount)));
    }
    return sales;
  }

  void send(int count) {
    TestServer.shared().produce(cube, newSales(count));
  }

  void awaitExactAnswer(TestServer reader) {
    await()
        .atMost(Duration.ofMinutes(3))
        .until(() -> reader.status(cube), status -> status.path("accepted").asLong() >= events);
    assertThat(
            reader.rows("SELECT COUNT(*), SUM(amount)::bigint, COUNT(DISTINCT buyer) FROM " + cube))
        .isEqualTo("[[%s,%s,%s]]".formatted(events, amounts, buyers.size()));
  }

  void awaitStatus(TestServer reader, String state, String error) {
    await()
        .atMost(Duration.ofMinutes(2))
        .untilAsserted(
            () -> {
              JsonNode status = reader.status(cube);
              assertThat(status.path("state").asText()).as("%s", status).isEqualTo(state);
              assertThat(status.path("error").asText()).contains(error);
            });
  }

  @Override
  public void close() {
    servers.forEach(Server::close);
  }
}
