package io.tidecube.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.micrometer.core.instrument.Timer;
import io.tidecube.access.Access;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.ServerSocketChannel;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.apache.commons.io.output.ProxyOutputStream;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.Nullable;

/** The HTTP server, with the calls that concern the server as a whole. */
public final class HttpApi implements AutoCloseable {
  public static final int MAX_BODY_BYTES = 4 << 20;
  static final String JSON_TYPE = "application/json";
  static final String YAML_TYPE = "application/yaml";

  private static final int REQUEST_BUFFER_BYTES = 64 << 10;
  private static final int RESPONSE_BUFFER_BYTES = 32 << 10;

  private final Roles roles;
  private final Javalin javalin;

  /** Serves on a socket that is already bound. */
  public HttpApi(ServerSocketChannel socket, @Nullable SSLContext tls, Access access, Roles roles) {
    this.roles = roles;
    javalin =
        Javalin.start(
            config -> {
              listen(config, socket, tls);
              route(config, access);
            });
  }

  private static void listen(
      JavalinConfig config, ServerSocketChannel socket, @Nullable SSLContext tls) {
    config.startup.showJavalinBanner = false;
    config.startup.showOldJavalinVersionWarning = false;
    config.startup.startupWatcherEnabled = false;
    config.http.compressionStrategy = CompressionStrategy.NONE;
    config.http.responseBufferSize = RESPONSE_BUFFER_BYTES;
    config.http.defaultContentType = JSON_TYPE;
    config.http.prefer405over404 = true;
    config.jetty.addConnector(
        (server, settings) -> {
          ServerConnector connector =
              new ServerConnector(server, encryption(tls, settings), http(settings));
          try {
            connector.open(socket);
          } catch (IOException failure) {
            throw new UncheckedIOException(failure);
          }
          return connector;
        });
  }

  private static SslContextFactory.@Nullable Server encryption(
      @Nullable SSLContext tls, HttpConfiguration settings) {
    if (tls == null) {
      return null;
    }
    // Whether the certificate fits the name is for the client to judge.
    settings.addCustomizer(new SecureRequestCustomizer(false));
    SslContextFactory.Server factory = new SslContextFactory.Server();
    factory.setSslContext(tls);
    factory.setRenegotiationAllowed(false);
    return factory;
  }

  /** Large uploads are read in few calls. The buffer is held only while a request is read. */
  private static HttpConnectionFactory http(HttpConfiguration settings) {
    settings.setInputBufferSize(REQUEST_BUFFER_BYTES);
    return new HttpConnectionFactory(settings);
  }

  private void route(JavalinConfig config, Access access) {
    Errors.install(config);
    var requests =
        Timer.builder("tidecube.http.requests")
            .description("The time to answer HTTP requests")
            .withRegistry(roles.meters());
    config.requestLogger.http(
        (request, millis) ->
            requests
                .withTag("status", String.valueOf(request.statusCode()))
                .record((long) (millis * 1e6), TimeUnit.NANOSECONDS));
    new Gate(access).install(config.routes);
    Stream.of(ServerRole.values())
        .filter(role -> !roles.served().contains(role))
        .forEach(role -> role.refuse(config.routes));
    index(config);
    config.routes.get(Gate.HEALTH, this::health, Gate.Open.TO_READERS);
    config.routes.get(
        "/metrics",
        new MetricsPage(roles.catalog(), roles.compactor(), roles.meters()),
        Gate.Open.TO_READERS);
    config.routes.get(
        "/api/server",
        request -> reply(request, Call.JSON.createObjectNode().put("kafka", roles.kafka())));
    ConsoleFiles.route(config.routes);
    new SessionCalls(access).route(config.routes);
    new QueryCalls(roles.queries()).route(config.routes);
    new UserCalls(access.accounts()).route(config.routes);
    new KylinCalls(roles).route(config.routes);
    new ApplyCalls(roles).route(config.routes);
    new CubeCalls(roles).route(config.routes);
    new LookupCalls(roles).route(config.routes);
    new RefreshCalls(roles).route(config.routes);
    new JobCalls(roles).route(config.routes);
    new BackfillCall(roles).route(config.routes);
    new StoreCalls(roles.catalog()).route(config.routes);
  }

  /** Lists this route and every later one, as the router has them. */
  private static void index(JavalinConfig config) {
    ObjectNode body = Call.JSON.createObjectNode().put("openapi", ConsoleFiles.OPENAPI);
    ArrayNode calls = body.putArray("calls");
    config.events.handlerAdded(
        route -> {
          if (route.getHttpMethod().isHttpMethod()) {
            calls
                .addObject()
                .put("method", route.getHttpMethod().name())
                .put("path", route.getPath())
                .put("readers", route.getRoles().contains(Gate.Open.TO_READERS));
          }
        });
    config.routes.get("/api", request -> reply(request, body), Gate.Open.TO_READERS);
  }

  private void health(Context request) {
    if (!roles.ready().getAsBoolean()) {
      throw new TidecubeException(
          ErrorCode.UNAVAILABLE, "The server is starting. Try again in a moment.");
    }
    reply(request, Call.JSON.createObjectNode().put("status", "ready"));
  }

  static OutputStream replyStream(Context request) {
    return new Unflushed(request.outputStream());
  }

  static void reply(Context request, JsonNode body) {
    request.result(body.toString().getBytes(UTF_8));
  }

  @Override
  public void close() {
    javalin.stop();
  }

  /** Lets a small reply leave in one packet, with its length. */
  private static final class Unflushed extends ProxyOutputStream {
    Unflushed(OutputStream out) {
      super(out);
    }

    @Override
    public void flush() {}
  }
}
