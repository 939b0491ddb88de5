package io.tidecube.refresh;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.Leases;
import io.tidecube.catalog.StoreAddress;
import io.tidecube.compactor.Compactor;
import io.tidecube.flink.EmbeddedFlink;
import io.tidecube.ingestion.Ingestion;
import io.tidecube.ingestion.Leadership;
import io.tidecube.job.JobServices;
import io.tidecube.kafka.KafkaAddress;
import io.tidecube.load.LoadJobs;
import io.tidecube.query.QueryService;
import io.tidecube.testing.FlakyStore;
import io.tidecube.testing.TestClock;
import java.nio.file.Path;
import java.time.Clock;

/** Every role of a server on one store, which can crash and start again. */
final class Rig implements AutoCloseable {
  final FlakyStore store;
  final Catalog catalog;
  private final Path folder;
  private final String kafka;
  private final TestClock clock = new TestClock(Clock.systemUTC());

  Ingestion ingestion;
  Compactor compactor;
  Refreshes refreshes;
  QueryService queries;

  Rig(Path folder, String kafka) {
    this.folder = folder;
    this.kafka = kafka;
    store = new FlakyStore(StoreAddress.local(folder.resolve("store")));
    store.stepOnlyAtCommits();
    catalog = store.open(clock);
    start();
  }

  private void start() {
    SimpleMeterRegistry meters = new SimpleMeterRegistry();
    ingestion =
        Ingestion.start(
            catalog,
            new Ingestion.Settings(
                new JobServices.Address(
                    StoreAddress.local(folder.resolve("store")), new KafkaAddress(kafka)),
                new EmbeddedFlink(folder.resolve("flink"), 2),
                2,
                new Leadership.Sole(catalog)),
            meters);
    compactor = Compactor.start(catalog, meters);
    refreshes =
        new Refreshes(
            catalog, new LoadJobs(catalog, folder.resolve("uploads")), ingestion.brokers());
    queries = new QueryService(catalog, meters);
  }

  private void stop() {
    refreshes.jobs().close();
    compactor.close();
    ingestion.close();
    queries.close();
  }

  /** Stops the roles, with the store still down if it has crashed, and lets their leases expire. */
  void restart() {
    stop();
    store.recover();
    clock.advance(Leases.TERM.multipliedBy(2));
    catalog.leases().endExpired();
    start();
  }

  @Override
  public void close() {
    store.recover();
    stop();
    catalog.close();
  }
}
