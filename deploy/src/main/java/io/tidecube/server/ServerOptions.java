package io.tidecube.server;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.query.QueryLimits;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code serve} is told. A port of 0 is any free port.
 *
 * @param kafka the user's brokers, or null for an embedded one on {@code kafkaPort}
 * @param kafkaConfig a file of properties for the clients of those brokers
 */
public record ServerOptions(
    Path data,
    int httpPort,
    int pgPort,
    int kafkaPort,
    @Nullable String kafka,
    @Nullable Path kafkaConfig,
    Exposure exposure,
    QueryLimits limits) {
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
    if (kafka != null
        && !Stream.of(kafka.split(",", -1))
            .allMatch(broker -> broker.strip().matches("\\S+:\\d{1,5}"))) {
      throw new TidecubeException(
          ErrorCode.INVALID_VALUE,
          "--kafka takes HOST:PORT, or several separated by commas, not '" + kafka + "'.");
    }
  }
}
