package io.tidecube.cli;

import io.tidecube.cluster.ClusterConfig;
import io.tidecube.server.StoreLocation;
import java.nio.file.Path;
import java.util.List;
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

  @Option(
      names = "--config",
      paramLabel = "FILE",
      order = 99,
      description = "Likewise, on the store of this cluster.")
  @Nullable Path config;

  /** Empty if no store was named. */
  Optional<StoreLocation> location(CommandLine command) {
    List<String> given =
        Stream.of("--data", "--config", "--server")
            .filter(command.getParseResult()::hasMatchedOption)
            .toList();
    if (given.size() > 1) {
      throw new ParameterException(
          command, "Give " + given.get(0) + " or " + given.get(1) + ", not both.");
    }
    if (config != null) {
      return Optional.of(new StoreLocation.Cluster(ClusterConfig.read(config).store()));
    }
    return Optional.ofNullable(data).map(StoreLocation.Folder::new);
  }
}
