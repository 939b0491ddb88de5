package io.tidecube.cli;

import static io.tidecube.cli.Table.count;
import static io.tidecube.cli.Table.size;
import static io.tidecube.cli.Table.text;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that show what cubes hold. */
final class ReportCommands {
  private ReportCommands() {}

  @Command(
      name = "status",
      description = "Show the state, counts and lag of cubes.",
      footer = {"  tidecube status", "  tidecube status clicks --json"})
  static final class Status extends ClientCommand {
    @Parameters(paramLabel = "CUBE", arity = "0..1", description = "Default: all cubes.")
    @Nullable String cube;

    @Override
    void run(Terminal terminal) {
      JsonNode reply = api().get(cube == null ? "cubes" : cubePath(cube) + "/status");
      show(
          terminal,
          reply,
          () ->
              print(
                  terminal,
                  cube == null ? reply.path("cubes").valueStream().toList() : List.of(reply)));
    }

    private static void printByColumn(
        Terminal terminal, String title, JsonNode figures, Function<JsonNode, String> format) {
      List<String> shown =
          figures
              .propertyStream()
              .filter(figure -> figure.getValue().asDouble() > 0)
              .map(figure -> figure.getKey() + " " + format.apply(figure.getValue()))
              .toList();
      if (!shown.isEmpty()) {
        terminal.print(title + String.join(", ", shown));
      }
    }

    private static void print(Terminal terminal, List<JsonNode> cubes) {
      if (cubes.isEmpty()) {
        terminal.print("There are no cubes. Create one with 'tidecube apply FILE'.");
        return;
      }
      Table table =
          new Table(
              "cube",
              "state",
              "accepted",
              "rejected",
              "tombstones",
              "lag",
              "size",
              "segments",
              "last commit");
      for (JsonNode cube : cubes) {
        table.add(
            text(cube.path("name")),
            text(cube.path("state")),
            count(cube.path("accepted")),
            count(cube.path("rejected")),
            count(cube.path("tombstones")),
            count(cube.path("lag")),
            size(cube.path("bytes")),
            cube.path("segments")
                .propertyStream()
                .filter(level -> level.getValue().asLong() > 0)
                .map(level -> level.getValue() + " " + level.getKey())
                .collect(Collectors.joining(", ")),
            text(cube.path("last_commit")));
      }
      table.print(terminal);
      for (JsonNode cube : cubes) {
        String name = text(cube.path("name"));
        if (cube.hasNonNull("error")) {
          terminal.print(name + ": " + Terminal.oneLine(text(cube.path("error"))));
        }
        printByColumn(
            terminal,
            name + " rejects, by the column at fault: ",
            cube.path("rejects_by_reason"),
            Table::count);
        printByColumn(
            terminal,
            name + " recent NULLs: ",
            cube.path("null_rates"),
            rate -> String.format(Locale.ROOT, "%.1f%%", rate.asDouble() * 100));
        printByColumn(
            terminal,
            name + " keys unmatched, by lookup column: ",
            cube.path("unmatched"),
            Table::count);
        if (cube.path("filtered").asLong() > 0) {
          terminal.print(name + ": " + count(cube.path("filtered")) + " filtered.");
        }
        for (JsonNode gap : cube.path("gaps")) {
          terminal.print(
              name
                  + " has a gap in partition "
                  + gap.path("partition")
                  + ", offsets "
                  + gap.path("from")
                  + " to "
                  + gap.path("to")
                  + ": "
                  + text(gap.path("reason")));
        }
      }
    }
  }

  @Command(
      name = "segments",
      description = "List a cube's segments.",
      footer = "  tidecube segments clicks")
  static final class Segments extends ClientCommand {
    @Parameters(paramLabel = "CUBE", description = "The cube's name.")
    String cube = "";

    @Override
    void run(Terminal terminal) {
      JsonNode reply = api().get(cubePath(cube) + "/segments");
      Table table =
          new Table(
              "level", "first time", "last time", "events", "base rows", "cuboids", "size", "id");
      for (JsonNode segment : reply.path("segments")) {
        table.add(
            text(segment.path("level")),
            text(segment.path("min_time")),
            text(segment.path("max_time")),
            count(segment.path("events")),
            count(segment.at("/cuboids/0/rows")),
            String.valueOf(segment.path("cuboids").size()),
            size(segment.path("bytes")),
            text(segment.path("id")));
      }
      show(terminal, reply, () -> table.print(terminal));
    }
  }

  @Command(
      name = "rejects",
      description = "Show a cube's latest rejected records, and why they were rejected.",
      footer = {
        "  tidecube rejects clicks",
        "  tidecube rejects clicks --limit 1000 --json",
        "  tidecube rejects clicks --replay"
      })
  static final class Rejects extends JobCommands.Starter {
    private static final int SHOWN_CHARACTERS = 200;

    @Option(
        names = "--replay",
        description = "Ingest, once, those that fit the cube now. The others stay.")
    boolean replay;

    @Option(
        names = "--limit",
        paramLabel = "N",
        description = "How many. Default: ${DEFAULT-VALUE}. With --json, records are whole.")
    int limit = 20;

    @Override
    void print(Terminal terminal, JsonNode job) {
      JsonNode result = job.path("result");
      if (!result.has("added")) {
        super.print(terminal, job);
        return;
      }
      terminal.print(
          "Events added: %s. Left out: %s. Still rejected: %s."
              .formatted(
                  count(result.path("added")),
                  count(result.path("left_out")),
                  count(result.path("still_rejected"))));
      if (result.hasNonNull("reason")) {
        terminal.print("One reason: " + text(result.path("reason")));
      }
    }

    @Override
    void run(Terminal terminal) throws InterruptedException {
      if (replay) {
        start(terminal, "rejects/replay", Map.of());
        return;
      }
      JsonNode reply = api().get(cubePath(cube) + "/rejects?limit=" + limit);
      Table table = new Table("partition or file", "offset or line", "reason", "record");
      for (JsonNode reject : reply.path("rejects")) {
        String record = text(reject.path("record"));
        table.add(
            text(reject.path(reject.has("file") ? "file" : "partition")),
            text(reject.path(reject.has("file") ? "line" : "offset")),
            text(reject.path("reason")),
            record.length() > SHOWN_CHARACTERS
                ? record.substring(0, SHOWN_CHARACTERS) + "..."
                : record);
      }
      show(terminal, reply, () -> table.print(terminal));
    }
  }
}
