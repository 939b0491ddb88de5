package io.tidecube.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.parser.OpenAPIV3Parser;
import io.swagger.v3.parser.core.models.ParseOptions;
import io.swagger.v3.parser.core.models.SwaggerParseResult;
import io.tidecube.testing.TestServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the served description against a parser, the router and real replies. */
class OpenApiTest {
  private static final String CUBE = "openapi_sales";
  private static final TestServer server = TestServer.shared();
  private static SwaggerParseResult parsed;

  @BeforeAll
  static void parse() throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(server.url() + "/api/openapi.yaml")).build();
    ParseOptions options = new ParseOptions();
    options.setValidateInternalRefs(true);
    // The parser changes the case of names in the default locale.
    Locale locale = Locale.getDefault();
    Locale.setDefault(Locale.ROOT);
    try {
      parsed =
          new OpenAPIV3Parser()
              .readContents(
                  HttpClient.newHttpClient().send(request, BodyHandlers.ofString()).body(),
                  null,
                  options);
    } finally {
      Locale.setDefault(locale);
    }
    server.load(CUBE, TestServer.sale("2025-03-01T10:15:00Z", "Bonn", "ann", "1.50"), "not json");
    server.api().post("cubes/" + CUBE + "/compact", Map.of("wait", true));
  }

  @Test
  void isValid() {
    assertThat(parsed.getMessages()).isEmpty();
    assertThat(
            parsed.getOpenAPI().getPaths().values().stream()
                .flatMap(path -> path.readOperations().stream())
                .map(Operation::getOperationId))
        .doesNotContainNull()
        .doesNotHaveDuplicates();
  }

  @Test
  void describesEveryRouteWithItsRoleAndNoOther() throws Exception {
    List<String> described = new ArrayList<>();
    parsed
        .getOpenAPI()
        .getPaths()
        .forEach(
            (path, item) ->
                item.readOperationsMap()
                    .forEach(
                        (method, operation) ->
                            described.add(
                                route(
                                    method.name(),
                                    path,
                                    operation.getExtensions() != null
                                        && Boolean.TRUE.equals(
                                            operation.getExtensions().get("x-readers"))))));
    List<String> served =
        get("/api")
            .path("calls")
            .valueStream()
            .map(
                call ->
                    route(
                        call.path("method").asText(),
                        call.path("path").asText().replace('<', '{').replace('>', '}'),
                        call.path("readers").asBoolean()))
            .toList();
    assertThat(served).contains("POST /api/sql for readers");
    assertThat(described)
        .as("the routes in openapi.yaml")
        .containsExactlyInAnyOrderElementsOf(served);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/api",
        "/api/session",
        "/api/topics",
        "/api/jobs",
        "/api/lookups",
        "/api/cubes",
        "/api/cubes/{name}/status",
        "/api/cubes/{name}/segments",
        "/api/cubes/{name}/cuboids",
        "/api/cubes/{name}/samples",
        "/api/cubes/{name}/rejects",
        "/api/cubes/{name}/ledger"
      })
  void describesEveryKeyOfAReply(String path) throws Exception {
    check(
        path,
        get(path.replace("{name}", CUBE)),
        replyOf(parsed.getOpenAPI().getPaths().get(path).getGet()));
  }

  @Test
  void describesEveryKeyOfAnAnswer() {
    JsonNode answer =
        server
            .api()
            .post("sql", Map.of("sql", "SELECT city, COUNT(*) FROM " + CUBE + " GROUP BY 1"));
    check("answer", answer, replyOf(parsed.getOpenAPI().getPaths().get("/api/sql").getPost()));
  }

  private static String route(String method, String path, boolean readers) {
    return method + " " + path + (readers ? " for readers" : "");
  }

  private static JsonNode get(String path) throws Exception {
    HttpRequest request = HttpRequest.newBuilder(URI.create(server.url() + path)).build();
    return Call.JSON.readTree(
        HttpClient.newHttpClient().send(request, BodyHandlers.ofString()).body());
  }

  private static Schema<?> replyOf(Operation operation) {
    var reply = operation.getResponses().get("200");
    if (reply.get$ref() != null) {
      reply = parsed.getOpenAPI().getComponents().getResponses().get(nameIn(reply.get$ref()));
    }
    return reply.getContent().get(HttpApi.JSON_TYPE).getSchema();
  }

  private static String nameIn(String reference) {
    return reference.substring(reference.lastIndexOf('/') + 1);
  }

  /** Stricter than JSON Schema, which would let an undescribed key pass. */
  private static void check(String place, JsonNode value, Schema<?> schema) {
    if (schema.get$ref() != null) {
      check(
          place,
          value,
          parsed.getOpenAPI().getComponents().getSchemas().get(nameIn(schema.get$ref())));
      return;
    }
    if (schema.getTypes() != null) {
      String type = value.getNodeType().name().toLowerCase(Locale.ROOT);
      assertThat(schema.getTypes())
          .as(place)
          .containsAnyOf(type, value.isIntegralNumber() ? "integer" : type);
    }
    if (schema.getEnum() != null) {
      assertThat(schema.getEnum().stream().map(String::valueOf)).as(place).contains(value.asText());
    }
    if (value.isArray() && schema.getItems() != null) {
      value.forEach(item -> check(place + "[]", item, schema.getItems()));
    }
    for (var entry : value.properties()) {
      if (schema.getAdditionalProperties() instanceof Schema<?> each) {
        check(place + "." + entry.getKey(), entry.getValue(), each);
      } else if (schema.getProperties() != null) {
        assertThat(schema.getProperties().keySet())
            .as("the keys of %s in openapi.yaml", place)
            .contains(entry.getKey());
        check(
            place + "." + entry.getKey(),
            entry.getValue(),
            schema.getProperties().get(entry.getKey()));
      }
    }
  }
}
