package io.tidecube.ingestion;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.CubeState;
import io.tidecube.catalog.Seats;
import io.tidecube.catalog.StopWritingException;
import io.tidecube.catalog.Writer;
import io.tidecube.dictionary.DictionaryCompaction;
import io.tidecube.environment.Daemons;
import io.tidecube.flink.Flink;
import io.tidecube.job.JobServices;
import io.tidecube.job.MemoryBudget;
import io.tidecube.kafka.Brokers;
import io.tidecube.kafka.Topic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs every cube that this process leads, unless it is paused or failed, and knows how the others
 * are doing. It follows the catalog by itself, and outlasts any outage of the brokers or the
 * catalog.
 */
public final class Ingestion implements AutoCloseable {
  /**
   * How to run.
   *
   * @param address how tasks reach the store and Kafka
   * @param flink is stopped when the ingestion is closed
   * @param parallelism the most tasks that a stage of one cube has
   * @param memoryBytes the heap that all cubes together may fill with rows not yet written
   */
  public record Settings(
      JobServices.Address address,
      Flink flink,
      int parallelism,
      Leadership leadership,
      long memoryBytes) {
    /** Settings with a quarter of the heap. */
    public Settings(
        JobServices.Address address, Flink flink, int parallelism, Leadership leadership) {
      this(address, flink, parallelism, leadership, Runtime.getRuntime().maxMemory() / 4);
    }
  }

  private record Managed(CubeRunner runner, CubeMeters meters, QualityMeters quality) {}

  private static final Logger LOG = LoggerFactory.getLogger(Ingestion.class);
  private static final Duration TICK = Duration.ofSeconds(1);
  private static final Duration TICK_WHILE_STARTING = Duration.ofMillis(200);
  private static final Duration FRESH_LAG_LIMIT = Duration.ofMillis(500);
  private static final Duration LEADERS_START_LIMIT = Duration.ofSeconds(6);
  private static final long DICTIONARY_PAUSE_SECONDS = 5;

  private final Catalog catalog;
  private final MeterRegistry meters;
  private final Leadership leadership;
  private final JobServices services;
  private final Brokers brokers;
  private final JobLauncher launcher;
  private final Gauge memoryGauge;
  private final Map<String, Managed> byUuid = new ConcurrentHashMap<>();
  private final Semaphore nudges = new Semaphore(0);
  private final AtomicReference<CompletableFuture<Void>> nextPass =
      new AtomicReference<>(new CompletableFuture<>());
  private final ScheduledExecutorService threads =
      Executors.newScheduledThreadPool(2, Daemons.named("tidecube-ingestion"));

  /** The sequence number at which each cube's dictionaries were last compacted. */
  private final Map<String, Long> compactedAt = new HashMap<>();

  private volatile boolean closed;

  private Ingestion(Catalog catalog, Settings settings, MeterRegistry meters) {
    this.catalog = catalog;
    this.meters = meters;
    leadership = settings.leadership;
    services = JobServices.lend(settings.address, catalog, settings.memoryBytes, meters);
    brokers = services.brokers();
    memoryGauge =
        Gauge.builder("tidecube.ingestion.memory.bytes", services.memory(), MemoryBudget::usedBytes)
            .register(meters);
    launcher = new JobLauncher(settings, catalog, nudges::release);
  }

  /** Returns at once: neither Flink nor the brokers need be up. The catalog stays the caller's. */
  @SuppressWarnings("FutureReturnValueIgnored") // The task logs its own failures.
  public static Ingestion start(Catalog catalog, Settings settings, MeterRegistry meters) {
    Ingestion ingestion = new Ingestion(catalog, settings, meters);
    ingestion.threads.execute(ingestion::supervise);
    ingestion.threads.scheduleWithFixedDelay(
        ingestion::compactDictionaries,
        DICTIONARY_PAUSE_SECONDS,
        DICTIONARY_PAUSE_SECONDS,
        TimeUnit.SECONDS);
    return ingestion;
  }

