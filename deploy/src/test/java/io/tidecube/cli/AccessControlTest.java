package io.tidecube.cli;

import static io.tidecube.testing.TestServer.sale;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tidecube.access.TestCertificate;
import io.tidecube.access.Tls;
import io.tidecube.client.ApiClient;
import io.tidecube.client.Credentials;
import io.tidecube.query.QueryLimits;
import io.tidecube.server.Exposure;
import io.tidecube.server.Server;
import io.tidecube.server.ServerOptions;
import io.tidecube.testing.TestServer;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One server with users and TLS, driven through its commands and its HTTP API. */
class AccessControlTest {
  private static final String ENDLESS =
      "SELECT COUNT(*) FROM generate_series(1, 99999) a, generate_series(1, 99999) b WHERE a + b < 0";

  @TempDir static Path folder;
  private static TestCertificate certificate;
  private static Server server;
  private static HttpClient http;
  private static Map<String, String> operator;
  private static Map<String, String> reader;
  private static String readersToken;

  @BeforeAll
  static void start() throws Exception {
    certificate = TestCertificate.create(folder.resolve("tls"), "EC");
    http =
        HttpClient.newBuilder()
            .sslContext(certificate.trustingClient())
            .version(HttpClient.Version.HTTP_1_1)
            .build();
    Path data = folder.resolve("data");
    run(
            Map.of(),
            "\uFEFFann's pässword\r\n",
            "user",
            "add",
            "ann",
            "--role",
            "operator",
            "--data",
            data.toString())
        .succeeded();
    Exposure exposure =
        new Exposure(
            Exposure.LOOPBACK.address(), Tls.context(certificate.certificate(), certificate.key()));
    server =
        Server.start(
            new ServerOptions(
                data,
                0,
                0,
                0,
                TestServer.shared().kafka(),
                null,
                exposure,
                QueryLimits.forThisMachine()));
    operator = user("ann", "ann's pässword");
    reader = user("bo", "bo: a password");

    TestServer asOperator =
        new TestServer(server.url(), new ApiClient(server.url(), Credentials.from(operator)));
    asOperator.load("guarded_sales", sale("2025-03-01", "Bonn", "cy", "1.50"));
    asOperator.load("guarded_wages", sale("2025-03-01", "Graz", "cy", "9"));
    run(operator, "bo: a password\n", "user", "add", "bo", "--server", server.url()).succeeded();
    client(operator, "user", "grant", "bo", "guarded_sales").succeeded();
    readersToken = client(operator, "user", "token", "bo").succeeded().strip();
  }

