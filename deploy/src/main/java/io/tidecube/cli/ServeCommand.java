package io.tidecube.cli;

import io.tidecube.server.Server;
import io.tidecube.server.ServerOptions;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description = "Run every role in one process, on 127.0.0.1, until Ctrl-C.",
    footer = {
      "  tidecube serve --data /var/lib/tidecube",
      "  TIDECUBE_HEAP=8g tidecube serve --kafka localhost:9092"
    })
final class ServeCommand extends ServerCommand {
  private static final int KAFKA_PORT = 9092;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      order = 1,
      description = "Where everything is stored. Default: ${DEFAULT-VALUE}.")
  Path data = Path.of("tidecube-data");

  @Option(
      names = "--kafka-port",
      paramLabel = "PORT",
      order = 12,
      description = "For the embedded broker. Default: ${DEFAULT-VALUE}.")
  int kafkaPort = KAFKA_PORT;

  @Option(
      names = "--kafka",
      paramLabel = "HOST:PORT",
      order = 13,
      description = "Use these brokers, separated by commas, and embed none.")
  @Nullable String kafka;

  @Override
  void run(Terminal terminal) throws InterruptedException {
    Server server =
        startUntilExit(
            new ServerOptions(data, httpPort, pgPort, kafkaPort, kafka), () -> {}, () -> {});
    terminal.print(
        "Tidecube is ready at "
            + server.url()
            + ", with Kafka at "
            + server.kafka()
            + " and data in "
            + data.toAbsolutePath().normalize());
    awaitExit(terminal);
  }
}
