package io.tidecube.cli;

import static io.tidecube.cli.Table.text;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "queries",
    description = "List the running queries, or kill one. A reader sees only their own.",
    footer = {"  tidecube queries", "  tidecube queries --kill 42"})
final class QueriesCommand extends ClientCommand {
  private static final int SHOWN_CHARACTERS = 200;

  @Option(names = "--kill", paramLabel = "ID", description = "Stop this query.")
  @Nullable Long kill;

  @Override
  void run(Terminal terminal) {
    if (kill != null) {
      show(
          terminal,
          api().delete("queries/" + kill),
          () -> terminal.print("Query " + kill + " killed."));
      return;
    }
    JsonNode reply = api().get("queries");
    show(terminal, reply, () -> print(terminal, reply.path("queries")));
  }

  private static void print(Terminal terminal, JsonNode queries) {
    if (queries.isEmpty()) {
      terminal.print("No query is running.");
      return;
    }
    Table table = new Table("id", "user", "state", "ms", "sql");
    for (JsonNode query : queries) {
      String sql = text(query.path("sql")).replaceAll("\\s+", " ");
      table.add(
          text(query.path("id")),
          text(query.path("user")),
          text(query.path("state")),
          Table.count(query.path("elapsed_ms")),
          sql.length() > SHOWN_CHARACTERS ? sql.substring(0, SHOWN_CHARACTERS) + "..." : sql);
    }
    table.print(terminal);
  }
}
