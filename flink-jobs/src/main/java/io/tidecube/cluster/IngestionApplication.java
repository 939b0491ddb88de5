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
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The main class of a Flink application cluster. In the JobManager, it does for some cubes'
 * ingestion what a control process does on a session cluster, until the cluster stops.
 */
public final class IngestionApplication {
  private IngestionApplication() {}

  /**
   * Takes the config file, and then the cubes' names, or none for all. It has no options, since
   * Flink's entry point would take {@code --config} for its own {@code --configDir}.
   */
  public static void main(String[] arguments) throws InterruptedException {
    if (arguments.length == 0 || Stream.of(arguments).anyMatch(word -> word.startsWith("-"))) {
      throw new TidecubeException(
          ErrorCode.INVALID_REQUEST, "The arguments are: CONFIG_FILE [CUBE]...");
    }
    List<String> names = Stream.of(arguments).skip(1).toList();
    ClusterConfig config = ClusterConfig.read(Path.of(arguments[0]));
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
