package io.tidecube.http;

import static io.tidecube.testing.TestServer.sale;
import static io.tidecube.testing.TestServer.salesCube;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidecube.client.ApiClient;
import io.tidecube.testing.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpApiTest {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final TestServer server = TestServer.shared();
  private static final ApiClient api = server.api();

  @BeforeAll
  static void load() {
    server.load(
        "api_sales",
        sale("2025-03-01T10:15:00Z", "Bonn", "ann", "1.50"),
        sale("2025-03-01T11:00:00Z", "Graz", "bo", "2.25"),
        sale("2025-04-02T09:00:00Z", "Bonn", "ann", "4"),
        "not json");
  }

  @Test
  void aCallWithNoOptionsRefusesOneInItsBody() {
    api.apply(salesCube("no_options"));
    assertThatThrownBy(() -> api.post("cubes/no_options/pause", Map.of("dry_run", true)))
        .hasMessageContaining("Unknown argument dry_run");
    assertThat(server.status("no_options").path("state").asText()).isNotEqualTo("paused");
  }

  @Test
  void answersQueriesInTheSessionsZone() {
    JsonNode reply =
        api.post(
            "sql",
            Map.of(
                "sql",
                "SELECT MIN(ts) AS first, SUM(amount), COUNT(DISTINCT buyer) FROM api_sales",
                "zone",
                "Europe/Berlin"));
    assertThat(reply.path("rows")).hasToString("[[\"2025-03-01T11:00:00+01:00\",7.75,2]]");
    assertThat(reply.at("/columns/0/name").asText()).isEqualTo("first");
    assertThat(reply.path("exact").asBoolean()).isTrue();
  }

  @Test
  void takesParametersAsValuesAndNeverAsSql() throws Exception {
    String body =
        """
        {"sql": "SELECT COUNT(*), $2 + 1, $3 IS NULL, 1 < $4, NOT $5, $6 FROM api_sales WHERE city = ANY($1) AND ts < $7",
         "params": [["Bonn", "a,\\"b"], 0.10000000000000000001, null, 1.4, true, "'; --", "2025-04-01"]}""";
    assertThat(send("POST", "/api/sql", body).body())
        .contains("[[1,1.10000000000000000001,true,true,false,\"'; --\"]]");
    assertError(send("POST", "/api/sql", "{\"sql\": \"SELECT $1\"}"), 400, "$1");
    assertError(
        send("POST", "/api/sql", "{\"sql\": \"SELECT $1\", \"params\": [{}]}"), 400, "params");
    assertError(send("POST", "/api/sql", "{\"params\": " + "[".repeat(100_000)), 400, "nesting");
    assertError(send("POST", "/api/sql", "{\"params\": [1e9999999999999]}"), 400, "parse");
  }

  @Test
  void reportsStatusRejectsAndMetrics() throws Exception {
    JsonNode status = server.status("api_sales");
    assertThat(status.fieldNames())
        .toIterable()
        .contains("state", "error", "lag", "lag_seconds", "last_commit", "gaps", "bytes");
    assertThat(status.path("segments").fieldNames())
        .toIterable()
        .contains("live", "day", "week", "month");
    assertThat(status.path("accepted").asLong()).isEqualTo(3);
    assertThat(api.get("cubes").findValuesAsText("name")).contains("api_sales");
    assertThat(api.get("cubes/api_sales/rejects").at("/rejects/0/record").asText())
        .isEqualTo("not json");
    assertThat(send("GET", "/health", "").statusCode()).isEqualTo(200);
    assertThat(send("GET", "/metrics", "").body())
        .contains(
            "jvm_memory_used_bytes",
            "cube=\"api_sales\"",
            "tidecube_http_requests_seconds_count",
            "tidecube_segments{cube=\"api_sales\",level=\"live\"}");
  }

  @Test
  void compactsARangeAndThenAllWithoutChangingAnswers() {
    String query = "SELECT city, SUM(amount) FROM api_sales GROUP BY 1 ORDER BY 1";
    JsonNode queued =
        api.post(
            "cubes/api_sales/compact",
            Map.of("level", "day", "from", "2025-03-01", "to", "2025-04-01"));
    assertThat(api.get("jobs/" + queued.path("id").asText() + "?wait=true").path("state").asText())
        .isEqualTo("succeeded");
    api.post("cubes/api_sales/compact?wait=true", Map.of("level", "month"));
    JsonNode segments = api.get("cubes/api_sales/segments").path("segments");
    assertThat(
            segments
                .valueStream()
                .map(segment -> segment.path("level").asText() + " " + segment.path("events")))
        .containsExactly("month 2", "month 1");
    assertThat(
            api.post("cubes/api_sales/optimize?dry_run=true", Map.of())
                .path("budget_bytes")
                .asLong())
        .isPositive();
    api.post("cubes/api_sales/optimize?wait=true", Map.of());
    assertThat(server.rows(query)).isEqualTo("[[\"Bonn\",5.50],[\"Graz\",2.25]]");
    assertThat(api.get("jobs").findValuesAsText("kind")).contains("compact", "optimize");
  }

  @Test
  void takesACubeThroughItsLife() throws Exception {
    String json =
        "{\"name\":\"life\",\"source\":{\"topic\":\"life\"},\"time\":{\"column\":\"ts\",\"grain\":\"day\"},\"columns\":{\"city\":\"varchar\"},\"dimensions\":[\"city\"]}";
    assertThat(send("PUT", "/api/cubes/life", json).body()).contains("\"created\"");
    assertThat(send("PUT", "/api/cubes/life", json).body()).contains("\"unchanged\"");
    assertThat(send("GET", "/api/cubes/life", "").body()).contains("\"grain\":\"day\"");
    server.produce("life", List.of(sale("2025-01-01", "Bonn", "ann", "1")));
    server.awaitRecords("life", 1);

    assertThat(api.post("cubes/life/pause", Map.of()).path("state").asText()).isEqualTo("paused");
    server.produce("life", List.of(sale("2025-01-02", "Bonn", "ann", "1")));
    await().until(() -> server.status("life").path("lag").asLong() == 1);
    JsonNode paused = api.post("sql", Map.of("sql", "SELECT COUNT(*) FROM life"));
    assertThat(paused.path("rows")).hasToString("[[1]]");
    assertThat(paused.path("warnings").toString()).contains("paused");
    api.post("cubes/life/resume", Map.of());
    server.awaitRecords("life", 2);

    api.delete("cubes/life");
    assertError(send("GET", "/api/cubes/life/status", ""), 404, "life");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          GET    | /nowhere                           |                                     | 404 | GET /nowhere
          DELETE | /api/sql                           |                                     | 405 | POST
          GET    | /api/cubes/api_sale/status         |                                     | 404 | api_sales
          GET    | /api/jobs/none                     |                                     | 404 | none
          GET    | /api/cubes/api_sales/rejects?limit=0 |                                   | 400 | limit
          POST   | /api/sql                           | {"sql":                             | 400 | does not parse
          POST   | /api/sql                           | []                                  | 400 | object
          POST   | /api/sql                           | {}                                  | 400 | sql is missing
          POST   | /api/sql                           | {"sql": 1}                          | 400 | string
          POST   | /api/sql                           | {"sql": "SELECT 1", "cahce": false} | 400 | Did you mean cache
          POST   | /api/sql                           | {"sql": "SELECT 1", "zone": "Moon"} | 400 | Moon
          POST   | /api/sql                           | {"sql": "SELECT buyer FROM api_sales GROUP BY 1"} | 400 | buyer
          POST   | /api/cubes/api_sales/compact       | {"level": "hour"}                   | 400 | week
          POST   | /api/cubes/api_sales/compact       | {"level": "day", "from": "soon"}    | 400 | soon
          POST   | /api/cubes/api_sales/compact       | {"level": "day", "from": "2025-02-01", "to": "2025-01-01"} | 400 | before
          PUT    | /api/cubes/broken                  | nme: broken                         | 400 | name
          """)
  void explainsMistakes(String method, String path, String body, int status, String mention)
      throws Exception {
    assertError(send(method, path, body == null ? "" : body), status, mention);
  }

  @Test
  void refusesAFileForAnotherCubeAndAHugeBody() throws Exception {
    assertError(send("PUT", "/api/cubes/one", salesCube("other")), 400, "other");
    assertThat(api.get("cubes").findValuesAsText("name")).doesNotContain("one", "other");
    assertError(send("POST", "/api/sql", " ".repeat(HttpApi.MAX_BODY_BYTES + 1)), 413, "MiB");
  }

  @Test
  void servesOnlyItsOwnPages() throws Exception {
    String own = URI.create(server.url()).getAuthority();
    assertThat(raw("POST /api/cubes/api_sales/pause", own, "Origin: http://shop.example\r\n"))
        .startsWith("HTTP/1.1 403")
        .contains("\"error\"");
    assertThat(raw("POST /api/cubes/api_sales/pause", own, "Origin: null\r\n"))
        .startsWith("HTTP/1.1 403");
    assertThat(raw("GET /api/cubes", "shop.example", ""))
        .startsWith("HTTP/1.1 403")
        .doesNotContain("api_sales");
    assertThat(raw("GET /api/cubes", own, "Origin: http://" + own + "\r\n"))
        .startsWith("HTTP/1.1 200");
    assertThat(server.status("api_sales").path("state").asText()).isNotEqualTo("paused");
  }

  @Test
  void keepsTheShapeOfErrorsForMalformedRequests() throws Exception {
    assertThat(raw("GET /api/cubes/%zz", "localhost", ""))
        .startsWith("HTTP/1.1 400")
        .contains("{\"error\":{\"code\":\"invalid_request\"");
  }

  private static void assertError(HttpResponse<String> reply, int status, String mention) {
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(status);
    assertThat(reply.headers().firstValue("Content-Type").orElseThrow())
        .startsWith("application/json");
    JsonNode error = api.parse(reply.body().getBytes(UTF_8)).path("error");
    assertThat(error.path("code").asText()).isNotEmpty();
    assertThat(error.path("message").asText()).contains(mention);
  }

  private static HttpResponse<String> send(String method, String path, String body)
      throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(server.url() + path))
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build();
    return HTTP.send(request, HttpResponse.BodyHandlers.ofString());
  }

  /** Sends the test's server headers that the JDK's clients will not. */
  private static String raw(String call, String host, String headers) throws IOException {
    try (Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), URI.create(server.url()).getPort())) {
      socket
          .getOutputStream()
          .write(
              (call + " HTTP/1.1\r\nHost: " + host + "\r\n" + headers + "Connection: close\r\n\r\n")
                  .getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
