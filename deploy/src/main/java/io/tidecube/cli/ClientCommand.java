package io.tidecube.cli;

import io.tidecube.client.ApiClient;
import io.tidecube.client.Credentials;
import java.util.List;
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

  ApiClient api() {
    return api(server, root().environment);
  }

  static ApiClient api(@Nullable String server, Map<String, String> environment) {
    String usual = environment.getOrDefault("TIDECUBE_SERVER", "");
    return new ApiClient(
        server != null ? server : usual.isBlank() ? "http://127.0.0.1:7070" : usual,
        Credentials.from(environment));
  }

  /** The names of all cubes, lookups or users. */
  static List<String> names(ApiClient api, String kind) {
    return api.get(kind).path(kind).valueStream().map(each -> each.path("name").asText()).toList();
  }

  static String cubePath(String cube) {
    return "cubes/" + ApiClient.escape(cube);
  }
}
