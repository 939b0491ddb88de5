package io.tidecube.http;

import static io.tidecube.http.HttpApi.reply;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.tidecube.access.Identity;
import io.tidecube.catalog.LookupSnapshot;
import io.tidecube.catalog.Tables;
import io.tidecube.query.QueryRequest;
import io.tidecube.query.QueryResult;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.parse.KylinSpelling;
import io.tidecube.sql.system.Client;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The three calls of Kylin 4's API that its JDBC driver makes. The project is ignored. */
record KylinCalls(Roles roles) {
  private static final String ROOT = "/kylin/api/";

  private static final Map<String, SqlType> PARAMETER_TYPES =
      Map.ofEntries(
          Map.entry("java.lang.String", SqlType.UNKNOWN),
          Map.entry("java.lang.Character", SqlType.UNKNOWN),
          Map.entry("java.lang.Boolean", SqlType.BOOLEAN),
          Map.entry("java.lang.Byte", SqlType.SMALLINT),
          Map.entry("java.lang.Short", SqlType.SMALLINT),
          Map.entry("java.lang.Integer", SqlType.INTEGER),
          Map.entry("java.lang.Long", SqlType.BIGINT),
          Map.entry("java.lang.Float", SqlType.DOUBLE),
          Map.entry("java.lang.Double", SqlType.DOUBLE),
          Map.entry("java.math.BigDecimal", SqlType.NUMERIC),
          Map.entry("java.sql.Date", SqlType.DATE),
          Map.entry("java.sql.Time", SqlType.TIME),
          Map.entry("java.sql.Timestamp", SqlType.TIMESTAMP));

  void route(RoutesConfig routes) {
    routes.get(ROOT + "user/authentication", KylinCalls::authentication, Gate.Open.TO_READERS);
    routes.post(ROOT + "user/authentication", KylinCalls::authentication, Gate.Open.TO_READERS);
    routes.get(ROOT + "tables_and_columns", this::tables, Gate.Open.TO_READERS);
    routes.post(ROOT + "query", this::query, Gate.Open.TO_READERS);
  }

  static boolean serves(Context request) {
    return request.path().startsWith(ROOT);
  }

  private static void authentication(Context request) {
    Identity caller = Gate.caller(request);
    ObjectNode body = Call.JSON.createObjectNode();
    body.putObject("userDetails")
        .put("username", caller.name())
        .putArray("authorities")
        .addObject()
        .put("authority", caller.operator() ? "ROLE_ADMIN" : "ROLE_ANALYST");
    reply(request, body);
  }

  private void tables(Context request) {
    Tables tables = Gate.caller(request).tables(roles.catalog());
    ArrayNode body = Call.JSON.createArrayNode();
    tables.cubes().forEach(cube -> body.add(KylinJson.table(cube.name(), cube.cube().fields())));
    tables.lookups().stream()
        .map(LookupSnapshot::lookup)
        .forEach(lookup -> body.add(KylinJson.table(lookup.name(), lookup.columns())));
    reply(request, body);
  }

  private void query(Context request) throws IOException {
    Call call = Call.ofAnyArguments(request);
    KylinSpelling spelling = new KylinSpelling(call.requiredText("sql"));
    List<JsonNode> parameters = call.list("params");
    JsonNode toggles = call.json("backdoorToggles");
    Identity caller = Gate.caller(request);
    QueryRequest query =
        new QueryRequest(
            spelling.sql(whole(call.json("limit"), "limit"), whole(call.json("offset"), "offset")),
            null,
            !toggles.path("DEBUG_TOGGLE_DISABLE_QUERY_CACHE").asBoolean(),
            parameters.stream()
                .<@Nullable Object>map(parameter -> parameter.path("value").asText(null))
                .toList(),
            caller,
            parameters.stream().map(KylinCalls::type).toList(),
            Client.of(caller.name()));
    long maxRows = whole(toggles.path("ATTR_STATEMENT_MAX_ROWS"), "ATTR_STATEMENT_MAX_ROWS");
    QueryResult result = Connection.execute(request, roles.queries(), query);
    KylinJson.write(
        result, maxRows > 0 ? maxRows : Long.MAX_VALUE, spelling, HttpApi.replyStream(request));
  }

  private static SqlType type(JsonNode parameter) {
    SqlType type = PARAMETER_TYPES.get(parameter.path("className").asText());
    if (type == null || !parameter.path("value").isValueNode()) {
      throw Call.invalid(
          "Each of params must be like {\"className\": \"java.lang.String\", \"value\": \"a\"}, with one of the classes "
              + String.join(", ", new TreeSet<>(PARAMETER_TYPES.keySet()))
              + ".");
    }
    return type;
  }

  /** Kylin takes a number as text too, and 0 or less for none. */
  private static long whole(JsonNode value, String name) {
    if (!value.isMissingNode() && !value.asText().matches("-?\\d{1,18}")) {
      throw Call.invalid(name + " must be a whole number.");
    }
    return value.asLong();
  }
}
