package io.tidecube.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidecube.client.ApiClient;
import io.tidecube.client.EventSender;
import io.tidecube.server.Server;
import io.tidecube.server.ServerOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** A running server, as a test sees it: through its HTTP API and its broker. */
public record TestServer(String url, ApiClient api) {
  private static TestServer shared;

  public TestServer(String url) {
    this(url, new ApiClient(url));
  }

  /** Options for a server on free ports, with an embedded broker. */
  public static ServerOptions options(Path data) {
    return new ServerOptions(data, 0, 0, 0, null);
  }

  /** One server in this process for all tests, each of which uses cubes and topics of its own. */
  public static synchronized TestServer shared() {
    if (shared == null) {
      Path data = Path.of("target", "shared-server");
      FileUtils.deleteQuietly(data.toFile());
      shared = new TestServer(Server.start(options(data)).url());
    }
    return shared;
  }

  /** A small cube on a topic of the same name, for events like {@link #sale}'s. */
  public static String salesCube(String name) {
    return """
        name: %1$s
        source: {topic: %1$s}
        time: {column: ts, grain: hour}
        columns: {city: varchar, buyer: varchar, amount: "decimal(12,2)"}
        dimensions: [city]
        measures: [sum(amount), count_distinct(buyer), percentile(amount)]
        """
        .formatted(name);
  }

  public static String sale(String time, String city, String buyer, String amount) {
    return "{\"ts\":\"%s\",\"city\":\"%s\",\"buyer\":\"%s\",\"amount\":%s}"
        .formatted(time, city, buyer, amount);
  }

  public String kafka() {
    return api.get("server").path("kafka").asText();
  }

  public void produce(String topic, List<String> records) {
    try (EventSender sender = new EventSender(kafka(), topic)) {
      records.forEach(record -> sender.send(record.getBytes(UTF_8)));
      sender.flush();
    }
  }

  /** Creates a {@link #salesCube}, and waits until it holds the records. */
  public void load(String cube, String... records) {
    produce(cube, List.of(records));
    api.apply(salesCube(cube));
    awaitRecords(cube, records.length);
  }

  public JsonNode status(String cube) {
    return api.get("cubes/" + cube + "/status");
  }

  /** Waits until the cube has counted exactly so many records, of whatever kind. */
  public void awaitRecords(String cube, long records) {
    await()
        .atMost(Duration.ofSeconds(90))
        .pollInterval(Duration.ofMillis(25))
        .untilAsserted(
            () -> {
              JsonNode status = status(cube);
              long counted =
                  Stream.of("accepted", "rejected", "tombstones", "filtered")
                      .mapToLong(kind -> status.path(kind).asLong())
                      .sum();
              assertThat(counted).as("%s", status).isEqualTo(records);
            });
  }

  /** A query's rows, as compact JSON. */
  public String rows(String sql) {
    return api.post("sql", Map.of("sql", sql)).path("rows").toString();
  }
}
