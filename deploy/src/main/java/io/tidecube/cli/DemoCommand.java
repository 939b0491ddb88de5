package io.tidecube.cli;

import io.tidecube.client.ApiClient;
import io.tidecube.demo.Demo;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.server.Server;
import io.tidecube.server.ServerOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description = "Run a server in a temporary folder, with a shop's history and a live stream.",
    footer = {"  tidecube demo", "  tidecube demo --http-port 7171"})
final class DemoCommand extends ServerCommand {
  @Option(
      names = "--kafka-port",
      paramLabel = "PORT",
      converter = ServerCommand.Port.class,
      order = 12,
      description = "For the embedded broker. Default: any free port.")
  int kafkaPort;

  @Override
  void run(Terminal terminal) throws InterruptedException {
    Path folder = temporaryFolder();
    terminal.say("Starting Tidecube, and a shop with some months of history...");
    Demo demo = new Demo(Instant.now());
    Server server =
        startUntilExit(
            new ServerOptions(folder, httpPort, pgPort, kafkaPort, null),
            demo::stop,
            () -> FileUtils.deleteQuietly(folder.toFile()));
    ApiClient api = new ApiClient(server.url());
    terminal.say("Loading the history...");
    demo.start(api, server.kafka());
    for (Demo.Question question : json ? List.<Demo.Question>of() : Demo.QUESTIONS) {
      terminal.print("\n-- " + question.title() + "\n" + question.sql() + ";\n");
      ResultFormat.TABLE.print(terminal, api.post("sql", Map.of("sql", question.sql())));
    }
    terminal.say("\nCompacting the history into months, weeks and days...");
    demo.compact(api);
    demo.awaitStream(api);
    show(terminal, addresses(server), () -> terminal.print(invitation(server)));
    awaitExit(terminal);
  }

  private String invitation(Server server) {
    return """

        A sale has just begun, and its events keep arriving. In another terminal, try:
          bin/tidecube sql%1$s "SELECT COUNT(*), MAX(ts) FROM shop"
          bin/tidecube status%1$s
          bin/tidecube rejects shop%1$s
          psql -h 127.0.0.1 -p %4$s tidecube
        Dashboards connect as to PostgreSQL, with any user name: jdbc:postgresql://127.0.0.1:%4$s/tidecube
        Kafka is at %3$s. Ctrl-C stops the demo and deletes its data.

        The console is at %2$s"""
        .formatted(
            httpPort == 7070 ? "" : " --server " + server.url(),
            server.url(),
            server.kafka(),
            server.postgresPort());
  }

  private static Path temporaryFolder() {
    try {
      return Files.createTempDirectory("tidecube-demo-");
    } catch (IOException failure) {
      throw new TidecubeException(
          ErrorCode.INTERNAL, "Cannot create a temporary folder: " + failure, failure);
    }
  }
}
