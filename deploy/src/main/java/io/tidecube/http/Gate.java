package io.tidecube.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.security.RouteRole;
import io.tidecube.access.Access;
import io.tidecube.access.Accounts;
import io.tidecube.access.Identity;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;

/**
 * Stands before every route. A request needs credentials, even to learn that there is no such
 * route, and a route is for operators unless it is declared {@link Open#TO_READERS}. Only the
 * health check and the console's files, which hold no data, are open to all.
 */
record Gate(Access access) {
  static final String HEALTH = "/health";

  private static final String CALLER = "caller";
  private static final String TOKEN = "token";

  /** A route with this mark must itself keep to what its {@link #caller} may read. */
  enum Open implements RouteRole {
    TO_READERS
  }

  void install(RoutesConfig routes) {
    routes.before(
        request -> {
          request.header("X-Content-Type-Options", "nosniff");
          BrowserGuard.check(
              request.header("Host"),
              request.header("Origin"),
              Connection.of(request).isSecure(),
              access.isBeyondLoopback());
          if (needsCredentials(request)) {
            request.attribute(CALLER, identify(request));
          }
        });
    routes.beforeMatched(Gate::authorize);
  }

  static Identity caller(Context request) {
    return requireNonNull(request.<Identity>attribute(CALLER));
  }

  /** The token that the caller sent in place of a password. */
  static Optional<String> token(Context request) {
    return Optional.ofNullable(request.attribute(TOKEN));
  }

  private static boolean needsCredentials(Context request) {
    return !request.path().equals(HEALTH) && !ConsoleFiles.serves(request);
  }

  private static void authorize(Context request) {
    if (needsCredentials(request)
        && !request.routeRoles().contains(Open.TO_READERS)
        && !caller(request).operator()) {
      throw new TidecubeException(
          ErrorCode.FORBIDDEN,
          "Only an operator may do this, and "
              + caller(request).name()
              + " is a reader. Ask an operator.");
    }
  }

  private Identity identify(Context request) {
    String[] header =
        Objects.requireNonNullElse(request.header("Authorization"), "").split(" +", 2);
    if (header.length == 2 && header[0].equalsIgnoreCase("Bearer")) {
      request.attribute(TOKEN, header[1]);
      return access.withToken(header[1]);
    }
    String[] basic =
        header.length == 2 && header[0].equalsIgnoreCase("Basic")
            ? decoded(header[1]).split(":", 2)
            : new String[0];
    if (basic.length < 2) {
      return access.withoutCredentials();
    }
    if (Accounts.isToken(basic[1])) {
      request.attribute(TOKEN, basic[1]);
    }
    var from = (InetSocketAddress) Connection.of(request).getRemoteSocketAddress();
    return access.withPassword(basic[0], basic[1], from.getAddress());
  }

  private static String decoded(String base64) {
    try {
      return new String(Base64.getDecoder().decode(base64), UTF_8);
    } catch (IllegalArgumentException malformed) {
      return "";
    }
  }
}
