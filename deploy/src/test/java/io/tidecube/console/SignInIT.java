package io.tidecube.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidecube.client.ApiClient;
import io.tidecube.client.Credentials;
import io.tidecube.server.Server;
import io.tidecube.server.ServerOptions;
import io.tidecube.testing.TestServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A server with an operator, and a reader who is granted one of its two cubes. */
class SignInIT {
  @RegisterExtension static final Browser browser = new Browser();
  private static final String PASSWORD = "a: pässword";

  @TempDir Path folder;
  private Server server;
  private ApiClient operator;

  @BeforeEach
  void start() {
    server = Server.start(new ServerOptions(folder, 0, 0, 0, TestServer.shared().kafka()));
    new ApiClient(server.url())
        .post("users", Map.of("name", "ann", "role", "operator", "password", PASSWORD));
    operator = as(Map.of("TIDECUBE_USER", "ann", "TIDECUBE_PASSWORD", PASSWORD));
    operator.apply("{name: sales, columns: {n: integer}, dimensions: [n]}");
    operator.apply("{name: wages, columns: {n: integer}}");
    operator.post("users", Map.of("name", "bo", "password", PASSWORD));
    operator.post("users/bo/grants", Map.of("cube", "sales"));
    browser.open(server.url() + "/#/cubes/sales");
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private ApiClient as(Map<String, String> environment) {
    return new ApiClient(server.url(), Credentials.from(environment));
  }

  private static void signIn(String name, String secret) {
    browser.fill("[name=username]", name);
    browser.fill("[name=password]", secret + "\n");
  }

  @Test
  void anOperatorSignsInAndOutAndNoPasswordIsKept() {
    signIn("ann", "not the password");
    browser.see("[role=alert]", "password is wrong");
    signIn("ann", PASSWORD);
    browser.seeExactly(".tabs a", "Activity", "Columns", "Cuboids", "Rejects", "Definition");
    browser.reload();
    browser.see(".side", "ann", "operator", "wages", "New cube");
    var stored =
        (List<?>) browser.script("return Object.values({...sessionStorage, ...localStorage})");
    assertThat(stored).singleElement().asString().startsWith("tct_");
    ApiClient session = as(Map.of("TIDECUBE_TOKEN", stored.get(0).toString()));
    assertThat(session.get("session").path("name").asText()).isEqualTo("ann");
    assertThatThrownBy(() -> session.post("session", Map.of()))
        .hasMessageContaining("starts from a password");

    browser.press("Sign out");
    browser.see("h1", "Sign in");
    assertThatThrownBy(() -> session.get("session")).hasMessageContaining("revoked");
  }

  @Test
  void aReaderSeesOnlyTheirCubesAndFollowsChangesToTheirAccount() {
    signIn("bo", PASSWORD);
    browser.seeExactly(".tabs a", "Activity", "Columns", "Definition");
    browser.seeExactly(".side nav a", "Overview", "SQL", "sales");
    browser.press("Definition");
    browser.see("main", "Only an operator can change it");
    browser.seeExactly("main button");
    browser.press("SQL");
    browser.query("SELECT COUNT(*) FROM sales");
    browser.seeExactly(".rows td", "0");
    browser.query("SELECT COUNT(*) FROM wages");
    browser.see("[role=alert]", "does not exist");

    operator.post("users/bo/role", Map.of("role", "operator"));
    browser.seeExactly(".side nav a", "Overview", "SQL", "sales", "wages", "New cube");
    operator.post("users/bo/password", Map.of("password", "another password"));
    browser.see("form", "Your session has ended");
  }

  @Test
  void aTokenSignsInAndAnOutageIsSaid() {
    signIn("", operator.post("users/bo/tokens", Map.of()).path("token").asText());
    browser.see(".side", "bo", "reader", "sales");
    browser.press("Overview");
    browser.see("main", "Last commit");
    server.close();
    browser.see(".outage [role=alert]", "The figures below are the last");
  }
}
