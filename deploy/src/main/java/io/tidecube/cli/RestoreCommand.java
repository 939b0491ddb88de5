package io.tidecube.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidecube.backup.Backup;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.server.StoreLocation;
import io.tidecube.verify.Report;
import io.tidecube.verify.Verifier;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "restore",
    description = "Make a store the same as a backup, or put back just its damaged files.",
    footer = {
      "  tidecube restore monday.zip --data tidecube-data",
      "  tidecube restore monday.zip --config cluster.yaml --replace",
      "  tidecube restore monday.zip --data tidecube-data --repair"
    })
final class RestoreCommand extends Subcommand {
  @Parameters(paramLabel = "FILE", description = "What tidecube backup wrote.")
  Path file = Path.of("");

  @Option(names = "--replace", order = 1, description = "Discard whatever the store holds now.")
  boolean replace;

  @Option(
      names = "--repair",
      order = 2,
      description = "Only put back damaged and missing files. Servers may keep running.")
  boolean repair;

  @Mixin StoreOptions store = new StoreOptions();

  @Override
  void run(Terminal terminal) {
    if (replace && repair) {
      throw misuse("Give --replace or --repair, not both.");
    }
    StoreLocation location =
        store
            .location(commandLine())
            .orElseThrow(() -> misuse("Name the store with --data or --config."));
    try (Backup backup = new Backup(file)) {
      if (repair) {
        repair(terminal, backup, location);
      } else {
        location.overwrite(catalog -> backup.restore(catalog, replace));
        show(
            terminal,
            JsonNodeFactory.instance
                .objectNode()
                .put("created", backup.manifest().created())
                .put("files", backup.manifest().files().size()),
            () ->
                terminal.print(
                    "Restored the store as of %s, with %s files. Start its servers afresh: each cube reads on from the backup's offsets."
                        .formatted(backup.manifest().created(), backup.manifest().files().size())));
      }
    } catch (UncheckedIOException failure) {
      throw new TidecubeException(
          ErrorCode.UNAVAILABLE,
          "The store's files cannot be changed ("
              + failure.getCause()
              + "). Check the storage and its free space, and try again.",
          failure);
    }
  }

  private void repair(Terminal terminal, Backup backup, StoreLocation location) {
    List<String> repaired = location.read(backup::repair);
    Report report = location.read(catalog -> new Verifier(catalog).verify(null, true));
    ObjectNode reply = JsonNodeFactory.instance.objectNode().put("ok", report.ok());
    repaired.forEach(reply.putArray("repaired")::add);
    show(
        terminal,
        reply,
        () -> {
          repaired.forEach(path -> terminal.print("Put back " + path));
          if (report.ok()) {
            terminal.print("Every file is whole.");
          }
        });
    if (!report.ok()) {
      throw new TidecubeException(
          ErrorCode.CORRUPT_DATA,
          "Some faults remain that this backup cannot mend. Try another backup, or run tidecube verify for other remedies.");
    }
  }
}
