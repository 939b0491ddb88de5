package io.tidecube.server;

import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.tidecube.access.Access;
import io.tidecube.broker.EmbeddedBroker;
import io.tidecube.broker.Loopback;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.StoreAddress;
import io.tidecube.http.HttpApi;
import io.tidecube.http.Roles;
import io.tidecube.http.ServerRole;
import io.tidecube.job.JobServices;
import io.tidecube.kafka.KafkaAddress;
import io.tidecube.postgres.PostgresLimits;
import io.tidecube.postgres.PostgresServer;
import io.tidecube.query.QueryService;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Every role, or some of a cluster's, in this process. Queries wait for neither the broker nor
 * Flink to start.
 */
public final class Server implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Server.class);

  /** A broker with much to recover does not keep the server from being called healthy. */
  private static final Duration BROKER_PATIENCE = Duration.ofSeconds(12);

  /** What has been opened, latest first. */
  private final Deque<AutoCloseable> parts = new ArrayDeque<>();

  private String url = "";
  private String kafka = "";
  private int postgresPort;

  private Server() {}

  /** Returns once everything runs. Touches no file until it has every port and the folder. */
  public static Server start(ServerOptions options) {
    Server server = new Server();
    try {
      server.open(options);
      return server;
    } catch (RuntimeException failure) {
      server.closeParts();
      throw failure instanceof CompletionException
              && failure.getCause() instanceof RuntimeException cause
          ? cause
          : failure;
    }
  }

  private void open(ServerOptions options) {
    Exposure exposure = options.exposure();
    ServerOptions.Member member = options.member();
    if (member == null) {
      exposure.check(options.data());
    } else {
      exposure.check(member.config().store());
    }
    ServerSocketChannel httpSocket =
        own(Loopback.listen(exposure.address(), options.httpPort(), "--http-port"));
    Optional<ServerSocketChannel> pgSocket =
        options.roles().contains(ServerRole.QUERY)
            ? Optional.of(own(Loopback.listen(exposure.address(), options.pgPort(), "--pg-port")))
            : Optional.empty();
    Optional<ServerSocketChannel> brokerSocket =
        options.kafka() == null && member == null
            ? Optional.of(own(Loopback.listen(options.kafkaPort(), "--kafka-port")))
            : Optional.empty();
    postgresPort = pgSocket.map(socket -> socket.socket().getLocalPort()).orElse(0);
    KafkaAddress brokers =
        member != null
            ? member.config().kafka()
            : new KafkaAddress(
                brokerSocket.map(Loopback::address).orElseGet(options::kafka),
                Map.of(),
                options.kafkaConfig() == null ? null : options.kafkaConfig().toString());
    kafka = brokers.brokers();
    // Faulty properties are refused before any file is touched.
    brokers.resolve();
    DataFolder folder = own(DataFolder.lock(options.data()));
    url =
        (exposure.tls() == null ? "http://" : "https://")
            + exposure.hostAndPort(httpSocket.socket().getLocalPort());

    StoreAddress store =
        member == null
            ? StoreAddress.local(folder.path())
            : member.config().storeCachedIn(folder.path().resolve("cache"));
    Catalog catalog = own(Catalog.open(store));
    CompletableFuture<?> broker =
        brokerSocket.isPresent()
            ? startBroker(folder.path().resolve("kafka"), brokerSocket.get(), catalog)
            : CompletableFuture.completedFuture(null);
    PrometheusMeterRegistry meters = meters();
    Supervision writers =
        member == null
            ? Supervision.alone(
                catalog,
                new JobServices.Address(store, brokers),
                folder.path(),
                meters,
                parts::push)
            : Supervision.inCluster(catalog, member, folder.path(), meters, parts::push);
    QueryService queries = own(new QueryService(catalog, meters, options.limits()));
    queries.warnOfFailures(writers.ingestion()::failureOf);
    Access access = new Access(catalog, exposure.isBeyondLoopback());

    CompletableFuture<?> ready =
        broker.copy().completeOnTimeout(null, BROKER_PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    own(
        new HttpApi(
            httpSocket,
            exposure.tls(),
            access,
            new Roles(
                catalog,
                queries,
                writers.compactor(),
                writers.ingestion(),
                writers.loads(),
                options.roles(),
                meters,
                kafka,
                () -> ready.isDone() && !ready.isCompletedExceptionally())));
    if (pgSocket.isPresent()) {
      own(
          new PostgresServer(
              pgSocket.get().socket(), queries, access, exposure.tls(), PostgresLimits.DEFAULT));
      queries.warmUp();
    }
    broker.join();
  }

  private CompletableFuture<?> startBroker(
      Path folder, ServerSocketChannel socket, Catalog catalog) {
    CompletableFuture<EmbeddedBroker> broker =
        CompletableFuture.supplyAsync(
            () -> EmbeddedBroker.start(folder, socket),
            work -> new Thread(work, "broker-start").start());
    ownOnceStarted(broker);
    ownOnceStarted(broker.thenApply(started -> new Reclaimer(catalog, started)));
    return broker;
  }

  private PrometheusMeterRegistry meters() {
    PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    parts.push(meters::close);
    Stream.of(
            new JvmMemoryMetrics(),
            own(new JvmGcMetrics()),
            new JvmThreadMetrics(),
            new ProcessorMetrics(),
            new FileDescriptorMetrics(),
            new UptimeMetrics())
        .forEach(metrics -> metrics.bindTo(meters));
    return meters;
  }

  private <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    return part;
  }

  private void ownOnceStarted(CompletableFuture<? extends AutoCloseable> part) {
    parts.push(() -> part.thenAccept(Server::close).exceptionally(neverStarted -> null).join());
  }

  /** Where the HTTP API is, such as {@code http://127.0.0.1:7070}. */
  public String url() {
    return url;
  }

  /** 0 if the server runs no queries. */
  public int postgresPort() {
    return postgresPort;
  }

  /** The brokers that cubes read. */
  public String kafka() {
    return kafka;
  }

  @Override
  public void close() {
    closeParts();
    log.info("Stopped");
  }

  private void closeParts() {
    while (!parts.isEmpty()) {
      close(parts.pop());
    }
  }

  private static void close(AutoCloseable part) {
    try {
      part.close();
    } catch (Exception failure) {
      log.warn("A part of the server did not stop cleanly", failure);
    }
  }
}
