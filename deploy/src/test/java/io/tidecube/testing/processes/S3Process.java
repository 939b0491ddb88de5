package io.tidecube.testing.processes;

import io.tidecube.broker.Loopback;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The seaweedfs on PATH as an S3 server with one bucket. It takes the keys of {@link #environment},
 * or none.
 */
public final class S3Process implements AutoCloseable {
  public static final String BUCKET = "tidecube";

  private static final String IDENTITIES =
      """
      {"identities": [
        {"name": "anonymous", "actions": ["Admin"]},
        {"name": "test", "actions": ["Admin"], "credentials": [{"accessKey": "test", "secretKey": "test"}]}]}
      """;

  private final Set<Integer> ports = new HashSet<>();
  private final HttpClient http = HttpClient.newHttpClient();
  private final int port = newPort();
  private final Child process;

  /** Returns at once: see {@link #awaitReady}. */
  public S3Process(Path folder) {
    this(folder, folder.resolve("s3"));
  }

  public S3Process(Path logs, Path home) {
    Path data = home.toAbsolutePath();
    // Its database of names takes no more writes once one has failed, so it is not with the data.
    Path names = logs.toAbsolutePath().resolve("s3-names");
    try {
      Files.createDirectories(names);
      Files.writeString(Files.createDirectories(data).resolve("identities.json"), IDENTITIES);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    List<String> words = new ArrayList<>(List.of("weed", "-logtostderr", "server", "-s3"));
    words.addAll(List.of("-dir=" + data, "-ip=127.0.0.1", "-ip.bind=127.0.0.1"));
    words.addAll(List.of("-master.telemetry=false", "-master.peers=none", "-s3.port.iceberg=0"));
    words.addAll(List.of("-master.electionTimeout=300ms", "-master.heartbeatInterval=100ms"));
    words.addAll(List.of("-master.volumeSizeLimitMB=1000", "-volume.max=200"));
    words.addAll(List.of("-volume.minFreeSpace=0", "-s3.port=" + port));
    for (String option : List.of("master.port", "volume.port", "filer.port")) {
      words.add("-" + option + "=" + newPort());
      words.add("-" + option + ".grpc=" + newPort());
    }
    words.add("-s3.port.grpc=" + newPort());
    words.add("-master.dir=" + names);
    words.add("-s3.config=" + data.resolve("identities.json"));
    process = new Child("s3", logs, () -> words, this::isReady).start();
  }

  private int newPort() {
    int free = Ports.free();
    ports.add(free);
    return free;
  }

  private boolean isReady() {
    put("");
    return put("/ready") == 200;
  }

  private int put(String key) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(endpoint() + "/" + BUCKET + key))
            .version(HttpClient.Version.HTTP_1_1)
            .timeout(Duration.ofSeconds(30))
            .PUT(HttpRequest.BodyPublishers.ofString(key))
            .build();
    return http.sendAsync(request, HttpResponse.BodyHandlers.discarding()).join().statusCode();
  }

  /** Returns once the bucket takes objects. */
  public S3Process awaitReady() {
    process.awaitReady();
    return this;
  }

  public int port() {
    return port;
  }

  /** http://HOST:PORT, for path-style requests. */
  public String endpoint() {
    return "http://" + Loopback.HOST + ":" + port;
  }

  /** For clients' processes, so that the AWS SDK looks nowhere else for credentials or a region. */
  public static Map<String, String> environment() {
    return Map.of(
        "AWS_ACCESS_KEY_ID", "test",
        "AWS_SECRET_ACCESS_KEY", "test",
        "AWS_REGION", "us-east-1",
        "AWS_EC2_METADATA_DISABLED", "true");
  }

  public Child process() {
    return process;
  }

  @Override
  public void close() {
    process.kill();
    // It also listens on a socket file for each port.
    for (int own : ports) {
      for (String part : List.of("master", "volume", "filer", "s3")) {
        new File("/tmp/seaweedfs-" + part + "-" + own + ".sock").delete();
        new File("/tmp/seaweedfs-" + part + "-grpc-" + own + ".sock").delete();
      }
    }
  }
}
