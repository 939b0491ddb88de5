package io.tidecube.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import io.tidecube.broker.Loopback;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;

/**
 * Runs a few client commands against a stand-in for a server, so that the launcher can see which
 * classes they load and archive those.
 */
final class Rehearsal {
  private static final byte[] REPLY =
      """
      {"cubes": [{"name": "a", "accepted": 1, "segments": {"day": 1}}],
       "columns": [{"name": "a"}], "rows": [[1.5], ["b"]], "warnings": []}"""
          .getBytes(UTF_8);

  private Rehearsal() {}

  public static void main(String[] args) throws IOException {
    HttpServer server = HttpServer.create(new InetSocketAddress(Loopback.ADDRESS, 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.getRequestBody().readAllBytes();
          exchange.sendResponseHeaders(200, REPLY.length);
          exchange.getResponseBody().write(REPLY);
          exchange.close();
        });
    server.start();
    try {
      for (String line :
          List.of(
              "--help",
              "status",
              "status --json",
              "sql 1",
              "sql --format csv",
              "apply -",
              "pause a")) {
        PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
        Tidecube.run(
            new Terminal(
                new ByteArrayInputStream("name: a".getBytes(UTF_8)), nowhere, nowhere, false),
            Map.of("TIDECUBE_SERVER", Loopback.HOST + ":" + server.getAddress().getPort()),
            line.split(" ", -1));
      }
    } finally {
      server.stop(0);
    }
  }
}
