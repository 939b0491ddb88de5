package io.tidecube.server;

import io.micrometer.core.instrument.MeterRegistry;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.Seats;
import io.tidecube.cluster.ClusterConfig;
import io.tidecube.cluster.FlinkCompaction;
import io.tidecube.compactor.Compactor;
import io.tidecube.compactor.Offload;
import io.tidecube.flink.EmbeddedFlink;
import io.tidecube.flink.Flink;
import io.tidecube.flink.SessionCluster;
import io.tidecube.http.ServerRole;
import io.tidecube.ingestion.Election;
import io.tidecube.ingestion.Ingestion;
import io.tidecube.ingestion.Leadership;
import io.tidecube.job.BatchJobs;
import io.tidecube.job.JobServices;
import io.tidecube.load.LoadJobs;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Consumer;

/** The parts of a server that write: as a process on its own has them, or as one of a cluster. */
record Supervision(Ingestion ingestion, Compactor compactor, LoadJobs loads) {
  /** Each part is given to the owner as it starts, which closes them in the opposite order. */
  static Supervision alone(
      Catalog catalog,
      JobServices.Address address,
      Path folder,
      MeterRegistry meters,
      Consumer<AutoCloseable> owner) {
    // This process holds the folder, so every lease is one that a killed server left.
    catalog.leases().endAll();
    int parallelism = EmbeddedFlink.suggestedParallelism();
    Flink flink = new EmbeddedFlink(folder.resolve(DataFolder.FLINK), parallelism);
    var settings =
        new Ingestion.Settings(address, flink, parallelism, new Leadership.Sole(catalog));
    return new Supervision(
        given(owner, Ingestion.start(catalog, settings, meters)),
        given(owner, Compactor.start(catalog, meters)),
        given(owner, new LoadJobs(catalog, folder.resolve(DataFolder.UPLOADS))));
  }

  /** Without the control role they do no work, and only follow the catalog. */
  static Supervision inCluster(
      Catalog catalog,
      ServerOptions.Member member,
      Path folder,
      MeterRegistry meters,
      Consumer<AutoCloseable> owner) {
    ClusterConfig config = member.config();
    boolean controls = member.roles().contains(ServerRole.CONTROL);
    Flink flink = new EmbeddedFlink(folder.resolve(DataFolder.FLINK), config.parallelism());
    BatchJobs batches = null;
    Offload offload = null;
    if (controls && config.flink() instanceof ClusterConfig.Session session) {
      SessionCluster cluster = session.connect(catalog);
      owner.accept(cluster::stop);
      flink = cluster;
      batches = new BatchJobs(cluster, config.address(), config.parallelism());
      offload = new FlinkCompaction(batches, catalog, session.batchAboveBytes());
    }
    Set<Seats.Duty> duties =
        config.flink() instanceof ClusterConfig.Application
            ? Set.of(Seats.Duty.COMPACTION)
            : Set.of(Seats.Duty.values());
    Election election =
        given(
            owner,
            Election.join(catalog, config.lease(), controls ? duties : Set.of(), cube -> true));
    var ingesting = new Ingestion.Settings(config.address(), flink, config.parallelism(), election);
    var compacting =
        new Compactor.Settings(
            config.lease(), cube -> election.holds(cube, Seats.Duty.COMPACTION), offload);
    return new Supervision(
        given(owner, Ingestion.start(catalog, ingesting, meters)),
        given(
            owner,
            controls
                ? Compactor.start(catalog, meters, compacting)
                : Compactor.idle(catalog, meters)),
        given(
            owner,
            new LoadJobs(catalog, folder.resolve(DataFolder.UPLOADS), config.lease(), batches)));
  }

  private static <T extends AutoCloseable> T given(Consumer<AutoCloseable> owner, T part) {
    owner.accept(part);
    return part;
  }
}
