package io.tidecube.cli;

import static io.tidecube.testing.TestServer.sale;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidecube.client.ApiClient;
import io.tidecube.testing.TestServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jline.terminal.Size;
import org.jline.terminal.impl.LineDisciplineTerminal;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Types into the SQL shell through an emulated terminal. */
class ShellTest {
  private static final TestServer server = TestServer.shared();
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final String UP = "\u0010";
  private static final String CTRL_C = "\u0003";
  private static final String ENDLESS =
      "SELECT COUNT(*) AS typed FROM generate_series(1, 99999) a, generate_series(1, 99999) b WHERE a + b < 0";

  @TempDir Path home;
  private final StringWriter printed = new StringWriter();
  private final ByteArrayOutputStream drawn = new ByteArrayOutputStream();
  private LineDisciplineTerminal screen;
  private CompletableFuture<?> shell;

  @BeforeAll
  static void load() {
    server.load("shell_sales", sale("2025-03-01", "Graz", "ann", "12.50"));
    server.api().apply("{name: keywords, columns: {select: varchar}, dimensions: [select]}");
  }

  @BeforeEach
  void open() throws IOException {
    screen = new LineDisciplineTerminal("test", "xterm", drawn, UTF_8);
    screen.setSize(Size.of(200, 50));
    PrintWriter both = new PrintWriter(printed);
    Shell started =
        new Shell(
            new Terminal(InputStream.nullInputStream(), both, both, true, false),
            screen,
            new SqlSession(new ApiClient(server.url()), ResultFormat.CSV, null, true),
            Map.of("HOME", home.toString(), "TIDECUBE_PASSWORD", "open sesame"));
    drawn.reset();
    shell = CompletableFuture.runAsync(started::run, work -> new Thread(work).start());
    awaitPrompt();
  }

  @AfterEach
  void leave() throws Exception {
    screen.processInputBytes("\\q\r".getBytes(UTF_8));
    shell.get(1, TimeUnit.MINUTES);
    screen.close();
  }

  @Test
  void goesOnAfterAnErrorAndTakesStatementsAsWritten() throws IOException {
    assertThat(type("SELECT nothing FROM shell_sales;\r")).contains("Error:", "nothing");
    assertThat(type("SELECT 'a;\rb!!\\n' AS text, 1 != 2\rAS differ;\r"))
        .isEqualTo("text,differ\n\"a;\nb!!\\n\",true\n");
    assertThat(type("\\d shell_sale\r")).contains("Did you mean shell_sales?");
    assertThat(type("\\d SHELL_SALES\r")).containsPattern("amount +numeric");
    type("\\format json\r");
    assertThat(type("SELECT 1;\r")).contains("\"rows\":[[1]]");
  }

  @Test
  void completesKeywordsTablesAndColumns() throws IOException {
    assertThat(type("sele\t1 AS n FROM shell_sa\tgroup by n havi\tSUM(amo\t) = 12.5;\r"))
        .isEqualTo("n\n1\n");
  }

  @Test
  void keepsAPrivateHistoryWithoutSecrets() throws Exception {
    type("SELECT 6 *\r7 AS answer;\r");
    type("ALTER USER ann PASSWORD 'hunter2';\r");
    type("SELECT 'open sesame';\r");
    type("SELECT 'postgres://ann:hunter2@db';\r");
    type("SELECT 'tct_0123456789ab_00';\r");
    leave();
    Path file = home.resolve(".local/state/tidecube/sql-history");
    assertThat(file).content().contains("answer").hasLineCount(2);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");

    open();
    assertThat(type(UP + UP + "\r")).isEqualTo("answer\n42\n");
  }

  @Test
  void ctrlCStopsTheQueryOnTheServerAndNotTheShell() throws IOException {
    screen.processInputBytes((ENDLESS + ";\r").getBytes(UTF_8));
    await().atMost(PATIENCE).until(ShellTest::isRunning);
    assertThat(type(CTRL_C)).isEqualTo("Cancelled.\n");
    await().atMost(Duration.ofSeconds(30)).until(() -> !isRunning());
    assertThat(type("SELECT 2 AS two;\r")).isEqualTo("two\n2\n");
  }

  private static boolean isRunning() {
    return server.api().get("queries").findValuesAsText("sql").contains(ENDLESS);
  }

  /** Gives what was printed until the next prompt. */
  private String type(String keys) throws IOException {
    printed.getBuffer().setLength(0);
    drawn.reset();
    screen.processInputBytes(keys.getBytes(UTF_8));
    awaitPrompt();
    return printed.toString();
  }

  /** The editor turns on bracketed paste each time that it starts on a line. */
  private void awaitPrompt() {
    await()
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(10))
        .until(() -> drawn.toString(UTF_8).matches("(?s).*\\[\\?2004h.*tidecube>.*"));
  }
}
