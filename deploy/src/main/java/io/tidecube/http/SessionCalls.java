package io.tidecube.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.tidecube.access.Access;
import io.tidecube.access.Identity;
import io.tidecube.access.Role;

/** The calls that let a client trade a password for a session, so that it need not keep one. */
record SessionCalls(Access access) {
  private static final String SESSION = "/api/session";

  void route(RoutesConfig routes) {
    routes.get(SESSION, request -> HttpApi.reply(request, caller(request)), Gate.Open.TO_READERS);
    routes.post(SESSION, this::start, Gate.Open.TO_READERS);
    routes.delete(SESSION, this::end, Gate.Open.TO_READERS);
  }

  private ObjectNode caller(Context request) {
    Identity caller = Gate.caller(request);
    return Call.JSON
        .createObjectNode()
        .put("name", caller.name())
        .put("role", (caller.operator() ? Role.OPERATOR : Role.READER).toString())
        .put("open", access.isOpen());
  }

  /** A session made from a token would outlive the token's revocation. */
  private void start(Context request) {
    Call.ofSecrets(request);
    if (access.isOpen()) {
      throw Call.invalid("This server has no users, so it needs no session. Send no credentials.");
    }
    if (Gate.token(request).isPresent()) {
      throw Call.invalid("A session starts from a password. Send one, or go on using the token.");
    }
    String token = access.accounts().startSession(Gate.caller(request).name()).text();
    HttpApi.reply(request.header("Cache-Control", "no-store"), caller(request).put("token", token));
  }

  private void end(Context request) {
    Call.refuseParameters(request);
    Gate.token(request).ifPresent(access.accounts()::endSession);
    HttpApi.reply(request, Call.JSON.createObjectNode());
  }
}
