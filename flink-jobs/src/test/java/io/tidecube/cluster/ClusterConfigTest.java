package io.tidecube.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidecube.error.TidecubeException;
import io.tidecube.files.FilesAddress;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterConfigTest {
  private static final String WHOLE =
      """
      catalog:
        url: jdbc:postgresql://${env:DB}/tidecube
        user: tidecube
        password: ${env:PASSWORD}
      files:
        url: s3://bucket/prefix
        endpoint: http://127.0.0.1:8333
        access_key: ${env:KEY}
        secret_key: ${env:PASSWORD}
        cache: 2GB
      kafka:
        brokers: [one:9092, two:9092]
        properties:
          sasl.jaas.config: Module required username="me" password="${env:PASSWORD}";
          ssl.key.password: ${env:PASSWORD}
      flink:
        rest: http://flink:8081/
        parallelism: 4
        jar: jobs/job.jar
      control:
        lease: 9s
      """;

  @TempDir Path folder;

  private ClusterConfig parse(String text) {
    return new ConfigFile(
            folder.resolve("cluster.yaml"), Map.of("DB", "db:5432", "PASSWORD", "hunter2"))
        .parse(text);
  }

  @Test
  void fillsInAllButSecretsWhichNoJobCarries() throws IOException {
    ClusterConfig config = parse(WHOLE);

    assertThat(config.store().catalog().url()).isEqualTo("jdbc:postgresql://db:5432/tidecube");
    assertThat(config.kafka().brokers()).isEqualTo("one:9092,two:9092");
    assertThat(config.flink())
        .isEqualTo(
            new ClusterConfig.Session(
                URI.create("http://flink:8081"),
                folder.resolve("jobs/job.jar").toString(),
                Map.of(),
                16 << 20));
    assertThat(config.parallelism()).isEqualTo(4);
    assertThat(config.lease()).hasSeconds(9);
    assertThat(((FilesAddress.S3) config.storeCachedIn(folder).files()).cache())
        .isEqualTo(new FilesAddress.Cache(folder.toString(), 2L << 30));
    assertThat(config + new String(InstantiationUtil.serializeObject(config.address()), ISO_8859_1))
        .contains("${env:PASSWORD}")
        .doesNotContain("hunter2");
  }

  @Test
  void readsAFileAsAnEditorSavesItAndFindsItsFolderBesideIt() throws IOException {
    String clean =
        "catalog: {url: 'jdbc:postgresql://db/x'}\nfiles: {url: data}\nkafka: {brokers: 'k:1'}\n";
    ClusterConfig config =
        ClusterConfig.read(
            Files.writeString(
                folder.resolve("saved.yaml"),
                "\uFEFF\r\n# Ours\r\n"
                    + clean.replace("\n", "  \r\n\r\n").replace("kafka", "Kafka")));

    assertThat(config).isEqualTo(parse(clean));
    assertThat(config.store().files())
        .isEqualTo(new FilesAddress.Local(folder.resolve("data").toString()));
    assertThat(config.flink()).isEqualTo(new ClusterConfig.Embedded());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          parallelism: 4 | paralelism: 4 | line 18: unknown key "paralelism" in flink. Did you mean parallelism?
          parallelism: 4 | parallelism: 0 | line 18: parallelism must be a whole number from 1 to 64
          parallelism: 4 | mode: application | line 17: rest is for a session cluster
          http://flink:8081/ | flink:8081 | line 17: rest must be
          http://flink:8081/ | http://me:hunter2@flink | line 17: rest must be
          http://flink:8081/ | http://my_flink:8081 | line 17: rest must be
          http://flink:8081/ | http://flink:99999 | line 17: rest must be
          lease: 9s | lease: 0 | line 21: lease must be from 1s to 1h
          password: ${env:PASSWORD} | password: hunter2 | line 4: password is a secret
          secret_key: ${env:PASSWORD} | secret_key: hunter2 | line 9: secret_key is a secret
          key.password: ${env:PASSWORD} | key.password: hunter2 | line 15: ssl.key.password is a secret
          "${env:PASSWORD}" | "hunter2" | line 14: sasl.jaas.config holds a secret
          /tidecube | /tidecube?password=${env:PASSWORD} | line 2: The catalog's URL must not hold a login
          ${env:DB} | ${env:NO} | line 2: url needs the environment variable NO
          s3://bucket/prefix | /data | line 7: endpoint is for S3
          s3://bucket/prefix | gs://bucket | line 6:
          [one:9092, two:9092] | one | line 12: brokers must be Kafka's HOST:PORT
          """)
  void namesTheLineAndQuotesNoSecret(String good, String bad, String message) {
    assertThatThrownBy(() -> parse(WHOLE.replace(good, bad)))
        .isInstanceOf(TidecubeException.class)
        .hasMessageContaining("Config file, " + message)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void saysWhatIsMissing() {
    assertThatThrownBy(() -> parse("")).hasMessageContaining("It needs catalog, files and kafka");
    assertThatThrownBy(() -> parse("files: {url: x}")).hasMessageContaining("jdbc:postgresql://");
    assertThatThrownBy(() -> ClusterConfig.read(folder.resolve("none")))
        .hasMessageContaining("Cannot read the config file");
  }
}
