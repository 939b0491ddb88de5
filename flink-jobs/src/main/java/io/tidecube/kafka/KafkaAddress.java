package io.tidecube.kafka;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to reach Kafka, in a form that can be printed or sent to another process.
 *
 * @param properties for its clients, with secrets as {@code ${env:NAME}}
 * @param propertiesFile holds more of them, for tasks that run on this machine
 */
public record KafkaAddress(
    String brokers, Map<String, String> properties, @Nullable String propertiesFile)
    implements Serializable {
  public KafkaAddress(String brokers) {
    this(brokers, Map.of(), null);
  }

  public static boolean isBrokerList(String text) {
    return Stream.of(text.split(",", -1))
        .allMatch(broker -> broker.strip().matches("\\S+:\\d{1,5}"));
  }

  /** The clients' properties, with this process's secrets. */
  public Map<String, Object> resolve() {
    return properties.isEmpty()
        ? ClientSettings.read(
            brokers, propertiesFile == null ? null : Path.of(propertiesFile), System.getenv())
        : ClientSettings.of(brokers, properties, "kafka.properties", System.getenv());
  }
}
