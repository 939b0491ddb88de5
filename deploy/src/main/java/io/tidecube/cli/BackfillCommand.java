package io.tidecube.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Sends files to be added to a cube, and sums up what became of them. */
@Command(
    name = "backfill",
    description =
        "Add history to a cube from CSV, JSON or Parquet files. A rerun adds nothing twice.",
    footer = {
      "  tidecube backfill clicks 2024.csv.gz",
      "  tidecube backfill clicks lake/clicks/ --from 2024-01-01 --to 2025-01-01",
      "  tidecube backfill clicks 'logs/**/*.jsonl'",
      "  tidecube backfill clicks 's3://lake/clicks/dt=2024-*/*.jsonl.gz'"
    })
final class BackfillCommand extends FileCommand {
  private static final int MAX_LINES_OF_A_KIND = 20;

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "FILES",
      description =
          "Files, perhaps in gzip or zstd, folders or globs, on a disk or at s3://. A folder such as dt=2024-01-31 gives a column.")
  List<String> files = List.of();

  @Option(
      names = "--append",
      order = 3,
      description =
          "Add the events even where the cube holds streamed ones, or an earlier version of the file.")
  boolean append;

  @Option(
      names = "--replace",
      order = 4,
      description =
          "Put the events in place of the cube's, from --from to --to or else from their first to their last.")
  boolean replace;

  @Override
  void run(Terminal terminal) throws InterruptedException {
    follow(
        terminal, send(terminal, "backfill", files, Map.of("append", append, "replace", replace)));
  }

  @Override
  void print(Terminal terminal, JsonNode job) {
    JsonNode result = job.path("result");
    if (result.has("after")) {
      RefreshCommand.printResult(terminal, job);
      return;
    }
    if (!result.has("files")) {
      super.print(terminal, job);
      return;
    }
    List<JsonNode> all = result.path("files").valueStream().toList();
    Map<String, JsonNode> notes = new LinkedHashMap<>();
    all.forEach(
        file ->
            file.path("notes")
                .forEach(note -> notes.putIfAbsent(note.asText(), file.path("name"))));
    notes.entrySet().stream()
        .limit(MAX_LINES_OF_A_KIND)
        .forEach(note -> terminal.say("Note: " + note.getValue().asText() + ": " + note.getKey()));
    // The first failure is the job's error.
    in(all, "failed")
        .skip(1)
        .limit(MAX_LINES_OF_A_KIND)
        .forEach(file -> terminal.say("Failed: " + file.path("error").asText()));
    if (in(all, "failed").count() == all.size()) {
      return;
    }
    terminal.print(
        "Added "
            + some(result.path("accepted").asLong(), "event")
            + " to "
            + job.path("cube").asText()
            + " from "
            + some(in(all, "loaded").count(), "file")
            + ".");
    mention(terminal, in(all, "known").count(), "Skipped", "file", "that the cube already holds.");
    mention(
        terminal,
        result.path("clipped").asLong(),
        "Left out",
        "event",
        to == null && result.hasNonNull("to")
            ? "already loaded, or outside the range. It ends where the stream starts, at "
                + result.path("to").asText()
                + "."
            : "already loaded, or outside the range.");
    mention(
        terminal, result.path("filtered").asLong(), "Left out", "event", "by the cube's filter.");
    mention(
        terminal,
        result.path("past_retention").asLong(),
        "Left out",
        "event",
        "older than the cube's retention.");
    mention(
        terminal,
        result.path("rejected").asLong(),
        "Rejected",
        "row",
        "that did not fit. To see why, run: tidecube rejects " + job.path("cube").asText());
  }

  private static Stream<JsonNode> in(List<JsonNode> files, String state) {
    return files.stream().filter(file -> file.path("state").asText().equals(state));
  }

  private static void mention(
      Terminal terminal, long count, String verb, String noun, String rest) {
    if (count > 0) {
      terminal.print(verb + " " + some(count, noun) + " " + rest);
    }
  }

  private static String some(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }
}