  /**
   * Looks at the catalog now. Call it after a cube is applied, paused or dropped. If a new cube has
   * {@code start: latest}, it waits a moment, so that what is sent afterwards is read.
   */
  public void reconcile() {
    leadership.refresh();
    CompletableFuture<Void> pass = requireNonNull(nextPass.get());
    nudges.release();
    List<CubeSnapshot> undecided =
        catalog.snapshots().stream().filter(CubeRunner::awaitsLatest).toList();
    if (undecided.stream().anyMatch(cube -> leadership.leads(cube.uuid()))) {
      await(pass, CubeRunner.BROKER_LIMIT);
    }
    undecided.stream()
        .filter(cube -> !leadership.leads(cube.uuid()))
        .forEach(this::awaitLeadersStart);
  }

  /** Another process learns of a cube only by looking, and answers only through the catalog. */
  private void awaitLeadersStart(CubeSnapshot cube) {
    long deadline = System.nanoTime() + LEADERS_START_LIMIT.toNanos();
    while (System.nanoTime() - deadline < 0
        && catalog
            .findByUuid(cube.uuid())
            .filter(
                now -> now.state().mode() == CubeState.Mode.RUNNING && CubeRunner.awaitsLatest(now))
            .isPresent()) {
      LockSupport.parkNanos(TICK_WHILE_STARTING.toNanos());
    }
  }

  /**
   * Lets a paused or failed cube run again.
   *
   * @param acceptGap whether it may skip records that Kafka has lost, which stays on record
   */
  public void resume(String cubeName, boolean acceptGap) {
    catalog.cubes().resume(cubeName, acceptGap);
    reconcile();
  }

  /**
   * Why a cube's job keeps failing, which its snapshot does not show. It asks nothing of the
   * brokers.
   */
  public Optional<String> failureOf(CubeSnapshot cube) {
    return Optional.ofNullable(byUuid.get(cube.uuid()))
        .map(managed -> managed.runner.status(cube))
        .filter(status -> status.state() == IngestionStatus.State.FAILED)
        .map(IngestionStatus::error);
  }

  public Brokers brokers() {
    return brokers;
  }

  /** The status of a snapshot. Its lag is to the log's end now, if the brokers answer quickly. */
  public IngestionStatus status(CubeSnapshot cube) {
    Managed managed = byUuid.get(cube.uuid());
    if (managed == null) {
      CubeRunner unmanaged = new CubeRunner(cube, catalog, brokers, launcher, leadership);
      unmanaged.follow(cube, leadership.reports().get(cube.uuid()));
      return unmanaged.status(cube);
    }
    await(measureLag(List.of(managed.runner)), FRESH_LAG_LIMIT);
    return managed.runner.status(cube);
  }

