package io.tidecube.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tidecube.environment.Secret;
import io.tidecube.files.FilesAddress;
import io.tidecube.files.S3Access;
import io.tidecube.files.S3Location;
import io.tidecube.testing.processes.S3Process;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * An {@link S3Process}, started once for all the tests of a JVM. A test that asks for it is skipped
 * where {@code weed} or {@code setpriv} is not on the PATH.
 */
public final class TestS3 {
  public static final String BUCKET = S3Process.BUCKET;
  public static final S3Access.Keys KEYS =
      new S3Access.Keys(
          S3Process.KEY_ID, new Secret("The secret key", "${env:TIDECUBE_TEST_SECRET}"));

  private static TestS3 shared;

  private final AtomicInteger folders = new AtomicInteger();
  private final S3Process server;

  private TestS3() throws IOException {
    Path folder = Files.createTempDirectory("weed");
    server = new S3Process(folder, folder.resolve("data"));
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(folder)));
    server.awaitReady();
  }

  private void stop(Path folder) {
    server.close();
    try (Stream<Path> all = Files.walk(folder)) {
      all.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  public static synchronized TestS3 shared() {
    for (String program : List.of("weed", "setpriv")) {
      assumeTrue(
          Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
              .anyMatch(folder -> Files.isExecutable(Path.of(folder, program))),
          program + " is not on the PATH");
    }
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
    return server.port();
  }

  public String endpoint() {
    return server.endpoint();
  }

  /** AWS's own client, to look at the bucket or to damage it. */
  public S3Client client() {
    return server.client();
  }

  public void put(S3Location object, byte[] content) {
    client()
        .putObject(
            put -> put.bucket(object.bucket()).key(object.key()), RequestBody.fromBytes(content));
  }

  public S3Location newFolder() {
    return new S3Location(BUCKET, "folder" + folders.incrementAndGet());
  }

  /** An empty folder of the bucket. The cache may be null. */
  public FilesAddress.S3 newFiles(FilesAddress.Cache cache) {
    return new FilesAddress.S3(newFolder(), access(port()), cache);
  }

  /** The way to a server on loopback: this one, or a relay to it. */
  public static S3Access access(int port) {
    return new S3Access("http://127.0.0.1:" + port, "us-east-1", true, KEYS, false);
  }
}
