package io.tidecube.cli;

import io.tidecube.backup.Backup;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.server.StoreLocation;
import io.tidecube.verify.Report;
import io.tidecube.verify.Verifier;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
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
      throw new ParameterException(commandLine(), "Give --replace or --repair, not both.");
    }
    StoreLocation location =
        store
            .location(commandLine())
            .orElseThrow(
                () ->
                    new ParameterException(
                        commandLine(), "Name the store with --data or --config."));
    try (Backup backup = new Backup(file)) {
      if (repair) {
        repair(terminal, backup, location);
      } else {
        location.overwrite(catalog -> backup.restore(catalog, replace));
        terminal.print(
            "Restored the store as of %s, with %s files. Start its servers afresh: each cube reads on from the backup's offsets."
                .formatted(backup.manifest().created(), backup.manifest().files().size()));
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

  private static void repair(Terminal terminal, Backup backup, StoreLocation location) {
    Report report =
        location.read(
            catalog -> {
              backup.repair(catalog).forEach(path -> terminal.print("Put back " + path));
              return new Verifier(catalog).verify(null, true);
            });
    if (!report.ok()) {
      throw new TidecubeException(
          ErrorCode.CORRUPT_DATA,
          "Faults that this backup cannot mend: "
              + report.findings().size()
              + ". Try another backup, or run tidecube verify for other remedies.");
    }
    terminal.print("Every file is whole.");
  }
}
