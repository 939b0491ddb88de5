package io.tidecube.testing.processes;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** SeaweedFS's {@code weed} on the PATH, as an S3 server with one bucket that checks signatures. */
public final class S3Process implements AutoCloseable {
  public static final String BUCKET = "tidecube";

  /** The build gives tests the same keys in their environment. */
  public static final String KEY_ID = "tester";

  private static final String SECRET = "only-for-tests";

  private static final String IDENTITIES =
      """
      {"identities": [{"name": "tester", "actions": ["Admin"],
        "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}"""
          .formatted(KEY_ID, SECRET);

  private final Set<Integer> ports = new HashSet<>();
  private final int port = newPort();
  private final S3Client client =
      S3Client.builder()
          .endpointOverride(URI.create(endpoint()))
          .region(Region.US_EAST_1)
          .forcePathStyle(true)
          .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
          .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false))
          .credentialsProvider(
              StaticCredentialsProvider.create(AwsBasicCredentials.create(KEY_ID, SECRET)))
          .build();
  private final Child process;

  /** Returns at once: see {@link #awaitReady}. */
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
    if (client.listBuckets().buckets().isEmpty()) {
      client.createBucket(bucket -> bucket.bucket(BUCKET));
    }
    client.putObject(put -> put.bucket(BUCKET).key("ready"), RequestBody.fromString("ready"));
    return true;
  }

  /** AWS's own client, to look at the bucket or to damage it. */
  public S3Client client() {
    return client;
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
    return "http://127.0.0.1:" + port;
  }

  /** For clients' processes, so that the AWS SDK looks nowhere else for credentials or a region. */
  public static Map<String, String> environment() {
    return Map.of(
        "AWS_ACCESS_KEY_ID",
        KEY_ID,
        "AWS_SECRET_ACCESS_KEY",
        SECRET,
        "AWS_REGION",
        "us-east-1",
        "AWS_EC2_METADATA_DISABLED",
        "true");
  }

  public Child process() {
    return process;
  }

  @Override
  public void close() {
    process.kill();
    client.close();
    // It also listens on a socket file for each port.
    for (int own : ports) {
      for (String part : List.of("master", "volume", "filer", "s3")) {
        new File("/tmp/seaweedfs-" + part + "-" + own + ".sock").delete();
        new File("/tmp/seaweedfs-" + part + "-grpc-" + own + ".sock").delete();
      }
    }
  }
}
