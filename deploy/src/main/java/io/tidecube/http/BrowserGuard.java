package io.tidecube.http;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps web pages from driving the server. A page on another site gives itself away by its Origin,
 * and one whose name was pointed at loopback by its Host. Beyond loopback the server's names are
 * unknown, but it always asks for credentials, which a browser keeps apart by name.
 */
final class BrowserGuard {
  /** Any port, since a tunnel may change it. */
  private static final Pattern LOOPBACK =
      Pattern.compile(
          "(127(\\.\\d{1,3}){3}|localhost|\\[(:|0:0:0:0:0:0:0):1])(:\\d+)?",
          Pattern.CASE_INSENSITIVE);

  private BrowserGuard() {}

  static void check(
      @Nullable String host, @Nullable String origin, boolean encrypted, boolean beyondLoopback) {
    if (!beyondLoopback && host != null && !LOOPBACK.matcher(host).matches()) {
      throw new TidecubeException(
          ErrorCode.FORBIDDEN,
          "This server answers only to the names 127.0.0.1 and localhost. Use one of them.");
    }
    // A proxy may have taken the encryption off, but none puts it on.
    if (origin != null
        && !origin.equalsIgnoreCase("https://" + host)
        && (encrypted || !origin.equalsIgnoreCase("http://" + host))) {
      throw new TidecubeException(
          ErrorCode.FORBIDDEN, "A web page from another origin may not call this server.");
    }
  }
}
