package io.tidecube.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What a server holds and spends when it has nothing to do. */
record Footprint(ServerProcess server, Figures figures) {
  private static final int IDLE_CUBES = 30;
  private static final Duration SETTLING = Duration.ofSeconds(8);
  private static final Duration WATCHING = Duration.ofSeconds(8);

  private static final String CUBE =
      """
      name: %1$s
      source: {topic: %1$s}
      time: {column: ts, format: epoch_seconds, grain: hour}
      columns: {id: varchar}
      measures: [count_distinct(id)]
      """;

  private static byte[] event(long number) {
    return ("{\"ts\":" + (1_750_000_000 + number / 10) + ",\"id\":\"" + Trips.idOf(number) + "\"}")
        .getBytes(UTF_8);
  }

  /** Streams events that each bring a new value, and weighs the heap that then stays in use. */
  void dictionary(long values) throws Exception {
    server.produce("ids", values, Footprint::event);
    long before = liveBytes();
    double seconds =
        Duel.seconds(
            () -> {
              server.api().apply(CUBE.formatted("ids"));
              server.awaitEvents("ids", values);
            });
    figures.time(
        Figures.format("Ingestion of %,d distinct values", values),
        seconds,
        null,
        Figures.rate(values, seconds));
    long held = liveBytes() - before;
    figures.amount(
        "The heap that their dictionary holds",
        Figures.megabytes(held),
        "",
        held / values + " bytes for a value of " + Trips.idOf(0).length());
    figures.compare(
        "The distinct values",
        server.ask("SELECT COUNT(DISTINCT id) FROM ids"),
        new Answer(List.of(List.of(String.valueOf(values))), true, 0));
    server.api().delete("cubes/ids");
  }

  void idleCubes() throws Exception {
    List<String> cubes = IntStream.range(0, IDLE_CUBES).mapToObj(n -> "idle" + n).toList();
    for (String cube : cubes) {
      server.produce(cube, 1, Footprint::event);
      server.api().apply(CUBE.formatted(cube));
    }
    for (String cube : cubes) {
      server.awaitEvents(cube, 1);
    }
    Thread.sleep(SETTLING.toMillis());
    Duration before = cpu();
    Thread.sleep(WATCHING.toMillis());
    figures.amount(
        IDLE_CUBES + " idle cubes",
        100 * cpu().minus(before).toMillis() / WATCHING.toMillis() + "% of a core",
        "",
        ask("PerfCounter.print", "java.threads.live=(\\d+)")
            + " threads and "
            + Figures.megabytes(liveBytes())
            + " of heap");
    cubes.forEach(cube -> server.api().delete("cubes/" + cube));
  }

  private Duration cpu() {
    return server.process().info().totalCpuDuration().orElseThrow();
  }

  private long liveBytes() throws IOException {
    return ask("GC.class_histogram", "Total +\\d+ +(\\d+)");
  }

  /** A number from the server's JVM. */
  private long ask(String command, String pattern) throws IOException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    Process process =
        new ProcessBuilder(jcmd, String.valueOf(server.process().pid()), command).start();
    String reply = new String(process.getInputStream().readAllBytes(), UTF_8);
    return Long.parseLong(
        Pattern.compile(pattern).matcher(reply).results().findFirst().orElseThrow().group(1));
  }
}
