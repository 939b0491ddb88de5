package io.tidecube.cluster;

import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.Seats;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.flink.ApplicationCluster;
import io.tidecube.ingestion.Election;
import io.tidecube.ingestion.Ingestion;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The main class of a Flink application cluster. In the JobManager, it does for some cubes'
 * ingestion what a control process does on a session cluster, until the cluster stops.
 */
public final class IngestionApplication {
  private IngestionApplication() {}

  /** Takes {@code --config FILE}, and {@code --cube NAME} for each cube, or none for all. */
  public static void main(String[] arguments) throws InterruptedException {
    Map<String, List<String>> options = new HashMap<>();
    for (int i = 0; i + 1 < arguments.length; i += 2) {
      options.computeIfAbsent(arguments[i], unused -> new ArrayList<>()).add(arguments[i + 1]);
    }
    List<String> files = options.getOrDefault("--config", List.of());
    List<String> names = options.getOrDefault("--cube", List.of());
    if (files.size() != 1 || 2 * (1 + names.size()) != arguments.length) {
      throw new TidecubeException(
          ErrorCode.INVALID_REQUEST, "The arguments are: --config FILE [--cube NAME]...");
    }
    ClusterConfig config = ClusterConfig.read(Path.of(files.get(0)));
    ApplicationCluster flink = new ApplicationCluster();
    try (Catalog catalog = Catalog.open(config.store());
        Election election =
            Election.join(
                catalog,
                config.lease(),
                Set.of(Seats.Duty.INGESTION),
                cube -> names.isEmpty() || names.stream().anyMatch(cube.name()::equalsIgnoreCase));
        Ingestion ingestion =
            Ingestion.start(
                catalog,
                new Ingestion.Settings(config.address(), flink, config.parallelism(), election),
                new CompositeMeterRegistry())) {
      Thread.currentThread().join();
    }
  }
}
