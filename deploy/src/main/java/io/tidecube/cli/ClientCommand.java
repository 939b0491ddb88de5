package io.tidecube.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidecube.client.ApiClient;
import io.tidecube.client.Credentials;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that talks to a running server. */
abstract class ClientCommand extends Subcommand {
  @Option(
      names = "--server",
      paramLabel = "URL",
      order = 100,
      description = "The server. Default: TIDECUBE_SERVER, or else http://127.0.0.1:7070.")
  @Nullable String server;

  @Option(names = "--json", order = 101, description = "Print JSON, for scripts.")
  boolean json;

  ApiClient api() {
    return api(server, root().environment);
  }

  static ApiClient api(@Nullable String server, Map<String, String> environment) {
    String usual = environment.getOrDefault("TIDECUBE_SERVER", "");
    return new ApiClient(
        server != null ? server : usual.isBlank() ? "http://127.0.0.1:7070" : usual,
        Credentials.from(environment));
  }

  static String cubePath(String cube) {
    return "cubes/" + ApiClient.escape(cube);
  }

  /** Prints a reply as JSON if that was asked for, and otherwise in the given way. */
  void show(Terminal terminal, JsonNode reply, Runnable forPeople) {
    if (json) {
      terminal.print(reply.toString());
    } else {
      forPeople.run();
    }
  }
}
