package io.tidecube.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidecube.cube.CubeFile;
import io.tidecube.cube.LookupFile;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.Names;
import io.tidecube.error.TidecubeException;
import io.tidecube.http.HttpApi;
import io.tidecube.input.InputText;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that create, stop, start and remove cubes. */
final class CubeCommands {
  private CubeCommands() {}

  private static String read(String file, Terminal terminal) {
    try (InputText text = new UserFile(file, terminal).open(UTF_8)) {
      return text.readAll(HttpApi.MAX_BODY_BYTES);
    }
  }

  @Command(
      name = "apply",
      description = "Create or change a cube or a lookup from its file.",
      footer = {"  tidecube apply clicks.yaml", "  tidecube apply clicks.yaml --dry-run"})
  static final class Apply extends ClientCommand {
    @Parameters(
        paramLabel = "FILE",
        description = "A cube or lookup file in YAML or JSON, or - for the standard input.")
    String file = "";

    @Option(names = "--dry-run", description = "Only say what would change.")
    boolean dryRun;

    @Option(names = "--force", description = "Allow a change that destroys stored data.")
    boolean force;

    @Override
    void run(Terminal terminal) {
      String text = read(file, terminal);
      if (LookupFile.isOne(text)) {
        if (dryRun) {
          throw new TidecubeException(
              ErrorCode.INVALID_REQUEST,
              "--dry-run is for cube files, and this is a lookup's. Leave it out.");
        }
        JsonNode lookup = api().applyLookup(text);
        show(terminal, lookup, () -> terminal.print(LookupCommands.applied(lookup)));
        return;
      }
      String definition =
          CubeFile.withSchemaInlined(
              text, schema -> read(Path.of(file).resolveSibling(schema).toString(), terminal));
      JsonNode reply = api().apply(definition, dryRun, force);
      show(terminal, reply, () -> print(terminal, reply));
    }

    private void print(Terminal terminal, JsonNode reply) {
      terminal.print(
          "Cube "
              + reply.path("name").asText()
              + (dryRun ? " would be " : " ")
              + reply.path("change").asText()
              + (reply.hasNonNull("topic")
                  ? ". It reads topic " + reply.path("topic").asText() + "."
                  : ". It has no topic: load files with 'tidecube backfill'."));
      reply
          .path("changes")
          .forEach(change -> terminal.print("  The file " + change.asText() + "."));
      for (JsonNode loss : reply.path("losses")) {
        terminal.print(
            (dryRun ? "Needs --force, to destroy data: it " : "Destroys data: it ")
                + loss.asText()
                + ".");
      }
      for (JsonNode rebuild : reply.path("rebuilds")) {
        terminal.print(
            (dryRun ? "Would rebuild" : "Rebuilding")
                + " the events"
                + RefreshCommand.range(rebuild)
                + " (source: "
                + rebuild.path("source").asText()
                + ")"
                + (dryRun
                    ? "."
                    : " in job "
                        + rebuild.path("job").asText()
                        + ". Follow it with 'tidecube jobs --follow ID'."));
      }
      for (JsonNode missing : reply.path("missing")) {
        terminal.print(
            "Cannot rebuild the events"
                + RefreshCommand.range(missing)
                + ": "
                + missing.path("reason").asText()
                + ". Queries that need what they lack are refused there. Refresh them from files, or give a new column a value with before.");
      }
    }
  }

  @Command(
      name = "drop",
      description = "Delete a lookup, or a cube and all its data. Its topic stays.",
      footer = {"  tidecube drop clicks", "  tidecube drop countries --yes"})
  static final class Drop extends ClientCommand {
    @Parameters(paramLabel = "NAME", description = "A cube's or a lookup's.")
    String name = "";

    @Option(names = "--yes", description = "Do not ask. Without a terminal, it never does.")
    boolean yes;

    @Override
    void run(Terminal terminal) {
      List<String> lookups = names(api(), "lookups");
      List<String> all = Stream.concat(names(api(), "cubes").stream(), lookups.stream()).toList();
      if (all.stream().noneMatch(name::equalsIgnoreCase)) {
        throw new TidecubeException(
            ErrorCode.NOT_FOUND,
            "There is no cube or lookup " + name + "." + Names.didYouMean(name, all));
      }
      boolean lookup = lookups.stream().anyMatch(name::equalsIgnoreCase);
      if (terminal.interactive()
          && !yes
          && !terminal.confirms("Delete " + name + " and all its data, for good?")) {
        throw new TidecubeException(ErrorCode.CANCELLED, "Nothing was dropped.");
      }
      JsonNode reply = api().delete(lookup ? LookupCommands.path(name) : cubePath(name));
      show(
          terminal,
          reply,
          () ->
              terminal.print(
                  (lookup ? "Lookup " : "Cube ") + reply.path("name").asText() + " dropped."));
    }
  }

  @Command(
      name = "pause",
      description = "Stop a cube's ingestion. It still answers queries.",
      footer = "  tidecube pause clicks")
  static final class Pause extends ClientCommand {
    @Parameters(paramLabel = "CUBE", description = "The cube's name.")
    String cube = "";

    @Override
    void run(Terminal terminal) {
      JsonNode reply = api().post(cubePath(cube) + "/pause", Map.of());
      show(
          terminal,
          reply,
          () -> terminal.print("Cube " + reply.path("name").asText() + " paused."));
    }
  }

  @Command(
      name = "resume",
      description = "Go on ingesting where a paused or failed cube stopped.",
      footer = {"  tidecube resume clicks", "  tidecube resume clicks --accept-gap"})
  static final class Resume extends ClientCommand {
    @Parameters(paramLabel = "CUBE", description = "The cube's name.")
    String cube = "";

    @Option(
        names = "--accept-gap",
        description = "Go on although Kafka has lost records. The gap stays on record.")
    boolean acceptGap;

    @Override
    void run(Terminal terminal) {
      JsonNode reply = api().post(cubePath(cube) + "/resume", Map.of("accept_gap", acceptGap));
      show(
          terminal,
          reply,
          () -> terminal.print("Cube " + reply.path("name").asText() + " resumed."));
    }
  }
}
