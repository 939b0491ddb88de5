package io.tidecube.http;

import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import java.util.regex.Pattern;

/**
 * Keeps web pages from driving a server on loopback. A page on another site gives itself away by
 * its Origin, and one whose name was pointed at this machine by its Host.
 */
final class BrowserGuard {
  /** Any port, since a tunnel may change it. */
  private static final Pattern LOOPBACK =
      Pattern.compile("(127\\.0\\.0\\.1|localhost|\\[::1])(:\\d+)?", Pattern.CASE_INSENSITIVE);

  private BrowserGuard() {}

  static void check(Context request) {
    request.header("X-Content-Type-Options", "nosniff");
    String host = request.header("Host");
    if (host != null && !LOOPBACK.matcher(host).matches()) {
      throw new ForbiddenResponse(
          "This server answers only to the names 127.0.0.1 and localhost. Use one of them.");
    }
    String origin = request.header("Origin");
    if (origin != null && !origin.equalsIgnoreCase("http://" + host)) {
      throw new ForbiddenResponse("A web page from another origin may not call this server.");
    }
  }
}
