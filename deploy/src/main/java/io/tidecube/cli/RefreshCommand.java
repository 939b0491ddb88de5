package io.tidecube.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Replaces a range of a cube's events. */
@Command(
    name = "refresh",
    description =
        "Replace a range of a cube's events at once, from files, kept raw events or Kafka.",
    footer = {
      "  tidecube refresh clicks --from 2025-03-01 --to 2025-03-02 fixed.csv",
      "  tidecube refresh clicks --from 2025-03-01 --to 2025-03-02 --where \"agent <> 'bot'\" --dry-run",
      "  tidecube refresh clicks --from 2025-03-01 --to 2025-03-02 --empty"
    })
final class RefreshCommand extends FileCommand {
  @Parameters(
      index = "1..*",
      arity = "0..*",
      paramLabel = "FILES",
      description = "Files, folders or globs, as for backfill.")
  List<String> files = List.of();

  @Option(
      names = "--source",
      paramLabel = "raw|kafka",
      order = 3,
      description = "Without files. Default: raw events if they are whole, else Kafka.")
  @Nullable String source;

  @Option(
      names = "--where",
      paramLabel = "SQL",
      order = 4,
      description = "Keep only the events for which this is true.")
  @Nullable String where;

  @Option(
      names = "--empty",
      order = 5,
      description =
          "Allow the range to end up empty. With no files, --source or --where, delete its events.")
  boolean empty;

  @Option(names = "--dry-run", order = 6, description = "Only count the events before and after.")
  boolean dryRun;

  @Override
  void run(Terminal terminal) throws InterruptedException {
    Map<String, @Nullable Object> arguments =
        new HashMap<>(Map.of("empty", empty, "dry_run", dryRun));
    arguments.put("where", where);
    if (files.isEmpty()) {
      arguments.put("source", source);
      arguments.put("from", from);
      arguments.put("to", to);
      start(terminal, "refresh", arguments);
    } else {
      arguments.put("source", source == null ? "files" : source);
      follow(terminal, send(terminal, "refresh", files, arguments));
    }
  }

  @Override
  void print(Terminal terminal, JsonNode job) {
    if (job.hasNonNull("result")) {
      printResult(terminal, job);
    } else {
      super.print(terminal, job);
    }
  }

  static void printResult(Terminal terminal, JsonNode job) {
    JsonNode result = job.path("result");
    String cube = job.path("cube").asText();
    boolean dry = result.path("dry_run").asBoolean();
    result.path("notes").forEach(note -> terminal.say("Note: " + note.asText()));
    terminal.print(
        "%s %s: %s events before, %s after (source: %s).%s"
            .formatted(
                dry ? "Would refresh" : "Refreshed",
                cube + range(result),
                Table.count(result.path("before")),
                Table.count(result.path("after")),
                result.path("source").asText(),
                dry ? " Nothing was changed." : ""));
    if (result.path("left_out").asLong() > 0) {
      terminal.print(
          "Rows left out by the range, a condition or retention: "
              + Table.count(result.path("left_out"))
              + ".");
    }
    if (result.path("rejected").asLong() > 0) {
      terminal.print(
          "Rows rejected: "
              + Table.count(result.path("rejected"))
              + "."
              + (dry ? "" : " To see why, run: tidecube rejects " + cube));
    }
  }

  /** With a space in front, or empty for a cube that has no time. */
  static String range(JsonNode span) {
    return span.hasNonNull("from")
        ? " from " + span.path("from").asText() + " to " + span.path("to").asText()
        : "";
  }
}
