package io.tidecube.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.StoreAddress;
import io.tidecube.cube.CubeFile;
import io.tidecube.environment.Variables;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.files.FilesAddress;
import io.tidecube.flink.SessionCluster;
import io.tidecube.input.InputText;
import io.tidecube.job.JobServices;
import io.tidecube.kafka.KafkaAddress;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's config file. It holds no secret, only references to them.
 *
 * @param store with no cache, since that is each server's own
 * @param cacheBytes how much of S3 a server keeps on its disk, or 0
 * @param parallelism the most tasks that a stage of one job has
 * @param lease how long a control process that has stopped keeps its cubes and jobs
 */
public record ClusterConfig(
    StoreAddress store,
    long cacheBytes,
    KafkaAddress kafka,
    Mode flink,
    int parallelism,
    Duration lease) {
  /** Where jobs run. */
  public sealed interface Mode {}

  /** In the control process. */
  public record Embedded() implements Mode {}

  /** Ingestion is left to {@link IngestionApplication}. The rest runs in the control process. */
  public record Application() implements Mode {}

  /**
   * On a session cluster.
   *
   * @param jar the job jar, {@link #NO_JAR} if Flink has it already, or null for the launcher's
   * @param properties Flink's settings for a client, with secrets as references
   * @param batchAboveBytes a compaction no larger stays in the control process
   */
  public record Session(
      URI rest, @Nullable String jar, Map<String, String> properties, long batchAboveBytes)
      implements Mode {
    static final String NO_JAR = "none";
    private static final String JAR_PROPERTY = "tidecube.job.jar";

    /** Returns at once: the cluster need not be up. */
    public SessionCluster connect(Catalog catalog) {
      Map<String, String> filled = new HashMap<>(properties);
      filled.replaceAll((name, value) -> Variables.fill(value, System.getenv(), name));
      return SessionCluster.at(rest, jars(), filled, catalog);
    }

    private List<Path> jars() {
      String path = jar != null ? jar : System.getProperty(JAR_PROPERTY, "tidecube-job.jar");
      if (path.equals(NO_JAR)) {
        return List.of();
      }
      if (!Files.isRegularFile(Path.of(path))) {
        throw new TidecubeException(
            ErrorCode.INVALID_VALUE,
            "There is no job jar at "
                + path
                + ". Set flink.jar, or in a checkout build it with: ./mvnw -Pjob-jar -DskipTests package -pl flink-jobs -am");
      }
      return List.of(Path.of(path));
    }
  }

  /** Reads a file. References to anything but secrets are filled in from the environment. */
  public static ClusterConfig read(Path file) {
    String text;
    try (InputText input = InputText.open(file.toString(), Files.newInputStream(file), UTF_8)) {
      text = input.readAll(CubeFile.MAX_CHARACTERS);
    } catch (IOException failure) {
      throw new TidecubeException(
          ErrorCode.INVALID_VALUE,
          "Cannot read the config file %s (%s). Check its path."
              .formatted(file, failure.getClass().getSimpleName()),
          failure);
    }
    return new ConfigFile(file.toAbsolutePath(), System.getenv()).parse(text);
  }

  public JobServices.Address address() {
    return new JobServices.Address(store, kafka);
  }

  /** The store, for a server that keeps its cache in a folder. */
  public StoreAddress storeCachedIn(Path folder) {
    return cacheBytes > 0 && store.files() instanceof FilesAddress.S3 s3
        ? new StoreAddress(
            store.catalog(),
            new FilesAddress.S3(
                s3.location(), s3.access(), new FilesAddress.Cache(folder.toString(), cacheBytes)))
        : store;
  }
}
