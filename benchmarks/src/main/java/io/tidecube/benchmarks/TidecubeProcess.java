package io.tidecube.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidecube.client.ApiClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code bin/tidecube serve} with its default settings, used through HTTP. */
final class TidecubeProcess implements Engine {
  private final Workload workload;
  private final String cube;
  private final List<String> queries;
  private final ServerProcess server;
  private final ApiClient api;

  /** Reads from the given brokers, or from an embedded one for null. */
  TidecubeProcess(Workload workload, Path data, @Nullable String brokers) throws IOException {
    this.workload = workload;
    cube = workload.cube().name();
    queries = workload.queries();
    List<String> kafka =
        brokers == null ? List.of("--kafka-port", "0") : List.of("--kafka", brokers);
    server = new ServerProcess(data, kafka, workload.log("tidecube"));
    api = server.api();
  }

  ApiClient api() {
    return api;
  }

  String brokers() {
    return server.brokers();
  }

  JsonNode status() {
    return server.status(cube);
  }

  long count() throws IOException {
    return api.post(
            "sql", Map.of("sql", "SELECT COUNT(*) FROM " + workload.cube().name(), "cache", false))
        .at("/rows/0/0")
        .asLong();
  }

  /** Applies the cube, and returns the seconds until all events are committed, and so queryable. */
  double ingest(long events) throws IOException, InterruptedException {
    long start = System.nanoTime();
    api.apply(workload.cubeFile());
    server.awaitEvents(cube, events);
    double seconds = Benchmarks.secondsSince(start);
    requireCount(events);
    return seconds;
  }

  /**
   * Applies the cube with no topic, and returns the seconds from sending the file until it is
   * queryable.
   */
  double backfill(long events) throws Exception {
    ObjectNode file = (ObjectNode) api.parse(workload.cube().json().getBytes(UTF_8));
    api.apply(file.without("source").toString());
    workload.events();
    long start = System.nanoTime();
    sendFile();
    double seconds = Benchmarks.secondsSince(start);
    requireCount(events);
    return seconds;
  }

  void sendFile() throws Exception {
    server.upload("cubes/" + cube + "/backfill?wait=true&name=events.jsonl", workload.events());
  }

  void requireCount(long events) throws IOException {
    long count = count();
    if (count != events) {
      throw new IllegalStateException("The cube counts " + count + " events, not " + events);
    }
  }

  /** Compacts to months, and returns the seconds it took. */
  double compact() {
    return server.timeJob(cube, "compact", Map.of("level", "month"));
  }

  double optimize() {
    return server.timeJob(cube, "optimize", Map.of());
  }

  @Override
  public Answer ask(int query) {
    return server.ask(queries.get(query));
  }

  @Override
  public long storedBytes() {
    return status().path("bytes").asLong();
  }

  @Override
  public void close() {
    server.close();
  }
}
