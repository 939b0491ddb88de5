package io.tidecube.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidecube.client.ApiClient;
import io.tidecube.client.EventSender;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;

/** {@code bin/tidecube serve} with its default settings, on free ports. */
final class ServerProcess implements AutoCloseable {
  private static final long POLL_MILLIS = 100;
  private static final int SEND_BYTES = 1 << 18;
  private static final Duration STALL_LIMIT = Duration.ofMinutes(2);
  private static final Pattern READY =
      Pattern.compile("ready at (http://[\\d.:]+).* PostgreSQL port (\\d+)");

  private final Child child;
  private final Matcher ready = READY.matcher("");
  private final ApiClient api;

  ServerProcess(Path data, List<String> options, Path log) throws IOException {
    List<String> command = command("serve", "--data", data.toString());
    command.addAll(List.of("--http-port", "0", "--pg-port", "0"));
    command.addAll(options);
    child = new Child(new ProcessBuilder(command), log);
    while (!ready.find()) {
      ready.reset(child.readLine());
    }
    api = new ApiClient(url());
  }

  static List<String> command(String... arguments) {
    List<String> command = new ArrayList<>(List.of(arguments));
    command.add(0, Benchmarks.root().resolve("bin/tidecube").toString());
    return command;
  }

  ApiClient api() {
    return api;
  }

  String url() {
    return ready.group(1);
  }

  String jdbcUrl() {
    return "jdbc:postgresql://127.0.0.1:" + ready.group(2) + "/tidecube?user=benchmark";
  }

  ProcessHandle process() {
    return child.handle();
  }

  JsonNode status(String cube) {
    JsonNode status = api.get("cubes/" + cube + "/status");
    if (status.path("state").asText().equals("failed") || status.path("rejected").asLong() > 0) {
      throw new IllegalStateException("The cube does not take the events: " + status);
    }
    return status;
  }

  /** Waits until so many events are committed, and so queryable. */
  void awaitEvents(String cube, long events) throws InterruptedException {
    long accepted = 0;
    long advanced = System.nanoTime();
    while (accepted < events) {
      Thread.sleep(POLL_MILLIS);
      JsonNode status = status(cube);
      if (status.path("accepted").asLong() > accepted) {
        accepted = status.path("accepted").asLong();
        advanced = System.nanoTime();
      } else if (Benchmarks.secondsSince(advanced) > STALL_LIMIT.toSeconds()) {
        throw new IllegalStateException("Ingestion has stalled: " + status);
      }
    }
  }

  String brokers() {
    return api.get("server").path("kafka").asText();
  }

  /** Sends events to a topic of the server's own broker. */
  void produce(String topic, long events, LongFunction<byte[]> event) {
    try (EventSender sender = new EventSender(brokers(), topic)) {
      for (long number = 0; number < events; number++) {
        sender.send(event.apply(number));
      }
      sender.flush();
    }
  }

  void upload(String path, Path file) {
    api.upload(
        path,
        "application/octet-stream",
        out -> {
          try (InputStream in = Files.newInputStream(file)) {
            IOUtils.copy(in, out, SEND_BYTES);
          }
        });
  }

  /** Runs a job to its end, and returns the seconds it took. */
  double timeJob(String cube, String call, Map<String, ?> arguments) {
    long start = System.nanoTime();
    api.post("cubes/" + cube + "/" + call + "?wait=true", arguments);
    return Benchmarks.secondsSince(start);
  }

  /** Through HTTP, with the caches of results off. */
  Answer ask(String sql) {
    long start = System.nanoTime();
    byte[] bytes = api.postUnparsed("sql", Map.of("sql", sql, "cache", false));
    double millis = 1000 * Benchmarks.secondsSince(start);
    JsonNode reply = api.parse(bytes);
    return new Answer(Answer.rowsOf(reply.path("rows")), reply.path("exact").asBoolean(), millis);
  }

  @Override
  public void close() {
    child.close();
  }
}
