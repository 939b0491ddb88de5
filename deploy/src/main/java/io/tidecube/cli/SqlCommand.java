package io.tidecube.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidecube.error.TidecubeException;
import io.tidecube.input.InputText;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
      "  tidecube sql"
    })
final class SqlCommand extends ClientCommand {
  private static final Set<String> FAREWELLS = Set.of("\\q", "quit", "exit", "quit;", "exit;");

  @Parameters(paramLabel = "QUERY", arity = "0..1")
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
    List<String> cubes =
        api()
            .get("cubes")
            .path("cubes")
            .valueStream()
            .map(cube -> cube.path("name").asText())
            .toList();
    terminal.say(
        "Cubes: "
            + (cubes.isEmpty() ? "none yet" : String.join(", ", cubes))
            + ". End each query with a semicolon. Leave with \\q or Ctrl-D.");
    InputText typed =
        new InputText(
            "The input",
            UTF_8,
            new BufferedReader(new InputStreamReader(terminal.in(), UTF_8)),
            terminal.in());
    Statements statements = new Statements();
    while (true) {
      terminal.out().print(statements.unfinished() ? "       -> " : "tidecube> ");
      terminal.out().flush();
      String line = typed.readLine();
      if (line == null
          || line.strip().equals("\\q")
          || (!statements.unfinished() && FAREWELLS.contains(line.strip()))) {
        return;
      }
      for (String sql : statements.add(line)) {
        try {
          ask(terminal, sql);
        } catch (TidecubeException failure) {
          terminal.error(failure);
        }
      }
    }
  }

  private void ask(Terminal terminal, String sql) {
    Map<String, @Nullable Object> request = new HashMap<>();
    request.put("sql", sql);
    request.put("zone", zone);
    request.put("cache", !noCache);
    (json ? ResultFormat.JSON : format).print(terminal, api().post("sql", request));
  }
}
