package io.tidecube.cli;

import io.tidecube.client.ApiClient;
import io.tidecube.demo.Demo;
import io.tidecube.server.Server;
import io.tidecube.server.ServerOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;

/**
 * Runs the demo's steps on free ports and ends, so that the launcher can archive the classes that a
 * server loads.
 */
final class ServerRehearsal {
  /** On a machine that is this slow, what has been loaded by then will do. */
  private static final Duration LIMIT = Duration.ofSeconds(30);

  private ServerRehearsal() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    CompletableFuture.delayedExecutor(LIMIT.toSeconds(), TimeUnit.SECONDS)
        .execute(() -> System.exit(0));
    int status = 1;
    try {
      rehearse(Files.createTempDirectory("tidecube-rehearsal-"));
      status = 0;
    } finally {
      System.exit(status);
    }
  }

  private static void rehearse(Path folder) throws InterruptedException {
    Demo demo = new Demo(Instant.now());
    Server server =
        ServerCommand.startUntilExit(
            new ServerOptions(folder, 0, 0, 0, null),
            demo::stop,
            () -> FileUtils.deleteQuietly(folder.toFile()));
    ApiClient api = new ApiClient(server.url());
    demo.start(api, server.kafka());
    demo.compact(api);
    Demo.QUESTIONS.forEach(question -> api.post("sql", Map.of("sql", question.sql())));
    demo.awaitStream(api);
  }
}
