package io.tidecube.http;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.javalin.http.NotFoundResponse;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;

/** Serves the web console and the API's description from the class path. */
final class ConsoleFiles {
  static final String OPENAPI = "/api/openapi.yaml";
  private static final String FOLDER = "/console/";

  /** No name that fits can leave the folder. */
  private static final Pattern NAME =
      Pattern.compile("/console/[\\w-]+(?:/[\\w-]+){0,3}(?:\\.min|\\.esm)?\\.(js|css|svg)");

  private static final Map<String, String> TYPES =
      Map.of(
          "js",
          "text/javascript; charset=utf-8",
          "css",
          "text/css; charset=utf-8",
          "svg",
          "image/svg+xml");

  /**
   * Nothing inline and nothing from elsewhere. Trusted types keep text from being parsed as HTML.
   */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types default";

  private ConsoleFiles() {}

  static void route(RoutesConfig routes) {
    routes.get(
        "/",
        request -> send(request, FOLDER + "index.html", "text/html; charset=utf-8"),
        Gate.Open.TO_READERS);
    routes.get(FOLDER + "<file>", ConsoleFiles::file, Gate.Open.TO_READERS);
    routes.get(
        OPENAPI,
        request -> send(request, "/openapi.yaml", HttpApi.YAML_TYPE),
        Gate.Open.TO_READERS);
  }

  static boolean serves(Context request) {
    return request.path().equals("/") || NAME.matcher(request.path()).matches();
  }

  private static void file(Context request) throws IOException {
    Matcher name = NAME.matcher(request.path());
    if (!name.matches()) {
      throw new NotFoundResponse();
    }
    send(request, request.path(), Objects.requireNonNull(TYPES.get(name.group(1))));
  }

  private static void send(Context request, String resource, String type) throws IOException {
    try (InputStream file = ConsoleFiles.class.getResourceAsStream(resource)) {
      if (file == null) {
        throw new NotFoundResponse();
      }
      byte[] bytes = file.readAllBytes();
      CRC32 checksum = new CRC32();
      checksum.update(bytes);
      String tag = "\"" + bytes.length + "-" + checksum.getValue() + "\"";
      request
          .contentType(type)
          .header("Content-Security-Policy", POLICY)
          .header("Cache-Control", "no-cache")
          .header("ETag", tag);
      if (tag.equals(request.header("If-None-Match"))) {
        request.status(HttpStatus.NOT_MODIFIED);
      } else {
        request.result(bytes);
      }
    }
  }
}
