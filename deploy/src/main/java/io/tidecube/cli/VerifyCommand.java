package io.tidecube.cli;

import static io.tidecube.cli.Table.count;
import static io.tidecube.cli.Table.size;
import static io.tidecube.cli.Table.text;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.http.StoreCalls;
import io.tidecube.verify.Verifier;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "verify",
    description = "Check every stored file, the catalog, and each cube's totals and counters.",
    footer = {"  tidecube verify", "  tidecube verify clicks --quick --data tidecube-data"})
final class VerifyCommand extends ClientCommand {
  @Parameters(
      paramLabel = "CUBE",
      arity = "0..1",
      description = "A cube or a lookup. Default: all.")
  @Nullable String cube;

  @Option(names = "--quick", order = 1, description = "Check the checksums, but not the totals.")
  boolean quick;

  @Mixin StoreOptions store = new StoreOptions();

  @Override
  void run(Terminal terminal) {
    Map<String, @Nullable Object> arguments = new HashMap<>(Map.of("quick", quick));
    arguments.put("cube", cube);
    JsonNode report =
        store
            .location(commandLine())
            .map(
                at ->
                    at.read(catalog -> StoreCalls.json(new Verifier(catalog).verify(cube, quick))))
            .orElseGet(() -> api().post("verify", arguments));
    show(terminal, report, () -> print(terminal, report));
    int findings = report.path("findings").size();
    if (findings > 0) {
      throw new TidecubeException(
          ErrorCode.CORRUPT_DATA,
          "Found "
              + findings
              + (findings == 1 ? " fault." : " faults.")
              + " The report gives each one's remedy.");
    }
  }

  private static void print(Terminal terminal, JsonNode report) {
    Table table = new Table("table", "files", "size", "count(*)");
    for (JsonNode each : report.path("tables")) {
      table.add(
          text(each.path("name")),
          count(each.path("files")),
          size(each.path("bytes")),
          count(each.path("events")));
    }
    table.print(terminal);
    for (JsonNode finding : report.path("findings")) {
      terminal.print("");
      terminal.print(
          text(finding.path("table"))
              + (finding.path("file").isNull() ? "" : ", file " + text(finding.path("file"))));
      terminal.print("  " + text(finding.path("problem")));
      terminal.print("  " + text(finding.path("remedy")));
    }
    if (report.path("ok").asBoolean()) {
      terminal.print("Found nothing wrong.");
    }
  }
}
