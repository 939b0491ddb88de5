package io.tidecube.http;

import static io.tidecube.http.HttpApi.reply;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.tidecube.access.Identity;
import io.tidecube.query.QueryJson;
import io.tidecube.query.QueryRequest;
import io.tidecube.query.QueryService;
import io.tidecube.query.RunningQuery;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.system.Client;
import io.tidecube.sql.value.TextOutput;
import io.tidecube.sql.value.Zones;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The calls that run, list and kill queries. */
record QueryCalls(QueryService queries) {
  void route(RoutesConfig routes) {
    routes.post("/api/sql", this::sql, Gate.Open.TO_READERS);
    routes.get("/api/queries", this::list, Gate.Open.TO_READERS);
    routes.delete("/api/queries/{id}", this::kill, Gate.Open.TO_READERS);
  }

  private void sql(Context request) throws IOException {
    Call call = new Call(request, "sql", "zone", "cache", "params");
    List<JsonNode> parameters = call.list("params");
    Identity caller = Gate.caller(request);
    QueryRequest query =
        new QueryRequest(
            call.requiredText("sql"),
            call.text("zone").map(Zones::ofSuffix).orElse(null),
            call.flag("cache", true),
            parameters.stream().<@Nullable Object>map(QueryCalls::text).toList(),
            caller,
            parameters.stream().map(QueryCalls::type).toList(),
            Client.of(caller.name()));
    QueryJson.write(Connection.execute(request, queries, query), HttpApi.replyStream(request));
  }

  private static @Nullable String text(JsonNode parameter) {
    if (parameter.isObject() || parameter.valueStream().anyMatch(JsonNode::isContainerNode)) {
      throw Call.invalid(
          "Each of params must be a string, number, boolean, null or a list of those.");
    }
    if (parameter.isArray()) {
      return TextOutput.of(parameter.valueStream().map(QueryCalls::text).toList(), ZoneOffset.UTC);
    }
    return parameter.isNull() ? null : parameter.asText();
  }

  /** The type that the same value would have as a literal. */
  private static SqlType type(JsonNode parameter) {
    if (parameter.isNumber()) {
      return parameter.isInt()
          ? SqlType.INTEGER
          : parameter.isLong() ? SqlType.BIGINT : SqlType.NUMERIC;
    }
    return parameter.isBoolean() ? SqlType.BOOLEAN : SqlType.UNKNOWN;
  }

  private void list(Context request) {
    ObjectNode body = Call.JSON.createObjectNode();
    ArrayNode list = body.putArray("queries");
    for (RunningQuery query : queries.running(Gate.caller(request))) {
      list.addObject()
          .put("id", query.id())
          .put("user", query.user())
          .put("state", query.waiting() ? "waiting" : "running")
          .put("elapsed_ms", query.elapsed().toMillis())
          .put("sql", query.sql());
    }
    reply(request, body);
  }

  private void kill(Context request) {
    Call.refuseParameters(request);
    String id = request.pathParam("id");
    if (!id.matches("\\d{1,18}")) {
      throw Call.invalid("A query's id is a number. To see the ids, run: tidecube queries");
    }
    queries.kill(Long.parseLong(id), Gate.caller(request));
    reply(
        request,
        Call.JSON.createObjectNode().put("id", Long.parseLong(id)).put("change", "killed"));
  }
}
