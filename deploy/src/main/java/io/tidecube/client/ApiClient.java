package io.tidecube.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * Calls the HTTP API. Paths are relative to {@code /api/}. An error in the reply is thrown as a
 * {@link TidecubeException} with the server's code and message.
 */
public final class ApiClient {
  private static final int CONNECT_TIMEOUT_MILLIS = 5_000;
  private static final int CHUNK_BYTES = 1 << 16;

  /** Numbers keep all their digits. */
  private static final JsonMapper JSON =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxStringLength(Integer.MAX_VALUE)
                          .maxNumberLength(Integer.MAX_VALUE)
                          .build())
                  .build())
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  static {
    // The JDK would otherwise send a POST again when its reply is lost.
    System.setProperty("sun.net.http.retryPost", "false");
  }

  private final String server;
  private final Credentials credentials;
  private volatile @Nullable HttpURLConnection latest;

  public ApiClient(String server) {
    this(server, Credentials.NONE);
  }

  /** Takes a URL, or HOST:PORT. */
  public ApiClient(String server, Credentials credentials) {
    this.credentials = credentials;
    this.server = (server.contains("://") ? server : "http://" + server).replaceFirst("/+$", "");
    if (!isHttp(this.server)) {
      throw new TidecubeException(
          ErrorCode.INVALID_VALUE,
          server + " is not a server's address. Write it like http://127.0.0.1:7070.");
    }
  }

  private static boolean isHttp(String url) {
    try {
      URI uri = new URI(url);
      return url.matches("https?://.*") && uri.getHost() != null && uri.getPort() <= 0xFFFF;
    } catch (URISyntaxException malformed) {
      return false;
    }
  }

  /** A user's text as one step of a path, or as the value of a parameter. */
  public static String escape(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /** The arguments that are not null, as a query string. */
  public static String query(Map<String, @Nullable Object> arguments) {
    return arguments.entrySet().stream()
        .filter(argument -> argument.getValue() != null)
        .map(argument -> argument.getKey() + "=" + escape(String.valueOf(argument.getValue())))
        .collect(Collectors.joining("&"));
  }

  /** Creates or changes the lookup that a lookup file names. */
  public JsonNode applyLookup(String lookupFile) {
    return parse(send("POST", "lookups", lookupFile.getBytes(UTF_8), "application/yaml"));
  }

  public JsonNode get(String path) {
    return parse(send("GET", path, null, ""));
  }

  public JsonNode delete(String path) {
    return parse(send("DELETE", path, null, ""));
  }

  public JsonNode post(String path, Map<String, ?> arguments) {
    return parse(postUnparsed(path, arguments));
  }

  public byte[] postUnparsed(String path, Map<String, ?> arguments) {
    try {
      return send("POST", path, JSON.writeValueAsBytes(arguments), "application/json");
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Creates or changes the cube that a cube file names. */
  public JsonNode apply(String cubeFile) {
    return apply(cubeFile, false, false);
  }

  public JsonNode apply(String cubeFile, boolean dryRun, boolean force) {
    return parse(
        send(
            "POST",
            "cubes?dry_run=" + dryRun + "&force=" + force,
            cubeFile.getBytes(UTF_8),
            "application/yaml"));
  }

  public JsonNode parse(byte[] reply) {
    try {
      return JSON.readTree(reply);
    } catch (IOException malformed) {
      throw notTidecube();
    }
  }

  /** A request's body, of any length. */
  public interface Body {
    void writeTo(OutputStream out) throws IOException;
  }

  /** Posts a body as it is written. If writing fails, the server does not take it for whole. */
  public JsonNode upload(String path, String contentType, Body body) {
    return parse(send("POST", path, body, contentType, true));
  }

  private byte[] send(String method, String path, byte @Nullable [] body, String contentType) {
    return send(method, path, body == null ? null : out -> out.write(body), contentType, false);
  }

  /** Posts nothing, and copies a reply of any length to a stream. */
  public void download(String path, OutputStream to) {
    send("POST", path, out -> {}, "application/json", false, to);
  }

  private byte[] send(
      String method, String path, @Nullable Body body, String contentType, boolean streamed) {
    ByteArrayOutputStream reply = new ByteArrayOutputStream();
    send(method, path, body, contentType, streamed, reply);
    return reply.toByteArray();
  }

  private void send(
      String method,
      String path,
      @Nullable Body body,
      String contentType,
      boolean streamed,
      OutputStream reply) {
    try {
      var connection =
          (HttpURLConnection)
              URI.create(server + "/api/" + path).toURL().openConnection(Proxy.NO_PROXY);
      latest = connection;
      connection.setConnectTimeout(CONNECT_TIMEOUT_MILLIS);
      connection.setInstanceFollowRedirects(false);
      credentials.present(connection);
      connection.setRequestMethod(method);
      connection.setRequestProperty("Accept", "application/json");
      if (body != null) {
        connection.setDoOutput(true);
        connection.setRequestProperty("Content-Type", contentType);
        if (streamed) {
          connection.setChunkedStreamingMode(CHUNK_BYTES);
        }
        write(connection, body);
      }
      if (Thread.currentThread().isInterrupted()) {
        connection.disconnect();
        throw new TidecubeException(ErrorCode.CANCELLED, "The call was interrupted.");
      }
      boolean succeeded = connection.getResponseCode() / 100 == 2;
      try (InputStream in = succeeded ? connection.getInputStream() : connection.getErrorStream()) {
        if (!succeeded) {
          throw failure(parse(in == null ? new byte[0] : in.readAllBytes()).path("error"));
        }
        in.transferTo(reply);
      }
    } catch (ConnectException | UnknownHostException | SocketTimeoutException unreachable) {
      throw new TidecubeException(
          ErrorCode.UNAVAILABLE,
          "No server answers at "
              + server
              + ". Start one with 'tidecube serve' or 'tidecube demo', or name yours with --server.",
          unreachable);
    } catch (SSLHandshakeException distrusted) {
      throw new TidecubeException(
          ErrorCode.UNAVAILABLE,
          "No secure connection to "
              + server
              + " could be made ("
              + distrusted.getMessage()
              + "). Use a name that is in its certificate, and name the issuer's PEM file in TIDECUBE_CA.",
          distrusted);
    } catch (IOException lost) {
      throw new TidecubeException(
          ErrorCode.UNAVAILABLE,
          "The connection to "
              + server
              + " broke ("
              + lost.getMessage()
              + "). Check that the server is running, whether it speaks http or https, and its log.",
          lost);
    }
  }

  /** Ends the call that a thread is making, which then fails. The server stops a query for that. */
  public void hangUp(Thread caller) {
    caller.interrupt();
    HttpURLConnection connection = latest;
    if (connection != null) {
      connection.disconnect();
    }
  }

  private static void write(HttpURLConnection connection, Body body) throws IOException {
    try {
      OutputStream out = connection.getOutputStream();
      body.writeTo(out);
      out.close();
    } catch (IOException | RuntimeException failure) {
      connection.disconnect();
      throw failure;
    }
  }

  /** The exception for an error as the API writes it. */
  public TidecubeException failure(JsonNode error) {
    if (!error.path("message").isTextual()) {
      return notTidecube();
    }
    ErrorCode code =
        Stream.of(ErrorCode.values())
            .filter(known -> known.name().equalsIgnoreCase(error.path("code").asText()))
            .findFirst()
            .orElse(ErrorCode.INTERNAL);
    return new TidecubeException(code, error.path("message").asText());
  }

  private TidecubeException notTidecube() {
    return new TidecubeException(
        ErrorCode.UNAVAILABLE,
        "What answers at " + server + " is not Tidecube. Name your server with --server.");
  }
}
