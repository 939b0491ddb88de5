package io.tidecube.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.tidecube.server.Server;
import io.tidecube.server.ServerOptions;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** A command that runs a server in this process, until the process is told to end. */
abstract class ServerCommand extends Subcommand {
  /** A stop that takes longer is abandoned, which loses nothing. */
  private static final Duration STOP_LIMIT = Duration.ofSeconds(10);

  @Option(
      names = "--http-port",
      paramLabel = "PORT",
      converter = ServerCommand.Port.class,
      order = 10,
      description = "For the HTTP API. Default: ${DEFAULT-VALUE}. 0 takes any free port.")
  int httpPort = 7070;

  @Option(
      names = "--pg-port",
      paramLabel = "PORT",
      converter = ServerCommand.Port.class,
      order = 11,
      description = "For PostgreSQL clients. Default: ${DEFAULT-VALUE}. 0 takes any free port.")
  int pgPort = 5433;

  /**
   * Starts a server that stops with the process. The clean-up runs after it has, or has failed to
   * start.
   */
  static Server startUntilExit(ServerOptions options, Runnable beforeStop, Runnable cleanUp) {
    CompletableFuture<Optional<Server>> started = new CompletableFuture<>();
    Runnable stop =
        () -> {
          beforeStop.run();
          started
              .thenAcceptAsync(server -> server.ifPresent(Server::close))
              .completeOnTimeout(null, STOP_LIMIT.toMillis(), TimeUnit.MILLISECONDS)
              .whenComplete((unusedResult, unusedFailure) -> cleanUp.run())
              .join();
        };
    Runtime.getRuntime().addShutdownHook(new Thread(stop, "tidecube-stop"));
    try {
      Server server = Server.start(options);
      started.complete(Optional.of(server));
      return server;
    } finally {
      started.complete(Optional.empty());
    }
  }

  /** What {@code --json} prints once the server is ready. */
  static JsonNode addresses(Server server) {
    return JsonNodeFactory.instance
        .objectNode()
        .put("url", server.url())
        .put("pg_port", server.postgresPort())
        .put("kafka", server.kafka());
  }

  static void awaitExit(Terminal terminal) throws InterruptedException {
    terminal.out().flush();
    Thread.currentThread().join();
  }

  /** Reads a port's number. */
  static final class Port implements ITypeConverter<Integer> {
    private static final int MAX = 65_535;

    @Override
    public Integer convert(String text) {
      if (!text.matches("\\d{1,5}") || Integer.parseInt(text) > MAX) {
        throw new TypeConversionException("a port is from 0 to " + MAX + ", not " + text + ".");
      }
      return Integer.valueOf(text);
    }
  }
}
