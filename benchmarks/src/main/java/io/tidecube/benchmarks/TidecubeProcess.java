package io.tidecube.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidecube.client.ApiClient;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** {@code bin/tidecube serve} with its default settings, used through HTTP. */
final class TidecubeProcess implements Engine {
  private static final long POLL_MILLIS = 100;
  private static final int SEND_BYTES = 1 << 18;
  private static final Duration STALL_LIMIT = Duration.ofMinutes(2);

  private final Workload workload;
  private final String cubePath;
  private final List<String> queries;
  private final Child server;
  private final ApiClient api;

  /** Reads from the given brokers, or from an embedded one for null. */
  TidecubeProcess(Workload workload, Path data, @Nullable String brokers) throws IOException {
    this.workload = workload;
    cubePath = "cubes/" + workload.cube().name();
    queries = workload.queries();
    List<String> command =
        new ArrayList<>(
            List.of(
                Benchmarks.root().resolve("bin/tidecube").toString(),
                "serve",
                "--data",
                data.toString()));
    command.addAll(List.of("--http-port", "0", "--pg-port", "0"));
    command.addAll(brokers == null ? List.of("--kafka-port", "0") : List.of("--kafka", brokers));
    server = new Child(new ProcessBuilder(command), workload.log("tidecube"));
    Matcher url = Pattern.compile("ready at (http://[\\d.:]+)").matcher("");
    while (!url.find()) {
      url.reset(server.readLine());
    }
    api = new ApiClient(url.group(1));
  }

  ApiClient api() {
    return api;
  }

  JsonNode status() {
    JsonNode status = api.get(cubePath + "/status");
    if (status.path("state").asText().equals("failed") || status.path("rejected").asLong() > 0) {
      throw new IllegalStateException("The cube does not take the events: " + status);
    }
    return status;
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
    long accepted = 0;
    long advanced = start;
    while (accepted < events) {
      Thread.sleep(POLL_MILLIS);
      JsonNode status = status();
      if (status.path("accepted").asLong() > accepted) {
        accepted = status.path("accepted").asLong();
        advanced = System.nanoTime();
      } else if (Benchmarks.secondsSince(advanced) > STALL_LIMIT.toSeconds()) {
        throw new IllegalStateException("Ingestion has stalled: " + status);
      }
    }
    double seconds = Benchmarks.secondsSince(start);
    requireCount(events);
    return seconds;
  }

  /**
   * Applies the cube with no topic, and returns the seconds from sending the file until it is
   * queryable.
   */
  double backfill(long events) throws Exception {
    ObjectNode cube = (ObjectNode) api.parse(workload.cube().json().getBytes(UTF_8));
    api.apply(cube.without("source").toString());
    workload.events();
    long start = System.nanoTime();
    sendFile();
    double seconds = Benchmarks.secondsSince(start);
    requireCount(events);
    return seconds;
  }

  void sendFile() throws Exception {
    Path file = workload.events();
    api.upload(
        cubePath + "/backfill?wait=true&name=events.jsonl",
        "application/jsonl",
        out -> {
          try (InputStream events = Files.newInputStream(file)) {
            IOUtils.copy(events, out, SEND_BYTES);
          }
        });
  }

  void requireCount(long events) throws IOException {
    long count = count();
    if (count != events) {
      throw new IllegalStateException("The cube counts " + count + " events, not " + events);
    }
  }

  /** Compacts to months, and returns the seconds it took. */
  double compact() {
    return timeJob("compact", Map.of("level", "month"));
  }

  double optimize() {
    return timeJob("optimize", Map.of());
  }

  private double timeJob(String call, Map<String, ?> arguments) {
    long start = System.nanoTime();
    api.post(cubePath + "/" + call + "?wait=true", arguments);
    return Benchmarks.secondsSince(start);
  }

  @Override
  public Answer ask(int query) {
    long start = System.nanoTime();
    byte[] bytes = api.postUnparsed("sql", Map.of("sql", queries.get(query), "cache", false));
    double millis = 1000 * Benchmarks.secondsSince(start);
    JsonNode reply = api.parse(bytes);
    return new Answer(Answer.rowsOf(reply.path("rows")), reply.path("exact").asBoolean(), millis);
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
