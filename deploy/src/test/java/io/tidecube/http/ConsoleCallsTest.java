package io.tidecube.http;

import static io.tidecube.testing.TestServer.sale;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidecube.client.ApiClient;
import io.tidecube.testing.TestServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The files and the calls that the console leans on. */
class ConsoleCallsTest {
  private static final HttpClient HTTP = HttpClient.newHttpClient();
  private static final TestServer server = TestServer.shared();
  private static final ApiClient api = server.api();

  @BeforeAll
  static void load() {
    server.load(
        "calls_sales",
        sale("2025-03-01T10:15:00Z", "Bonn", "ann", "1.50"),
        sale("2025-03-01T11:00:00Z", "Graz", "bo", "2.25"),
        sale("2025-03-02T09:00:00Z", "Bonn", "ann", "4"),
        sale("2025-03-10T09:00:00Z", "Bonn", "cy", "4"));
  }

  private static HttpResponse<String> get(String path, String... headers) throws Exception {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(server.url() + path));
    return HTTP.send(
        (headers.length == 0 ? request : request.headers(headers)).build(),
        BodyHandlers.ofString());
  }

  private static Map<String, String> samples(String cube) {
    return api.get("cubes/" + cube + "/samples")
        .path("samples")
        .valueStream()
        .collect(
            Collectors.toMap(
                sample -> sample.path("title").asText(), sample -> sample.path("sql").asText()));
  }

  @Test
  void servesFilesUnderAPolicyAndOnlyOnceWhileTheyAreUnchanged() throws Exception {
    HttpResponse<String> page = get("/");
    assertThat(page.body()).contains("<title>Tidecube");
    assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
        .startsWith("default-src 'none'")
        .doesNotContain("unsafe");
    HttpResponse<String> script = get("/console/vendor/ace/ace.js");
    assertThat(script.headers().firstValue("Content-Type").orElseThrow())
        .startsWith("text/javascript");
    String tag = script.headers().firstValue("ETag").orElseThrow();
    assertThat(get("/console/vendor/ace/ace.js", "If-None-Match", tag).statusCode()).isEqualTo(304);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "none.js",
        "../openapi.yaml",
        "../simplelogger.properties",
        "%2e%2e/console/main.js",
        "vendor",
        ""
      })
  void servesNothingElseFromTheClassPath(String name) throws Exception {
    assertThat(get("/console/" + name).statusCode()).isIn(400, 404);
  }

  @Test
  void samplesAnswerOverOldEventsToo() {
    Map<String, String> samples = samples("calls_sales");
    assertThat(server.rows(samples.get("Unique buyer")))
        .isEqualTo("[[\"2025-03-01\",2],[\"2025-03-02\",1],[\"2025-03-10\",1]]");
    assertThat(server.rows(samples.get("Retention of buyer")))
        .contains("[\"2025-03-01\",50.0,0.0]");
    assertThat(server.rows(samples.get("Total amount by city")))
        .isEqualTo("[[\"Bonn\",9.50],[\"Graz\",2.25]]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{name: calls_bare}, columns: {a: integer}",
        "{name: calls_timeless}, columns: {a: integer, b: text}, measures: [count_distinct(b), percentile(a), 'top_n(b, count(*), 3, approximate)']",
        "{name: Order}, time: {column: day, grain: day}, columns: {n: double, 'a\"%s b': text, select: date, e: text}, dimensions: [select],"
            + " measures: ['top_n((e, select), sum(n), 5)', 'count_distinct(\"a\"\"%s b\")', percentile(n)]",
        "{name: calls_sketch}, time: {column: At, grain: second}, columns: {u: bigint}, measures: [approx_count_distinct(u)]"
      })
  void everyCubeAnswersItsSamples(String file) {
    String name = api.apply(file.replaceFirst("}", "") + "}").path("name").asText();
    assertThat(samples(name))
        .isNotEmpty()
        .allSatisfy((title, sql) -> assertThat(server.rows(sql)).startsWith("["));
  }

  @Test
  void givesTheCubeFileAsYamlThatMeansTheSame() throws Exception {
    api.apply(
        """
        {"name": "calls_yaml", "time": {"column": "ts", "grain": "day", "format": "yyyy-MM-dd 'at' HH:mm"},
         "columns": {"null": "varchar", "007": "decimal(12,2)", "1e3": "integer", "a: #b": {"type": "text", "path": ["x, y", "true"], "before": null},
                     "größe": {"type": "text", "expression": "CASE WHEN \\"007\\" > 1\\n THEN 'a' END"}},
         "dimensions": ["null", "007"], "measures": ["top_n(größe, count(*), 5)"], "cuboids": {"groups": [{"max_dimensions": 1}]}}""");
    JsonNode before = api.get("cubes/calls_yaml");
    String yaml = get("/api/cubes/calls_yaml?format=yaml").body();
    assertThat(yaml)
        .startsWith("name: calls_yaml\ntime:\n  column: ts\n")
        .contains("max_dimensions: 1\n", "größe");
    assertThat(api.apply(yaml.replace("calls_yaml", "calls_yaml_copy")).path("change").asText())
        .isEqualTo("created");
    assertThat(api.get("cubes/calls_yaml_copy").toString().replace("_copy", ""))
        .isEqualTo(before.toString());
    assertThat(get("/api/cubes/calls_yaml?format=xml").statusCode()).isEqualTo(400);
  }

  @Test
  void countsACuboidsRowsAndHits() {
    server.load(
        "calls_hits",
        sale("2025-03-01", "Bonn", "ann", "1"),
        sale("2025-04-01", "Bonn", "ann", "1"));
    for (int run = 0; run < 3; run++) {
      server.rows("SELECT city, COUNT(*) FROM calls_hits GROUP BY 1");
    }
    JsonNode base = api.get("cubes/calls_hits/cuboids").at("/cuboids/0");
    assertThat(base.path("role").asText()).isEqualTo("root");
    assertThat(base.path("rows").asLong()).isEqualTo(2);
    assertThat(base.path("hits").asLong()).isEqualTo(3);
  }

  @Test
  void listsTopics() {
    assertThat(api.get("topics").path("topics").valueStream().map(JsonNode::asText))
        .contains("calls_sales")
        .noneMatch(name -> name.startsWith("__"));
  }
}
