package io.tidecube.kafka;

import com.google.common.base.Throwables;
import io.tidecube.environment.Variables;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** The properties of Kafka's clients. They may hold secrets, so nothing here ever prints them. */
public final class ClientSettings {
  private ClientSettings() {}

  /**
   * The properties in a file, if there is one, with each {@code ${env:NAME}} filled in. They are
   * tried out here, since Kafka's own errors can quote a password.
   */
  public static Map<String, Object> read(
      String brokers, @Nullable Path file, Map<String, String> environment) {
    if (file == null) {
      return Map.of("bootstrap.servers", brokers);
    }
    Properties written = new Properties();
    try (Reader text = Files.newBufferedReader(file)) {
      written.load(text);
    } catch (IOException | IllegalArgumentException unreadable) {
      throw new TidecubeException(
          ErrorCode.INVALID_VALUE,
          "Cannot read "
              + file
              + " as Kafka properties ("
              + unreadable.getClass().getSimpleName()
              + "). Check --kafka-config.");
    }
    Map<String, String> properties = new HashMap<>();
    written
        .stringPropertyNames()
        .forEach(name -> properties.put(name, written.getProperty(name).strip()));
    return of(brokers, properties, file.toString(), environment);
  }

  /** Likewise for properties that have been read from somewhere. */
  static Map<String, Object> of(
      String brokers, Map<String, String> written, String where, Map<String, String> environment) {
    Map<String, Object> settings = new HashMap<>();
    written.forEach((name, value) -> settings.put(name, Variables.fill(value, environment, where)));
    settings.put("bootstrap.servers", brokers);
    check(settings, where);
    return settings;
  }

  private static void check(Map<String, Object> settings, String where) {
    Map<String, Object> quiet = new HashMap<>(settings);
    quiet.put("enable.metrics.push", false);
    try {
      Admin.create(quiet).close(Duration.ZERO);
    } catch (KafkaException invalid) {
      Throwable cause = Throwables.getRootCause(invalid);
      boolean mayQuote =
          settings.containsKey("sasl.jaas.config")
              && !(cause instanceof org.apache.kafka.common.config.ConfigException);
      String why =
          mayQuote
              ? cause.getClass().getSimpleName()
                  + ". Check sasl.jaas.config, with its quotes and final semicolon, and any key stores"
              : String.valueOf(cause.getMessage());
      throw new TidecubeException(
          ErrorCode.INVALID_VALUE,
          "Kafka's client refuses the properties in " + where + ": " + why + ".");
    }
  }
}