  @Test
  void aLookupIsGrantedLikeACube() {
    run(
            operator,
            "{name: guarded_ids, key: id, columns: {id: integer}}",
            "apply",
            "-",
            "--server",
            server.url())
        .succeeded();
    run(operator, "id\n42\n", "load", "guarded_ids", "-", "--server", server.url()).succeeded();
    String query = "SELECT id FROM guarded_ids";
    assertThat(client(operator, "sql", query).succeeded()).contains("42");
    client(reader, "sql", query).failed();
    assertThat(client(reader, "lookups").succeeded()).doesNotContain("guarded_ids");

    assertThat(client(operator, "user", "grant", "bo", "guarded_ids", "--json").succeeded())
        .contains("guarded_ids");
    assertThat(client(reader, "sql", query).succeeded()).contains("42");
    assertThat(client(reader, "load", "guarded_ids", "-").failed()).contains("operator");
    assertThat(client(reader, "drop", "guarded_ids").failed()).contains("operator");
    client(operator, "user", "revoke", "bo", "guarded_ids").succeeded();
    client(reader, "sql", query).failed();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @ParameterizedTest
  @CsvSource({
    "POST, /api/sql?sql=SELECT+1, 200",
    "GET, /api/queries, 200",
    "DELETE, /api/queries/999999, 404",
    "GET, /api/cubes, 200",
    "GET, /api/cubes/guarded_sales, 200",
    "GET, /api/cubes/GUARDED_SALES/status, 200",
    "GET, /api/cubes/guarded_wage, 404",
    "GET, /api/cubes/guarded_wage/status, 404",
    "POST, /api/sql?sql=SELECT+1+FROM+guarded_wage, 400",
    "GET, /metrics, 200",
    "POST, /kylin/api/user/authentication, 200",
    "GET, /kylin/api/tables_and_columns?project=any, 200",
    "POST, /kylin/api/query?sql=SELECT+1+FROM+guarded_wage, 500",
    "GET, /api/nothing, 404",
    "GET, /api/server, 403",
    "POST, /api/cubes, 403",
    "PUT, /api/cubes/guarded_sales, 403",
    "DELETE, /api/cubes/guarded_sales, 403",
    "DELETE, /api/cubes/guarded_sales/, 403",
    "GET, /api/cubes/guarded_sales/rejects, 403",
    "GET, /api/cubes/guarded_sales/segments, 403",
    "POST, /api/cubes/guarded_sales/pause, 403",
    "POST, /api/cubes/guarded_wage/resume, 403",
    "POST, /api/cubes/guarded_sales/compact, 403",
    "POST, /api/cubes/guarded_sales/optimize, 403",
    "GET, /api/jobs, 403",
    "GET, /api/users, 403",
    "POST, /api/users, 403",
    "POST, /api/users/bo/role, 403",
    "POST, /api/users/bo/grants, 403",
    "POST, /api/users/ann/password, 403",
    "POST, /api/users/ann/tokens, 403"
  })
  void aStrangerGetsNothingAndAReaderOnlyTheirOwn(String method, String path, int forReader)
      throws Exception {
    HttpResponse<String> stranger = send(method, path, "Basic ???");
    assertThat(stranger.statusCode()).isEqualTo(401);
    assertThat(stranger.headers().firstValue("WWW-Authenticate")).isPresent();
    assertThat(stranger.body()).doesNotContain("guarded");

    HttpResponse<String> reply = send(method, path, "Bearer " + readersToken);
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(forReader);
    assertThat(reply.body()).doesNotContainIgnoringCase("guarded_wages");
  }

  @Test
  void aCubeThatIsNotGrantedLooksLikeNoCubeEvenWhenItsAnswerIsCached() throws Exception {
    assertThat(send("GET", "/health", "None").statusCode()).isEqualTo(200);
    String sql = "SELECT SUM(amount) FROM guarded_wages";
    assertThat(client(operator, "sql", sql).succeeded()).contains("9.00");
    assertThat(client(reader, "sql", sql).failed().replace("wages", "pages"))
        .isEqualTo(client(reader, "sql", sql.replace("wages", "pages")).failed());
    assertThat(client(reader, "status", "guarded_wages").failed().replace("wages", "pages"))
        .isEqualTo(client(reader, "status", "guarded_pages").failed());
    assertThat(client(reader, "sql", "SELECT SUM(amount) FROM guarded_sales").succeeded())
        .contains("1.50");
    assertThat(send("GET", "/metrics", "Bearer " + readersToken).body())
        .contains("cube=\"guarded_sales\"", "jvm_");
  }

  @Test
  void aChangeToAUserAppliesAtTheNextRequest() {
    run(operator, "first password", "user", "add", "cy", "--server", server.url()).succeeded();
    Map<String, String> cy = user("cy", "first password");
    String sql = "SELECT COUNT(*) FROM guarded_wages";
    client(cy, "sql", sql).failed();
    assertThat(client(operator, "user", "grant", "cy", "*").succeeded()).contains("reader", "*");
    client(cy, "sql", sql).succeeded();
    client(operator, "user", "revoke", "cy", "*").succeeded();
    client(cy, "sql", sql).failed();
    client(operator, "user", "role", "cy", "operator").succeeded();

    String token = client(cy, "user", "token", "cy").succeeded().strip();
    Map<String, String> byToken =
        Map.of("TIDECUBE_TOKEN", token, "TIDECUBE_CA", certificate.certificate().toString());
    String id = token.split("_", -1)[1];
    assertThat(client(byToken, "user", "list", "--json").succeeded())
        .contains("ann", id)
        .doesNotContain(token, "SCRAM");
    client(operator, "user", "revoke-token", "cy", id).succeeded();
    assertThat(client(byToken, "status").failed()).contains("revoked", "TIDECUBE_TOKEN");

    run(
            Map.of(),
            "second password",
            "user",
            "password",
            "cy",
            "--data",
            folder.resolve("data").toString())
        .succeeded();
    assertThat(client(cy, "status").failed()).contains("password is wrong");
    assertThat(client(user("cy", "second password"), "user", "remove", "cy").succeeded())
        .contains("removed");
    assertThat(client(operator, "user", "remove", "ann").failed()).contains("last operator");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theDriversOfPostgresAndKylinKeepToTheSameRules(boolean kylin) throws SQLException {
    String url =
        kylin
            ? server.url().replace("https:", "jdbc:kylin:ssl=true;") + "/any"
            : "jdbc:postgresql://localhost:%s/tidecube?sslmode=verify-full&sslrootcert=%s"
                .formatted(server.postgresPort(), certificate.certificate());
    assertThatThrownBy(() -> DriverManager.getConnection(url, "bo", "not the password"))
        .hasMessageContaining("password is wrong");
    try (Connection connection = DriverManager.getConnection(url, "bo", "bo: a password");
        ResultSet tables =
            connection.getMetaData().getTables(null, null, kylin ? "GUARDED%" : "guarded%", null);
        Statement statement = connection.createStatement()) {
      assertThat(tables.next()).isTrue();
      assertThat(tables.getString("TABLE_NAME")).isEqualToIgnoringCase("guarded_sales");
      assertThat(tables.next()).isFalse();
      assertThat(statement.executeQuery("SELECT COUNT(*) FROM guarded_sales").next()).isTrue();
      assertThatThrownBy(() -> statement.executeQuery("SELECT COUNT(*) FROM guarded_wages"))
          .hasMessageContaining("does not exist");
    }
  }

  @Test
  void wrongPasswordsAreSlowedDown() throws Exception {
    String wrong = "Basic " + Base64.getEncoder().encodeToString("nobody:wrong".getBytes(UTF_8));
    assertThat(send("GET", "/api/cubes", wrong).statusCode()).isEqualTo(401);
    await()
        .pollInterval(Duration.ofMillis(1))
        .until(() -> send("GET", "/api/cubes", wrong).statusCode() == 429);
  }

  @Test
  void aQueryIsSeenAndKilledOnlyByItsOwnerOrAnOperator() throws Exception {
    FutureTask<Outcome> query = new FutureTask<>(() -> client(operator, "sql", ENDLESS));
    new Thread(query).start();
    String id = await().until(AccessControlTest::running, ids -> ids.size() == 1).get(0);
    assertThat(client(operator, "queries").succeeded()).contains("ann", "generate_series");
    assertThat(client(reader, "queries").succeeded()).contains("No query");
    assertThat(client(reader, "queries", "--kill", id).failed()).contains("not running");
    client(operator, "queries", "--kill", id).succeeded();
    assertThat(query.get().failed()).contains("killed by ann");
  }

  @Test
  void aClientThatHangsUpCancelsItsQuery() throws IOException {
    try (Socket socket =
        certificate
            .trustingClient()
            .getSocketFactory()
            .createSocket(Exposure.LOOPBACK.address(), URI.create(server.url()).getPort())) {
      socket
          .getOutputStream()
          .write(
              "POST /api/sql?sql=%s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n\r\n"
                  .formatted(ApiClient.escape(ENDLESS), readersToken)
                  .getBytes(UTF_8));
      await().during(Duration.ofMillis(300)).until(() -> running().size() == 1);
    }
    await().until(() -> running().isEmpty());
  }

  @Test
  void badCommandLinesSayWhatToDo() {
    assertThat(client(Map.of(), "status").failedWith(Tidecube.UNAVAILABLE)).contains("TIDECUBE_CA");
    assertThat(client(operator, "user", "add", "di").failed()).contains("8 to 1024");
    assertThat(client(operator, "user", "list", "--data", "x").failedWith(Tidecube.MISUSED))
        .contains("not both");
    assertThat(run(Map.of(), "", "user").failedWith(Tidecube.MISUSED))
        .contains("Name one of these: list, add");
    Path none = folder.resolve("none");
    assertThat(run(Map.of(), "", "user", "list", "--data", none.toString()).failed())
        .contains("not a server's data folder");

    assertThat(none).doesNotExist();
  }

  private static List<String> running() {
    return new ApiClient(server.url(), Credentials.from(operator))
        .get("queries")
        .findValuesAsText("id");
  }

  private static Map<String, String> user(String name, String password) {
    return Map.of(
        "TIDECUBE_USER",
        name,
        "TIDECUBE_PASSWORD",
        password,
        "TIDECUBE_CA",
        certificate.certificate().toString());
  }

  private static HttpResponse<String> send(String method, String path, String authorization)
      throws Exception {
    return http.send(
        HttpRequest.newBuilder(URI.create(server.url() + path))
            .header("Authorization", authorization)
            .method(method, HttpRequest.BodyPublishers.noBody())
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }

  private static Outcome client(Map<String, String> environment, String... args) {
    return run(environment, "", Outcome.at(server.url(), args));
  }

  private static Outcome run(Map<String, String> environment, String input, String... args) {
    return Outcome.of(environment, input, false, args);
  }
}
