package io.tidecube.cluster;

import io.tidecube.catalog.CatalogAddress;
import io.tidecube.catalog.StoreAddress;
import io.tidecube.cube.Setting;
import io.tidecube.cube.SettingsFile;
import io.tidecube.dictionary.Shards;
import io.tidecube.environment.Secret;
import io.tidecube.environment.Variables;
import io.tidecube.error.TidecubeException;
import io.tidecube.files.FilesAddress;
import io.tidecube.files.S3Access;
import io.tidecube.files.S3Location;
import io.tidecube.flink.EmbeddedFlink;
import io.tidecube.kafka.KafkaAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a config file. Every error gives the line, and none quotes a secret.
 *
 * @param path the file's own, which relative paths in it start from
 */
record ConfigFile(Path path, Map<String, String> environment) {
  private static final long CACHE_BYTES = 1L << 30;
  private static final long BATCH_ABOVE_BYTES = 16 << 20;
  private static final int SESSION_PARALLELISM = 2;
  private static final Duration LEASE = Duration.ofSeconds(7);
  private static final Duration SHORTEST_LEASE = Duration.ofSeconds(1);
  private static final Duration LONGEST_LEASE = Duration.ofHours(1);
  private static final Pattern REST = Pattern.compile("https?://[^/@?#]+/?");
  private static final int MAX_PORT = 65_535;
  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i).*(password|secret|keystore\\.key|user\\.info)");

  /** As in the value of sasl.jaas.config. */
  private static final Pattern SECRET_WITHIN =
      Pattern.compile("(?i)(password|secret)\\w*\\s*=\\s*+[\"']?+(?!\\$\\{env:\\w+}[\"';\\s])");

  private enum FlinkMode {
    EMBEDDED,
    SESSION,
    APPLICATION
  }

  ClusterConfig parse(String text) {
    return SettingsFile.read(text, "Config", "catalog, files and kafka", this::read);
  }

  private ClusterConfig read(Setting file) {
    file.withKeys("catalog", "files", "kafka", "flink", "control");
    Setting files =
        file.get("files")
            .withKeys(
                "url",
                "endpoint",
                "region",
                "path_style",
                "access_key",
                "secret_key",
                "instance_credentials",
                "cache");
    Setting flink =
        file.get("flink")
            .withKeys("mode", "rest", "parallelism", "jar", "batch_above", "properties");
    StoreAddress store = new StoreAddress(catalog(file.get("catalog")), files(files));
    KafkaAddress kafka = kafka(file.get("kafka"));
    ClusterConfig.Mode mode = mode(flink);
    return new ClusterConfig(
        store,
        files.get("cache").orElse(CACHE_BYTES, ConfigFile::size),
        kafka,
        mode,
        flink
            .get("parallelism")
            .orElse(
                mode instanceof ClusterConfig.Embedded
                    ? EmbeddedFlink.suggestedParallelism()
                    : SESSION_PARALLELISM,
                given -> given.integer(1, Shards.COUNT)),
        file.get("control").withKeys("lease").get("lease").orElse(LEASE, ConfigFile::lease));
  }

  private CatalogAddress catalog(Setting catalog) {
    catalog.withKeys("url", "user", "password");
    String url =
        text(catalog.get("url"), "the catalog's, such as jdbc:postgresql://HOST:5432/DATABASE");
    String user = optional(catalog.get("user"), "a name");
    Secret password = catalog.get("password").present() ? secret(catalog.get("password")) : null;
    return at(catalog.get("url"), () -> new CatalogAddress.Postgres(url, user, password));
  }

  private FilesAddress files(Setting files) {
    String url = text(files.get("url"), "where the files go: s3://BUCKET/PREFIX, or a folder");
    if (!url.contains("://")) {
      refuseAllBut(files, "is for S3, and url is a folder", "url");
      return new FilesAddress.Local(local(files.get("url"), url));
    }
    S3Location location = at(files.get("url"), () -> S3Location.parse(url));
    String endpoint = optional(files.get("endpoint"), "a URL");
    String region = optional(files.get("region"), "a name such as eu-west-1");
    boolean pathStyle = files.get("path_style").orElse(endpoint != null, Setting::flag);
    boolean fromInstance = files.get("instance_credentials").orElse(false, Setting::flag);
    S3Access.Keys keys =
        files.get("access_key").present() || files.get("secret_key").present()
            ? new S3Access.Keys(
                files.get("access_key").text("the id of the key"), secret(files.get("secret_key")))
            : null;
    return new FilesAddress.S3(
        location,
        at(
            files.get("endpoint"),
            () -> new S3Access(endpoint, region, pathStyle, keys, fromInstance)),
        null);
  }

  private KafkaAddress kafka(Setting kafka) {
    kafka.withKeys("brokers", "properties");
    String wanted = "Kafka's HOST:PORT, or a list of them";
    String brokers =
        kafka.get("brokers").items().stream()
            .map(item -> text(item, wanted))
            .collect(Collectors.joining(","));
    if (!KafkaAddress.isBrokerList(brokers)) {
      throw kafka.get("brokers").mustBe(wanted);
    }
    return new KafkaAddress(brokers, properties(kafka.get("properties")), null);
  }

  private ClusterConfig.Mode mode(Setting flink) {
    FlinkMode mode =
        flink
            .get("mode")
            .orElse(
                flink.get("rest").present() ? FlinkMode.SESSION : FlinkMode.EMBEDDED,
                given -> given.oneOf(List.of(FlinkMode.values())));
    if (mode != FlinkMode.SESSION) {
      refuseAllBut(flink, "is for a session cluster", "mode", "parallelism");
      return mode == FlinkMode.EMBEDDED
          ? new ClusterConfig.Embedded()
          : new ClusterConfig.Application();
    }
    String wanted = "the JobManager's address, as http://HOST:PORT or https://HOST:PORT";
    String rest = text(flink.get("rest"), wanted);
    if (!isHostAndPort(rest)) {
      throw flink.get("rest").error("rest must be " + wanted + ", with no login or path.");
    }
    String jar = optional(flink.get("jar"), "a path, or none");
    return new ClusterConfig.Session(
        URI.create(rest.replaceFirst("/$", "")),
        jar == null || jar.equals(ClusterConfig.Session.NO_JAR)
            ? jar
            : local(flink.get("jar"), jar),
        properties(flink.get("properties")),
        flink.get("batch_above").orElse(BATCH_ABOVE_BYTES, ConfigFile::size));
  }

  private static boolean isHostAndPort(String url) {
    try {
      return REST.matcher(url).matches()
          && new URI(url).parseServerAuthority().getPort() <= MAX_PORT;
    } catch (URISyntaxException malformed) {
      return false;
    }
  }

  /** Leaves their references as they are. */
  private static Map<String, String> properties(Setting properties) {
    Map<String, String> values = new HashMap<>();
    for (Setting entry : properties.entries("a map of names to values")) {
      String value =
          SECRET_NAME.matcher(entry.key()).matches()
              ? secret(entry).reference()
              : entry.text("one value").strip();
      if (SECRET_WITHIN.matcher(value + " ").find()) {
        throw entry.error(entry.key() + " holds a secret. Write that as ${env:NAME}.");
      }
      values.put(entry.key(), value);
    }
    return Map.copyOf(values);
  }

  private static Secret secret(Setting setting) {
    String reference = setting.text("a reference such as ${env:NAME}").strip();
    return at(setting, () -> new Secret(setting.key(), reference));
  }

  private static long size(Setting setting) {
    return setting.is("0") ? 0 : setting.bytes();
  }

  private static Duration lease(Setting setting) {
    Duration lease = setting.duration();
    if (lease.compareTo(SHORTEST_LEASE) < 0 || lease.compareTo(LONGEST_LEASE) > 0) {
      throw setting.mustBe("from 1s to 1h");
    }
    return lease;
  }

  private static void refuseAllBut(Setting section, String why, String... keys) {
    for (Setting entry : section.children()) {
      if (Stream.of(keys).noneMatch(entry.key()::equalsIgnoreCase)) {
        throw entry.error(entry.key() + " " + why + ". Remove it.");
      }
    }
  }

  private String local(Setting setting, String name) {
    try {
      return path.resolveSibling(name).normalize().toString();
    } catch (InvalidPathException invalid) {
      throw setting.mustBe("a path");
    }
  }

  private @Nullable String optional(Setting setting, String wanted) {
    return setting.present() ? text(setting, wanted) : null;
  }

  private String text(Setting setting, String wanted) {
    String written = setting.text(wanted).strip();
    return at(setting, () -> Variables.fill(written, environment, setting.key()));
  }

  /** Gives a setting's line to the error of a check that knows none. */
  private static <T> T at(Setting setting, Supplier<T> check) {
    try {
      return check.get();
    } catch (TidecubeException refused) {
      throw setting.error(String.valueOf(refused.getMessage()));
    }
  }
}
