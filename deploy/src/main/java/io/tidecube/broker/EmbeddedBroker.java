package io.tidecube.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import kafka.server.BrokerServer;
import kafka.server.ControllerServer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.server.SharedServer;
import kafka.server.StandardFaultHandlerFactory;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.BrokerIdNotRegisteredException;
import org.apache.kafka.common.message.RequestHeaderData;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.controller.ControllerRequestContext;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.raft.QuorumConfig;
import org.apache.kafka.server.common.EligibleLeaderReplicasVersion;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A KRaft broker and its controller, on loopback. It creates topics on first use, and deletes no
 * record by itself.
 */
public final class EmbeddedBroker implements AutoCloseable {
  /** The partitions of a topic that is created on first use. */
  public static final int PARTITIONS = 4;

  public static final int MAX_RECORD_BYTES = 32 << 20;

  private static final Logger log = LoggerFactory.getLogger(EmbeddedBroker.class);
  private static final Duration ELECTION_LIMIT = Duration.ofMinutes(2);

  private final String address;
  private final ControllerServer controller;
  private final BrokerServer broker;

  private EmbeddedBroker(String address, ControllerServer controller, BrokerServer broker) {
    this.address = address;
    this.controller = controller;
    this.broker = broker;
  }

  /** Starts on a port, or on any free one for 0, and returns once clients are served. */
  public static EmbeddedBroker start(Path folder, int port) {
    return start(folder, Loopback.listen(port, "--kafka-port"));
  }

  /** Starts on a socket from {@link Loopback}, which the broker then owns. */
  public static EmbeddedBroker start(Path folder, ServerSocketChannel socket) {
    // Kafka changes the case of its own keywords in the default locale, and fails in Turkish.
    Locale.setDefault(Locale.ROOT);
    ServerSocketChannel controllerSocket = Loopback.listen(0, "the controller's port");
    Path logs = folder.toAbsolutePath();
    format(logs);
    KafkaConfig config =
        BrokerSettings.of(logs, Loopback.address(socket), Loopback.address(controllerSocket));
    var stored =
        KafkaRaftServer.initializeLogDirs(
            config, LoggerFactory.getLogger(KafkaRaftServer.class), "");
    SharedServer shared =
        new SharedServer(
            config,
            stored._1(),
            Time.SYSTEM,
            new Metrics(),
            CompletableFuture.completedFuture(
                QuorumConfig.parseVoterConnections(config.quorumConfig().voters())),
            List.of(),
            new StandardFaultHandlerFactory(),
            (listener, unusedAddress, unusedBacklog, unusedBuffer) -> {
              ServerSocketChannel chosen =
                  listener.equals(BrokerSettings.CONTROLLER_LISTENER) ? controllerSocket : socket;
              chosen.configureBlocking(false);
              return chosen;
            });
    EmbeddedBroker started =
        new EmbeddedBroker(
            Loopback.address(socket),
            new ControllerServer(shared, KafkaRaftServer.configSchema(), stored._2()),
            new PatientBroker(shared));
    try {
      started.controller.startup();
      started.forgetPreviousRun();
      started.broker.startup();
    } catch (RuntimeException failure) {
      started.close();
      throw failure;
    }
    return started;
  }

  /** Kafka writes meta.properties last, so a format that was cut short is done again. */
  private static void format(Path folder) {
    if (Files.exists(folder.resolve("meta.properties"))) {
      return;
    }
    try {
      new Formatter()
          .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
          .setNodeId(BrokerSettings.NODE_ID)
          .setClusterId(Uuid.randomUuid().toString())
          .setDirectories(List.of(folder.toString()))
          .setMetadataLogDirectory(folder.toString())
          .setControllerListenerName(BrokerSettings.CONTROLLER_LISTENER)
          // A sole replica leads again at once, however it stopped.
          .setFeatureLevel(EligibleLeaderReplicasVersion.FEATURE_NAME, (short) 0)
          .run();
    } catch (Exception failure) {
      throw new TidecubeException(
          ErrorCode.INTERNAL,
          "Cannot set up the broker's folder " + folder + ": " + failure.getMessage(),
          failure);
    }
  }

  /** Otherwise the controller would refuse this run until the last run's session had timed out. */
  private void forgetPreviousRun() {
    long deadline = System.nanoTime() + ELECTION_LIMIT.toNanos();
    while (!controller.controller().isActive() && System.nanoTime() < deadline) {
      Time.SYSTEM.sleep(5);
    }
    var context =
        new ControllerRequestContext(
            new RequestHeaderData(), KafkaPrincipal.ANONYMOUS, OptionalLong.empty());
    try {
      controller.controller().unregisterBroker(context, BrokerSettings.NODE_ID).join();
    } catch (CompletionException failure) {
      if (!(failure.getCause() instanceof BrokerIdNotRegisteredException)) {
        throw failure;
      }
    }
  }

  /** HOST:PORT, for {@code bootstrap.servers}. */
  public String address() {
    return address;
  }

  /** Empty if there is no such topic. */
  public Optional<String> topicId(String topic) {
    return Optional.of(broker.metadataCache().getTopicId(topic))
        .filter(id -> !id.equals(Uuid.ZERO_UUID))
        .map(Uuid::toString);
  }

  /**
   * Deletes the records that are both below their partition's offset and older than a time. Other
   * partitions are left alone.
   */
  public void reclaim(Map<TopicPartition, Long> readUpTo, Instant olderThan) {
    try (Admin admin =
        Admin.create(Map.of("bootstrap.servers", address, "enable.metrics.push", false))) {
      for (var read : readUpTo.entrySet()) {
        TopicPartition partition = read.getKey();
        try {
          long firstYoung =
              admin
                  .listOffsets(Map.of(partition, OffsetSpec.forTimestamp(olderThan.toEpochMilli())))
                  .partitionResult(partition)
                  .get()
                  .offset();
          long keepFrom = firstYoung < 0 ? read.getValue() : Math.min(firstYoung, read.getValue());
          admin
              .deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(keepFrom)))
              .all()
              .get();
        } catch (ExecutionException failure) {
          log.warn("Could not reclaim old records of {}: {}", partition, failure.getMessage());
        }
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    broker.shutdown();
    controller.shutdown();
  }
}
