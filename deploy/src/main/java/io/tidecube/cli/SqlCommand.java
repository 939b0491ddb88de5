package io.tidecube.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.input.InputText;
import java.io.IOException;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A script stops at its first error. The shell reports it and goes on. */
@Command(
    name = "sql",
    description = "Run a query, a script from the standard input, or a shell.",
    footer = {
      "  tidecube sql 'SELECT country, COUNT(*) FROM clicks GROUP BY 1'",
      "  tidecube sql --format csv < report.sql > report.csv",
      "  tidecube sql --json 'SELECT COUNT(*) FROM clicks' | jq '.rows[0][0]'",
      "  tidecube sql"
    })
final class SqlCommand extends ClientCommand {
  @Parameters(
      paramLabel = "QUERY",
      arity = "0..1",
      description =
          "In quotes. Without it, a terminal gets a shell, and a pipe is read as a script.")
  @Nullable String query;

  @Option(names = "--format", paramLabel = "table|csv|json", description = "Default: table.")
  ResultFormat format = ResultFormat.TABLE;

  @Option(
      names = "--zone",
      paramLabel = "ZONE",
      description = "The session's time zone. Default: the cube's.")
  @Nullable String zone;

  @Option(names = "--no-cache", description = "Use no cached results.")
  boolean noCache;

  @Override
  void run(Terminal terminal) {
    if (query != null) {
      runScript(terminal, query);
    } else if (terminal.interactive()) {
      runShell(terminal);
    } else {
      try (InputText script = new UserFile("-", terminal).open(UTF_8)) {
        Statements statements = new Statements();
        for (String line; (line = script.readLine()) != null; ) {
          statements.add(line).forEach(sql -> ask(terminal, sql));
        }
        statements.finish().ifPresent(sql -> ask(terminal, sql));
      }
    }
  }

  private void runScript(Terminal terminal, String script) {
    Statements statements = new Statements();
    statements.add(script).forEach(sql -> ask(terminal, sql));
    statements.finish().ifPresent(sql -> ask(terminal, sql));
  }

  private void runShell(Terminal terminal) {
    try (org.jline.terminal.Terminal screen =
        TerminalBuilder.builder()
            .system(true)
            .dumb(true)
            .graphemeCluster(false)
            .encoding(UTF_8)
            .build()) {
      new Shell(terminal, screen, session(), root().environment).run();
    } catch (IOException failure) {
      throw new TidecubeException(
          ErrorCode.INTERNAL,
          "Cannot use this terminal (" + failure.getMessage() + "). Give the query as an argument.",
          failure);
    }
  }

  private SqlSession session() {
    return new SqlSession(api(), json ? ResultFormat.JSON : format, zone, !noCache);
  }

  private void ask(Terminal terminal, String sql) {
    session().ask(terminal, sql);
  }
}
