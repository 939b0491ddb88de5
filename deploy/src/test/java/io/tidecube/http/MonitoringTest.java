package io.tidecube.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.json.JsonMapper;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.StoreAddress;
import io.tidecube.client.ApiClient;
import io.tidecube.cluster.ClusterConfig;
import io.tidecube.segment.Segment;
import io.tidecube.server.Server;
import io.tidecube.testing.SampleStore;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the alerts and the dashboard to what a server exports. */
class MonitoringTest {
  private static final Path ALERTS = Path.of("monitoring/alerts.yaml");
  private static final Pattern SERIES = Pattern.compile("\\b((?:tidecube|jvm)_\\w+)(\\{[^}]*})?");
  private static final Pattern MATCHER = Pattern.compile("(\\w+)(?:=~|!=|=)\"([^\"]*)\"");
  private static final Pattern GROUPING = Pattern.compile("\\b(?:by|on) \\(([^)]*)\\)");

  @TempDir Path folder;

  @Test
  void everyMetricLabelAndValueThatTheyNameIsExported() throws IOException {
    List<String> expressions =
        new ArrayList<>(
            new JsonMapper()
                .readTree(Path.of("monitoring/dashboard.json").toFile())
                .findValuesAsText("expr"));
    Pattern.compile("(?s)expr:(.*?)\n +(for|labels):")
        .matcher(Files.readString(ALERTS))
        .results()
        .forEach(rule -> expressions.add(rule.group(1)));
    assertThat(expressions).hasSizeGreaterThan(20);

    Path data = SampleStore.copyTo(folder);
    try (Catalog catalog = Catalog.open(StoreAddress.local(data));
        Server server = SampleStore.serve(data)) {
      ApiClient api = SampleStore.operator(server.url());
      api.post("cubes/everything/compact", Map.of("level", "day", "wait", true));
      List<Segment> segments = catalog.snapshot(SampleStore.CUBE).segments();
      String lost = segments.get(segments.size() - 1).base().file().path();
      Files.delete(data.resolve("files").resolve(lost));
      assertThatThrownBy(() -> api.post("cubes/everything/compact", Map.of("wait", true)))
          .hasMessageContaining(lost);
      assertThatThrownBy(() -> api.post("sql", Map.of("sql", SampleStore.QUERIES.get(0))))
          .hasMessageContaining(lost);
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () -> {
                List<String> page = scrape(server);
                assertThat(page).contains("tidecube_query_faults_total{code=\"corrupt_data\"} 1.0");
                expressions.forEach(expression -> check(expression, page));
              });
    }
  }

  private static void check(String expression, List<String> page) {
    List<String> used = new ArrayList<>();
    for (MatchResult series : SERIES.matcher(expression).results().toList()) {
      List<String> lines =
          page.stream().filter(line -> line.matches(series.group(1) + "[{ ].*")).toList();
      assertThat(lines).as(series.group()).isNotEmpty();
      used.addAll(lines);
      MATCHER
          .matcher(series.group())
          .results()
          .filter(label -> !label.group(1).equals("instance"))
          .forEach(
              label -> {
                for (String value : label.group(2).split("\\|", -1)) {
                  String wanted =
                      label.group(1) + "=\"" + (value.startsWith("$") ? "" : value + "\"");
                  assertThat(lines).as(series.group()).anyMatch(line -> line.contains(wanted));
                }
              });
    }
    GROUPING
        .matcher(expression)
        .results()
        .flatMap(labels -> Stream.of(labels.group(1).split(", ", -1)))
        .filter(label -> !label.equals("instance"))
        .forEach(
            label ->
                assertThat(used)
                    .as("%s in %s", label, expression)
                    .anyMatch(line -> line.contains(label + "=\"")));
  }

  private static List<String> scrape(Server server) throws IOException {
    URLConnection connection = URI.create(server.url() + "/metrics").toURL().openConnection();
    connection.setRequestProperty("Authorization", "Bearer " + SampleStore.token());
    try (InputStream in = connection.getInputStream()) {
      return new String(in.readAllBytes(), UTF_8).lines().toList();
    }
  }

  @Test
  void everyAlertIsTestedAndHasItsRemedyInTheManual() throws IOException {
    List<String> alerts =
        Pattern.compile("alert: (\\w+)")
            .matcher(Files.readString(ALERTS))
            .results()
            .map(found -> found.group(1))
            .toList();
    assertThat(Files.readString(Path.of("../docs/operations.md"))).contains(alerts);
    assertThat(Files.readString(Path.of("monitoring/alerts-test.yaml"))).contains(alerts);
  }

  @ParameterizedTest
  @ValueSource(strings = {"docker", "kubernetes"})
  void theDeploymentsConfigFileIsValid(String kind) {
    assertThat(ClusterConfig.read(Path.of(kind, "cluster.yaml")).flink())
        .isInstanceOf(ClusterConfig.Session.class);
  }
}
