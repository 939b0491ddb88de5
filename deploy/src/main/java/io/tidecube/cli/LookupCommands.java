package io.tidecube.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidecube.client.ApiClient;
import java.io.InputStream;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The commands that load and list lookups. */
final class LookupCommands {
  private LookupCommands() {}

  static String path(String lookup) {
    return "lookups/" + ApiClient.escape(lookup);
  }

  /** What {@code apply} says of a lookup. */
  static String applied(JsonNode lookup) {
    String name = lookup.path("name").asText();
    String next = "";
    if (lookup.hasNonNull("pending")) {
      next = " The change takes effect with its next rows: tidecube load " + name + " FILE";
    } else if (!lookup.hasNonNull("loaded")) {
      next = " Give it rows with: tidecube load " + name + " FILE";
    }
    return "Lookup " + name + " " + lookup.path("change").asText() + "." + next;
  }

  @Command(
      name = "load",
      description =
          "Replace all of a lookup's rows with those of a CSV, JSON Lines or Parquet file.",
      footer = {
        "  tidecube load countries countries.csv",
        "  tidecube load planes planes.csv.gz --null NA"
      })
  static final class Load extends ClientCommand {
    @Parameters(index = "0", paramLabel = "LOOKUP", description = "One that has been applied.")
    String lookup = "";

    @Parameters(
        index = "1",
        paramLabel = "FILE",
        description = "It may be compressed with gzip or zstd. - is the standard input.")
    String file = "";

    @Mixin ReadOptions reading = new ReadOptions();

    @Override
    void run(Terminal terminal) {
      UserFile source = new UserFile(file, terminal);
      Map<String, @Nullable Object> arguments = reading.arguments();
      arguments.put("name", source.shownName());
      String call = path(lookup) + "/rows?" + ApiClient.query(arguments);
      api().post(call + "&check=true", Map.of());
      InputStream bytes = source.bytes("Sending");
      JsonNode reply =
          api()
              .upload(
                  call,
                  "application/octet-stream",
                  out -> {
                    try (bytes) {
                      bytes.transferTo(out);
                    }
                  });
      reply.path("notes").forEach(note -> terminal.say("Note: " + note.asText()));
      show(
          terminal,
          reply,
          () ->
              terminal.print(
                  "Lookup %s has %s %s, as version %s."
                      .formatted(
                          reply.path("name").asText(),
                          Table.count(reply.path("rows")),
                          reply.path("rows").asLong() == 1 ? "row" : "rows",
                          reply.path("version"))));
    }
  }

  @Command(name = "lookups", description = "List the lookups.", footer = "  tidecube lookups")
  static final class Listing extends ClientCommand {
    @Override
    void run(Terminal terminal) {
      JsonNode reply = api().get("lookups");
      show(terminal, reply, () -> print(terminal, reply.path("lookups")));
    }

    private static void print(Terminal terminal, JsonNode lookups) {
      if (lookups.isEmpty()) {
        terminal.print("There are no lookups. Create one with 'tidecube apply FILE'.");
        return;
      }
      Table table = new Table("lookup", "key", "rows", "version", "loaded");
      for (JsonNode lookup : lookups) {
        table.add(
            Table.text(lookup.path("name")),
            lookup.path("key").valueStream().map(Table::text).collect(Collectors.joining(", ")),
            Table.count(lookup.path("rows")),
            Table.count(lookup.path("version")),
            Table.text(lookup.path("loaded")));
      }
      table.print(terminal);
    }
  }
}
