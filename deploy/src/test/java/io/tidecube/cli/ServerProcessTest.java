package io.tidecube.cli;

import static io.tidecube.testing.TestServer.sale;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tidecube.broker.Loopback;
import io.tidecube.server.Server;
import io.tidecube.server.ServerOptions;
import io.tidecube.testing.TestServer;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs serve and demo as real processes, and ends them as people and crashes do. */
class ServerProcessTest {
  private static final Duration PATIENCE = Duration.ofMinutes(5);
  private static final int INTERRUPTED = 130;

  @TempDir Path folder;
  private final List<Process> started = new ArrayList<>();

  private record Running(Process process, Path output) {
    String printed() throws IOException {
      return Files.readString(output);
    }

    TestServer awaitServer(String phrase) throws IOException {
      await().atMost(PATIENCE).until(() -> !process.isAlive() || printed().contains(phrase));
      Matcher url = Pattern.compile(phrase + " (http://[\\d.:]+)").matcher(printed());
      assertThat(url.find()).as(printed()).isTrue();
      return new TestServer(url.group(1));
    }

    int awaitExit() throws InterruptedException {
      assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
      return process.exitValue();
    }

    void pressCtrlC() throws Exception {
      assertThat(new ProcessBuilder("sh", "-c", "kill -INT " + process.pid()).start().waitFor())
          .isZero();
      assertThat(awaitExit()).isEqualTo(INTERRUPTED);
    }
  }

  @AfterEach
  void endProcesses() {
    started.forEach(process -> process.destroyForcibly().onExit().join());
  }

  @Test
  void countsEveryEventOnceThroughAKillAndStopsCleanly() throws Exception {
    List<String> events =
        IntStream.range(0, 20_000)
            .mapToObj(n -> sale("2025-03-0" + (1 + n % 9), "c" + n % 7, "b" + n % 1000, "0.01"))
            .toList();
    Running first = serve("--kafka-port", "0");
    TestServer server = first.awaitServer("ready at");
    server.api().apply(TestServer.salesCube("sales"));
    server.produce("sales", events);
    server.awaitRecords("sales", 20_000);

    Running rival = serve("--kafka-port", "0");
    assertThat(rival.awaitExit()).isEqualTo(Tidecube.FAILED);
    assertThat(rival.printed()).hasLineCount(1).contains("Another server");

    server.produce("sales", events);
    first.process.destroyForcibly().waitFor();

    Running second = serve("--kafka-port", "0");
    server = second.awaitServer("ready at");
    server.produce("sales", events);
    server.awaitRecords("sales", 60_000);
    assertThat(server.rows("SELECT COUNT(*), SUM(amount), COUNT(DISTINCT buyer) FROM sales"))
        .isEqualTo("[[60000,600.00,1000]]");
    second.pressCtrlC();
    assertThat(second.printed()).contains("Stopped").doesNotContain("ERROR", "Exception");
  }

  @Test
  void theDemoAnswersKeepsStreamingAndLeavesNothing() throws Exception {
    Running demo = start("demo", "--http-port", "0", "--pg-port", "0");
    TestServer server = demo.awaitServer("The console is at");
    assertThat(demo.printed())
        .contains("Top sellers", "next_week", "(5 rows")
        .doesNotContain("Warning", "ERROR", "Broker", "Endpoint");
    assertThat(server.status("shop").path("segments").properties())
        .filteredOn(level -> !level.getKey().equals("year"))
        .hasSize(4)
        .allMatch(level -> level.getValue().asInt() > 0);
    assertThat(server.api().get("cubes/shop/rejects").findValuesAsText("reason"))
        .hasSizeGreaterThanOrEqualTo(4);
    long accepted = server.status("shop").path("accepted").asLong();
    await()
        .atMost(PATIENCE)
        .until(() -> server.status("shop").path("accepted").asLong() > accepted);
    demo.pressCtrlC();
    assertThat(folder.resolve("tmp")).isDirectoryNotContaining("glob:**/tidecube-demo-*");
  }

  @Test
  void aTakenPortIsRefusedBeforeAnythingChanges() throws Exception {
    Path data = folder.resolve("untouched");
    try (ServerSocketChannel taken = Loopback.listen(0, "")) {
      int port = taken.socket().getLocalPort();
      Map.of(
              "--http-port", new ServerOptions(data, port, 0, 0, null),
              "--pg-port", new ServerOptions(data, 0, port, 0, null),
              "--kafka-port", new ServerOptions(data, 0, 0, port, null))
          .forEach(
              (option, options) ->
                  assertThatThrownBy(() -> Server.start(options))
                      .hasMessageContainingAll("port " + port, option));
    }
    assertThat(data).doesNotExist();
  }

  private Running serve(String... more) throws IOException {
    Stream<String> common =
        Stream.of(
            "serve",
            "--data",
            folder.resolve("my data").toString(),
            "--http-port",
            "0",
            "--pg-port",
            "0");
    return start(Stream.concat(common, Stream.of(more)).toArray(String[]::new));
  }

  private Running start(String... args) throws IOException {
    List<String> command = new ArrayList<>();
    // A build that runs in the background ignores SIGINT, and so would its children.
    if (new ProcessBuilder("env", "--default-signal=INT", "true")
            .start()
            .onExit()
            .join()
            .exitValue()
        == 0) {
      command.addAll(List.of("env", "--default-signal=INT"));
    }
    command.addAll(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx1g",
            "-XX:TieredStopAtLevel=1",
            "--enable-native-access=ALL-UNNAMED",
            "-Djava.io.tmpdir=" + Files.createDirectories(folder.resolve("tmp")),
            "-cp",
            System.getProperty("java.class.path"),
            Tidecube.class.getName()));
    command.addAll(List.of(args));
    Path output = folder.resolve("output-" + started.size());
    Process process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    started.add(process);
    return new Running(process, output);
  }
}
