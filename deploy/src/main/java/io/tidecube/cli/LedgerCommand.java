package io.tidecube.cli;

import static io.tidecube.cli.Table.count;
import static io.tidecube.cli.Table.text;

import com.fasterxml.jackson.databind.JsonNode;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Shows why a cube's COUNT(*) differs from its accepted records. */
@Command(
    name = "ledger",
    description = "Show what backfills, refreshes, replays and retention did to a cube's events.",
    footer = "  tidecube ledger clicks")
final class LedgerCommand extends ClientCommand {
  @Parameters(paramLabel = "CUBE", description = "The cube's name.")
  String cube = "";

  @Override
  void run(Terminal terminal) {
    JsonNode reply = api().get(cubePath(cube) + "/ledger");
    Table table = new Table("at", "kind", "from", "to", "removed", "added", "change");
    for (JsonNode entry : reply.path("entries")) {
      table.add(
          text(entry.path("at")),
          text(entry.path("kind")),
          text(entry.path("from")),
          text(entry.path("to")),
          count(entry.path("removed")),
          count(entry.path("added")),
          count(entry.path("change")));
    }
    show(
        terminal,
        reply,
        () -> {
          table.print(terminal);
          terminal.print(
              "Accepted records: "
                  + count(reply.path("accepted"))
                  + ". With these changes, events: "
                  + count(reply.path("events"))
                  + ".");
        });
  }
}
