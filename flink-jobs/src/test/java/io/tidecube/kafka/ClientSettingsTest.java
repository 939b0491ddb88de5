package io.tidecube.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClientSettingsTest {
  private static final String SASL =
      """
      security.protocol=SASL_PLAINTEXT
      sasl.mechanism=PLAIN
      sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username="ann" %s;
      """;

  @TempDir Path folder;

  @Test
  void secretsComeFromTheEnvironmentAndAreNeverQuoted() throws IOException {
    Map<String, String> environment = Map.of("SECRET", "hunter$2");
    assertThat(read("password=\"${env:SECRET}\"", environment).get("sasl.jaas.config").toString())
        .endsWith("password=\"hunter$2\";");
    assertThatThrownBy(() -> read("password=\"${env:SECRET}\"", Map.of()))
        .hasMessageContaining("environment variable SECRET");
    assertThatThrownBy(() -> read("\"${env:SECRET}\"", environment))
        .hasMessageContaining("Check sasl.jaas.config")
        .hasMessageNotContaining("hunter")
        .hasNoCause();
  }

  private Map<String, Object> read(String password, Map<String, String> environment)
      throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return ClientSettings.read(
          "127.0.0.1:" + silent.getLocalPort(),
          Files.writeString(folder.resolve("kafka.properties"), SASL.formatted(password)),
          environment);
    }
  }
}