  private void supervise() {
    try {
      while (!closed) {
        nudges.drainPermits();
        CompletableFuture<Void> pass =
            requireNonNull(nextPass.getAndSet(new CompletableFuture<>()));
        try {
          List<CubeRunner> runners = followCatalog();
          followBrokers(runners);
          runners.forEach(CubeRunner::publish);
        } catch (RuntimeException | Error failure) {
          if (!closed) {
            LOG.warn("Could not check on the cubes, and will try again: {}", failure.toString());
          }
        }
        pass.complete(null);
        boolean starting = byUuid.values().stream().anyMatch(managed -> managed.runner.starting());
        boolean unused =
            nudges.tryAcquire(
                (starting ? TICK_WHILE_STARTING : TICK).toMillis(), TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
    }
  }

  private List<CubeRunner> followCatalog() {
    List<CubeSnapshot> cubes = catalog.snapshots();
    Set<String> dropped = new HashSet<>(byUuid.keySet());
    cubes.forEach(cube -> dropped.remove(cube.uuid()));
    dropped.forEach(this::forget);
    Map<String, Seats.Report> reports = leadership.reports();
    List<CubeRunner> runners = new ArrayList<>();
    for (CubeSnapshot cube : cubes) {
      Managed managed = byUuid.computeIfAbsent(cube.uuid(), unused -> manage(cube));
      managed.runner.follow(cube, reports.get(cube.uuid()));
      managed.quality.follow(cube);
      if (cube.cube().source().hasTopic()) {
        runners.add(managed.runner);
      }
    }
    return runners;
  }

  private Managed manage(CubeSnapshot cube) {
    CubeRunner runner = new CubeRunner(cube, catalog, brokers, launcher, leadership);
    return new Managed(runner, new CubeMeters(meters, runner), new QualityMeters(catalog, meters));
  }

  private void forget(String uuid) {
    Managed managed = requireNonNull(byUuid.remove(uuid));
    managed.runner.stop();
    managed.meters.close();
    managed.quality.close();
  }

  private void followBrokers(List<CubeRunner> runners) {
    if (runners.isEmpty()) {
      return;
    }
    Function<CubeRunner, String> topicOf = runner -> runner.latest().cube().source().topic();
    Map<String, CompletableFuture<Optional<Topic>>> topics;
    try {
      topics =
          brokers.describe(
              runners.stream().map(topicOf).collect(Collectors.toSet()), CubeRunner.BROKER_LIMIT);
    } catch (RuntimeException noClient) {
      runners.forEach(runner -> runner.unreachable(noClient));
      return;
    }
    runners.forEach(runner -> runner.follow(requireNonNull(topics.get(topicOf.apply(runner)))));
    await(measureLag(runners), FRESH_LAG_LIMIT);
  }

  private CompletableFuture<?> measureLag(List<CubeRunner> runners) {
    Map<Topic, List<CubeRunner>> readers = new HashMap<>();
    for (CubeRunner runner : runners) {
      runner
          .topic()
          .ifPresent(
              topic -> readers.computeIfAbsent(topic, unused -> new ArrayList<>()).add(runner));
    }
    List<CompletableFuture<?>> replies = new ArrayList<>();
    if (!readers.isEmpty()) {
      var ends =
          brokers.offsets(readers.keySet(), Brokers.Mark.STABLE_END, CubeRunner.BROKER_LIMIT);
      readers.forEach(
          (topic, same) ->
              replies.add(
                  requireNonNull(ends.get(topic))
                      .thenAccept(
                          offsets -> same.forEach(runner -> runner.sawEnds(topic, offsets)))));
    }
    return CompletableFuture.allOf(replies.toArray(CompletableFuture<?>[]::new));
  }

  /** Waits for something that can be done without. */
  private static void await(CompletableFuture<?> work, Duration limit) {
    try {
      work.get(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException failure) {
      LOG.debug("Going on without the brokers' answer", failure);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void compactDictionaries() {
    compactedAt.keySet().retainAll(byUuid.keySet());
    byUuid.forEach(
        (uuid, managed) ->
            managed
                .runner
                .writer()
                .ifPresent(
                    writer ->
                        compactDictionaries(
                            writer, managed.runner.latest().progress().sequence())));
  }

  private void compactDictionaries(Writer.Ingestion writer, long sequence) {
    if (Objects.equals(compactedAt.put(writer.cubeUuid(), sequence), sequence)) {
      return;
    }
    try {
      writer
          .cube()
          .distinctFields()
          .forEach(field -> DictionaryCompaction.run(catalog, writer, field));
    } catch (RuntimeException | OutOfMemoryError failure) {
      if (!closed && !(failure instanceof StopWritingException)) {
        LOG.warn(
            "Could not compact a dictionary of cube {}: {}",
            writer.cube().name(),
            failure.toString());
      }
    }
  }

  /** Stops every job. What they have not committed is read again at the next start. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    threads.shutdownNow();
    brokers.close();
    try {
      if (!threads.awaitTermination(
          4 * CubeRunner.BROKER_LIMIT.toMillis(), TimeUnit.MILLISECONDS)) {
        LOG.warn("Ingestion did not stop in time. Nothing is lost.");
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
    List.copyOf(byUuid.keySet()).forEach(this::forget);
    launcher.close();
    services.close();
    meters.remove(memoryGauge);
  }
}
