package io.tidecube.cli;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** For the commands that connect to a user's brokers. */
final class KafkaConfigOption {
  @Option(
      names = "--kafka-config",
      paramLabel = "FILE",
      order = 14,
      description = "Kafka client properties, such as SASL and TLS. $${env:NAME} is a variable.")
  @Nullable Path file;
}
