package io.tidecube.http;

import static io.tidecube.http.HttpApi.reply;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.tidecube.access.Accounts;
import io.tidecube.access.Role;
import java.util.function.BiConsumer;

/** The calls that manage users, their passwords, tokens and grants. */
record UserCalls(Accounts accounts) {
  private static final String USER = "/api/users/{name}";

  void route(RoutesConfig routes) {
    routes.get("/api/users", request -> reply(request, UserJson.list(accounts)));
    routes.post("/api/users", this::add);
    routes.delete(USER, request -> change(request, (name, call) -> accounts.remove(name)));
    routes.post(
        USER + "/password",
        request ->
            change(
                request,
                (name, call) -> accounts.setPassword(name, call.requiredText("password")),
                "password"));
    routes.post(
        USER + "/role",
        request ->
            change(
                request,
                (name, call) -> accounts.setRole(name, Role.named(call.requiredText("role"))),
                "role"));
    routes.post(
        USER + "/grants",
        request ->
            change(
                request, (name, call) -> accounts.grant(name, call.requiredText("cube")), "cube"));
    routes.delete(
        USER + "/grants/{cube}",
        request ->
            change(request, (name, call) -> accounts.revoke(name, request.pathParam("cube"))));
    routes.post(USER + "/tokens", this::addToken);
    routes.delete(
        USER + "/tokens/{id}",
        request ->
            change(request, (name, call) -> accounts.revokeToken(name, request.pathParam("id"))));
  }

  private void add(Context request) {
    Call call = Call.ofSecrets(request, "name", "role", "password");
    String name = call.requiredText("name");
    accounts.add(
        name,
        call.text("role").map(Role::named).orElse(Role.READER),
        call.requiredText("password"));
    reply(request, UserJson.user(accounts, name));
  }

  private void change(Context request, BiConsumer<String, Call> change, String... arguments) {
    change.accept(request.pathParam("name"), Call.ofSecrets(request, arguments));
    reply(request, UserJson.user(accounts, request.pathParam("name")));
  }

  private void addToken(Context request) {
    Call.ofSecrets(request);
    reply(
        request.header("Cache-Control", "no-store"),
        UserJson.token(accounts.addToken(request.pathParam("name"))));
  }
}
