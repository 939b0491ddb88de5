package io.tidecube.testing;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tidecube.environment.Secret;
import io.tidecube.files.FilesAddress;
import io.tidecube.files.S3Access;
import io.tidecube.files.S3Location;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * SeaweedFS as an S3 server on loopback, which checks signatures, started once for all the tests of
 * a JVM. A test that asks for it is skipped where {@code weed} is not on the PATH.
 */
public final class TestS3 {
  public static final String BUCKET = "tests";
  public static final S3Access.Keys KEYS =
      new S3Access.Keys("tester", new Secret("The secret key", "${env:TIDECUBE_TEST_SECRET}"));

  private static TestS3 shared;

  private final AtomicInteger folders = new AtomicInteger();
  private final int port;
  private final S3Client client;

  private TestS3() throws IOException {
    Path folder = Files.createTempDirectory("weed");
    Path users =
        Files.writeString(
            folder.resolve("users.json"),
            """
            {"identities": [{"name": "tester", "actions": ["Admin"],
              "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}"""
                .formatted(KEYS.id(), KEYS.secret().reveal()));
    List<String> command =
        new ArrayList<>(
            List.of(
                "weed",
                "server",
                "-dir=" + folder,
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.telemetry=false",
                "-master.raftHashicorp",
                "-master.electionTimeout=1s",
                "-master.volumeSizeLimitMB=1024",
                "-volume.max=100",
                "-volume.minFreeSpace=0",
                "-filer.localSocket=" + folder.resolve("filer.sock"),
                "-s3",
                "-s3.localSocket=" + folder.resolve("s3.sock"),
                "-s3.port.iceberg=0",
                "-s3.config=" + users));
    List<ServerSocket> free = new ArrayList<>();
    for (String part : List.of("s3", "master", "volume", "filer")) {
      for (String option : List.of(".port=", ".port.grpc=")) {
        free.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        command.add("-" + part + option + free.get(free.size() - 1).getLocalPort());
      }
    }
    port = free.get(0).getLocalPort();
    for (ServerSocket socket : free) {
      socket.close();
    }
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(process, folder)));
    client =
        S3Client.builder()
            .endpointOverride(URI.create(endpoint()))
            .region(Region.US_EAST_1)
            .forcePathStyle(true)
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false))
            .credentialsProvider(
                StaticCredentialsProvider.create(
                    AwsBasicCredentials.create(KEYS.id(), KEYS.secret().reveal())))
            .build();
    await()
        .atMost(Duration.ofMinutes(2))
        .ignoreExceptions()
        .until(() -> client.createBucket(bucket -> bucket.bucket(BUCKET)) != null);
    await()
        .atMost(Duration.ofMinutes(2))
        .ignoreExceptions()
        .untilAsserted(() -> put(new S3Location(BUCKET, "ready"), new byte[1]));
  }

  private static void stop(Process process, Path folder) {
    process.destroyForcibly().onExit().join();
    try (Stream<Path> all = Files.walk(folder)) {
      all.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  public static synchronized TestS3 shared() {
    assumeTrue(
        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
            .anyMatch(folder -> Files.isExecutable(Path.of(folder, "weed"))),
        "SeaweedFS's weed is not on the PATH");
    try {
      if (shared == null) {
        shared = new TestS3();
      }
      return shared;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  public int port() {
    return port;
  }

  public String endpoint() {
    return "http://127.0.0.1:" + port;
  }

  /** AWS's own client, to look at the bucket or to damage it. */
  public S3Client client() {
    return client;
  }

  public void put(S3Location object, byte[] content) {
    client.putObject(
        put -> put.bucket(object.bucket()).key(object.key()), RequestBody.fromBytes(content));
  }

  public S3Location newFolder() {
    return new S3Location(BUCKET, "folder" + folders.incrementAndGet());
  }

  /** An empty folder of the bucket. The cache may be null. */
  public FilesAddress.S3 newFiles(FilesAddress.Cache cache) {
    return new FilesAddress.S3(newFolder(), access(port), cache);
  }

  /** The way to a server on loopback: this one, or a relay to it. */
  public static S3Access access(int port) {
    return new S3Access("http://127.0.0.1:" + port, "us-east-1", true, KEYS, false);
  }
}
