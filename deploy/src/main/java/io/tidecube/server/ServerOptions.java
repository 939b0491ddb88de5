package io.tidecube.server;

import io.tidecube.cluster.ClusterConfig;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.http.ServerRole;
import io.tidecube.kafka.KafkaAddress;
import io.tidecube.query.QueryLimits;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What {@code serve} is told. A port of 0 is any free port.
 *
 * @param kafka the user's brokers, or null for an embedded one on {@code kafkaPort}
 * @param kafkaConfig a file of properties for the clients of those brokers
 * @param member null for a server on its own. Otherwise {@code data} is only for scratch files.
 */
public record ServerOptions(
    Path data,
    int httpPort,
    int pgPort,
    int kafkaPort,
    @Nullable String kafka,
    @Nullable Path kafkaConfig,
    Exposure exposure,
    QueryLimits limits,
    @Nullable Member member) {
  /** A server's place in a cluster. */
  public record Member(ClusterConfig config, Set<ServerRole> roles) {}

  /** A server on its own. */
  public ServerOptions(
      Path data,
      int httpPort,
      int pgPort,
      int kafkaPort,
      @Nullable String kafka,
      @Nullable Path kafkaConfig,
      Exposure exposure,
      QueryLimits limits) {
    this(data, httpPort, pgPort, kafkaPort, kafka, kafkaConfig, exposure, limits, null);
  }

  Set<ServerRole> roles() {
    return member == null ? Set.of(ServerRole.values()) : member.roles;
  }

  /** On loopback, in the clear, and with the default limits. */
  public ServerOptions(Path data, int httpPort, int pgPort, int kafkaPort, @Nullable String kafka) {
    this(
        data,
        httpPort,
        pgPort,
        kafkaPort,
        kafka,
        null,
        Exposure.LOOPBACK,
        QueryLimits.forThisMachine());
  }

  public ServerOptions {
    if (kafkaConfig != null && kafka == null) {
      throw new TidecubeException(
          ErrorCode.INVALID_VALUE,
          "--kafka-config is for your own brokers. Name them with --kafka.");
    }
    if (kafka != null && !KafkaAddress.isBrokerList(kafka)) {
      throw new TidecubeException(
          ErrorCode.INVALID_VALUE,
          "--kafka takes HOST:PORT, or several separated by commas, not '" + kafka + "'.");
    }
  }
}
