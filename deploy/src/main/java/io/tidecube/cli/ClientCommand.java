package io.tidecube.cli;

import io.tidecube.client.ApiClient;
import io.tidecube.client.Credentials;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that talks to a running server. */
abstract class ClientCommand extends Subcommand {
  private static final String USUAL_SERVER = "http://127.0.0.1:7070";

  @Option(
      names = "--server",
      paramLabel = "URL",
      order = 100,
      description = "The server. Default: TIDECUBE_SERVER, or else " + USUAL_SERVER + ".")
  @Nullable String server;

  ApiClient api() {
    Map<String, String> environment = root().environment;
    Credentials credentials = Credentials.from(environment);
    String address = address(server, environment).orElse(USUAL_SERVER);
    return ofOptions(commandLine(), () -> new ApiClient(address, credentials));
  }

  static ApiClient api(@Nullable String server, Map<String, String> environment) {
    return new ApiClient(
        address(server, environment).orElse(USUAL_SERVER), Credentials.from(environment));
  }

  /** The server that the user has named, in either way. */
  static Optional<String> address(@Nullable String server, Map<String, String> environment) {
    return Optional.ofNullable(server)
        .or(
            () ->
                Optional.ofNullable(environment.get("TIDECUBE_SERVER"))
                    .filter(named -> !named.isBlank()));
  }

  /** The names of all cubes, lookups or users. */
  static List<String> names(ApiClient api, String kind) {
    return api.get(kind).path(kind).valueStream().map(each -> each.path("name").asText()).toList();
  }

  static String cubePath(String cube) {
    return "cubes/" + ApiClient.escape(cube);
  }
}
