package io.tidecube.cli;

import io.tidecube.server.StoreLocation;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** Names a store for a command to open itself. */
final class StoreOptions {
  @Option(
      names = "--data",
      paramLabel = "DIR",
      order = 98,
      description = "Work on this data folder, with no server and no credentials.")
  @Nullable Path data;

  /** Empty if no store was named. */
  Optional<StoreLocation> location(CommandLine command) {
    if (Stream.of("--data", "--config", "--server")
            .filter(command.getParseResult()::hasMatchedOption)
            .count()
        > 1) {
      throw new ParameterException(command, "Give just one of --data, --config and --server.");
    }
    return Optional.ofNullable(data).map(StoreLocation.Folder::new);
  }
}
