package io.tidecube.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Locale;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives every failure its API's one shape, whether Tidecube, Javalin or Jetty noticed it. */
final class Errors {
  private static final Logger log = LoggerFactory.getLogger(Errors.class);

  private Errors() {}

  static void install(JavalinConfig config) {
    config.routes.exception(HttpResponseException.class, Errors::refuse);
    config.routes.exception(
        Exception.class,
        (failure, request) -> send(request.res(), failure, KylinCalls.serves(request)));
    config.router.javaLangErrorHandler((response, failure) -> send(response, failure, false));
    config.jetty.modifyServer(
        server ->
            server.setErrorHandler(
                new ErrorHandler() {
                  @Override
                  public boolean errorPageForMethod(String method) {
                    return true;
                  }

                  @Override
                  protected void generateResponse(
                      Request request,
                      Response response,
                      int status,
                      String message,
                      Throwable cause,
                      Callback done) {
                    response.getHeaders().put(HttpHeader.CONTENT_TYPE, HttpApi.JSON_TYPE);
                    response.write(
                        true,
                        ByteBuffer.wrap(
                            body(codeOf(status), "The request was refused: " + message + ".")),
                        done);
                  }
                }));
  }

  static ObjectNode json(ErrorCode code, @Nullable String message) {
    return Call.JSON
        .createObjectNode()
        .put("code", code.name().toLowerCase(Locale.ROOT))
        .put("message", message);
  }

  private static void refuse(HttpResponseException refusal, Context request) {
    String call = request.method() + " " + request.path();
    String message =
        switch (HttpStatus.forStatus(refusal.getStatus())) {
          case NOT_FOUND ->
              "There is no call "
                  + call
                  + ". The calls are under /api/cubes, /api/jobs and /api/sql.";
          case METHOD_NOT_ALLOWED ->
              "There is no call "
                  + call
                  + ". Use "
                  + String.join(", ", refusal.getDetails().values())
                  + ".";
          default -> refusal.getMessage();
        };
    write(
        request.res(),
        refusal.getStatus(),
        KylinCalls.serves(request)
            ? KylinJson.error(message)
            : body(codeOf(refusal.getStatus()), message));
  }

  private static ErrorCode codeOf(int status) {
    return switch (HttpStatus.forStatus(status)) {
      case NOT_FOUND -> ErrorCode.NOT_FOUND;
      case CONTENT_TOO_LARGE, URI_TOO_LONG, REQUEST_HEADER_FIELDS_TOO_LARGE ->
          ErrorCode.LIMIT_EXCEEDED;
      case SERVICE_UNAVAILABLE -> ErrorCode.UNAVAILABLE;
      case INTERNAL_SERVER_ERROR -> ErrorCode.INTERNAL;
      default -> ErrorCode.INVALID_REQUEST;
    };
  }

  private static void send(HttpServletResponse response, Throwable failure, boolean asKylin) {
    TidecubeException known =
        failure instanceof TidecubeException forUsers
            ? forUsers
            : new TidecubeException(
                ErrorCode.INTERNAL, "The server failed: " + failure + ". Its log has the details.");
    HttpStatus status =
        switch (known.code().fault()) {
          case INVALID ->
              switch (known.code()) {
                case UNAUTHENTICATED -> HttpStatus.UNAUTHORIZED;
                case FORBIDDEN -> HttpStatus.FORBIDDEN;
                case TOO_MANY_ATTEMPTS -> HttpStatus.TOO_MANY_REQUESTS;
                case INVALID_REQUEST -> HttpStatus.BAD_REQUEST;
                // Kylin gives any failed query this status.
                default -> asKylin ? HttpStatus.INTERNAL_SERVER_ERROR : HttpStatus.BAD_REQUEST;
              };
          case MISSING -> HttpStatus.NOT_FOUND;
          case CONFLICT -> HttpStatus.CONFLICT;
          case UNAVAILABLE -> HttpStatus.SERVICE_UNAVAILABLE;
          case INTERNAL -> HttpStatus.INTERNAL_SERVER_ERROR;
        };
    // An IOException here is a client that has gone away.
    if (known.code().fault() == ErrorCode.Fault.INTERNAL && !(failure instanceof IOException)) {
      log.error("A request failed", failure);
    }
    if (status == HttpStatus.UNAUTHORIZED) {
      response.setHeader("WWW-Authenticate", "Basic realm=\"Tidecube\", charset=\"UTF-8\"");
    }
    write(
        response,
        status.getCode(),
        asKylin ? KylinJson.error(known.getMessage()) : body(known.code(), known.getMessage()));
  }

  private static byte[] body(ErrorCode code, @Nullable String message) {
    return Call.JSON
        .createObjectNode()
        .set("error", json(code, message))
        .toString()
        .getBytes(UTF_8);
  }

  private static void write(HttpServletResponse response, int status, byte[] body) {
    try {
      if (response.isCommitted()) {
        // Cuts the connection, so that half a reply cannot pass for a whole one.
        response.sendError(-1);
        return;
      }
      response.resetBuffer();
      response.setStatus(status);
      response.setContentType(HttpApi.JSON_TYPE);
      response.getOutputStream().write(body);
    } catch (IOException clientGone) {
      log.debug("Could not send an error", clientGone);
    }
  }
}
