package io.tidecube.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidecube.column.Batch;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.environment.Secret;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.parquet.ParquetFile;
import io.tidecube.parquet.ParquetWriter;
import io.tidecube.parquet.StoredFile;
import io.tidecube.testing.Relay;
import io.tidecube.testing.TestS3;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class S3FileStoreTest {
  private final TestS3 s3 = TestS3.shared();
  private final S3Location folder = s3.newFolder();
  @TempDir Path cacheFolder;
  private Relay relay;
  private FileStore files;
  private FileStore cached;

  @BeforeEach
  void open() throws IOException {
    relay = new Relay(s3.port());
    S3Access access = TestS3.access(relay.port());
    files = new FilesAddress.S3(folder, access, null).open();
    cached =
        new FilesAddress.S3(folder, access, new FilesAddress.Cache(cacheFolder.toString(), 1 << 20))
            .open();
  }

  @AfterEach
  void close() throws IOException {
    files.close();
    cached.close();
    relay.close();
  }

  private static byte[] random(int length) {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    return bytes;
  }

  private byte[] write(String path, int length) throws IOException {
    byte[] bytes = random(length);
    try (OutputStream out = files.create(path)) {
      for (int at = 0; at < length; at += 99_991) {
        out.write(bytes, at, Math.min(99_991, length - at));
      }
    }
    return bytes;
  }

  private int uploads() {
    return s3.client()
        .listMultipartUploads(list -> list.bucket(folder.bucket()).prefix(folder.key() + "/"))
        .uploads()
        .size();
  }

  private static void assertFails(Runnable call, ErrorCode code, String... words) {
    assertThatThrownBy(call::run)
        .isInstanceOfSatisfying(
            TidecubeException.class, failure -> assertThat(failure.code()).isEqualTo(code))
        .hasMessageContainingAll(words);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, CachedFileStore.BLOCK_BYTES, 700_000, 2 * S3Upload.PART_BYTES + 1})
  void readsAnyRangeOfAFileOfAnySize(int size) throws IOException {
    String path = "a/é +%20.parquet";
    byte[] bytes = write(path, size);
    assertThat(files.list("a")).containsExactly(new FileStore.Entry(path, size));
    Random random = new Random(size);
    for (FileStore store : List.of(files, cached)) {
      for (int i = 0; i < 25; i++) {
        int from = random.nextInt(size + 1);
        int length = random.nextInt(Math.min(size - from, 600_000) + 1);
        assertThat(
                Arrays.mismatch(
                    store.read(path, from, length), Arrays.copyOfRange(bytes, from, from + length)))
            .isEqualTo(-1);
      }
      assertThat(Arrays.mismatch(store.read(path, 0, size), bytes)).isEqualTo(-1);
      assertThatThrownBy(() -> store.read(path, 0, size + 1))
          .hasCauseInstanceOf(EOFException.class);
      assertThatThrownBy(() -> store.read(path, size, 1)).hasCauseInstanceOf(EOFException.class);
    }
    cached.delete(path);
    cached.delete(path);
    assertThat(files.list("")).isEmpty();
    assertThatThrownBy(() -> cached.read(path, 0, 1))
        .hasCauseInstanceOf(NoSuchFileException.class)
        .hasMessageContaining(folder + "/" + path);
  }

  @Test
  void listsMoreThanAPageAndOnlyItsOwnFolder() {
    s3.put(folder.resolve("ab/other"), new byte[0]);
    List<String> paths = IntStream.range(0, 1010).mapToObj(i -> "a/" + i % 3 + "/" + i).toList();
    paths.parallelStream().forEach(path -> s3.put(folder.resolve(path), new byte[0]));
    assertThat(files.list("a").stream().map(FileStore.Entry::path).toList())
        .isEqualTo(paths.stream().sorted().toList());
  }

  @Test
  void triesAgainWhenAReplyIsLostOrCut() throws IOException {
    relay.on("PUT ", Relay.Fault.LOSE_REPLY);
    byte[] bytes = write("a", 100_000);
    assertThat(relay.sprung()).isTrue();
    relay.on("GET ", Relay.Fault.CUT_REPLY);
    assertThat(files.read("a", 0, bytes.length)).isEqualTo(bytes);
    assertThat(relay.sprung()).isTrue();
  }

  @Test
  void anUploadThatAnOutageBrokeNeverAppearsAndIsSwept() throws IOException {
    byte[] part = random(S3Upload.PART_BYTES + 1);
    OutputStream out = files.create("a/b");
    out.write(part);
    relay.cut();
    assertThatThrownBy(() -> out.write(part)).hasMessageContaining("S3 failed to write");
    relay.mend();
    assertThatThrownBy(out::close).isInstanceOf(IOException.class);
    assertThat(uploads()).isEqualTo(1);
    assertThat(cached.list("a")).containsExactly(new FileStore.Entry("a/b", 0));
    cached.delete("a/b");
    assertThat(uploads()).isZero();
  }

  @Test
  void anOutageIsNotDamageAndARepairIsSeenThroughTheCache() throws IOException {
    Field field = new Field(1, "n", ColumnType.BIGINT);
    long[] values = new Random(1).longs(1000).toArray();
    StoredFile file;
    try (ParquetWriter writer = new ParquetWriter(cached, "a.parquet", List.of(field))) {
      writer.write(new Batch(values.length, List.of(new LongColumn(values))));
      file = writer.finish();
    }
    Runnable read =
        () ->
            assertThat(
                    ((LongColumn) new ParquetFile(cached, file).read(0, 0, field.type()).plain())
                        .values())
                .startsWith(values);
    byte[] whole = files.read(file.path(), 0, (int) file.bytes());
    relay.cut();
    assertFails(read, ErrorCode.UNAVAILABLE, "S3 failed to read", "a.parquet");
    relay.mend();
    files.delete(file.path());
    assertFails(read, ErrorCode.CORRUPT_DATA, "a.parquet is missing");
    byte[] damaged = whole.clone();
    damaged[1000] ^= 1;
    s3.put(folder.resolve(file.path()), damaged);
    assertFails(read, ErrorCode.CORRUPT_DATA, "a.parquet", "checksum");
    assertThat(cached.read(file.path(), 0, whole.length)).isEqualTo(damaged);
    s3.put(folder.resolve(file.path()), whole);
    read.run();
    relay.cut();
    read.run();
    assertFails(() -> cached.uncached().read(file.path(), 0, 1), ErrorCode.UNAVAILABLE, "S3");
  }

  @Test
  void readsWithoutACacheThatCannotBeOpened() throws IOException {
    byte[] bytes = write("a", 10);
    Path notAFolder = Files.createFile(cacheFolder.resolve("file"));
    FilesAddress.Cache cache = new FilesAddress.Cache(notAFolder.toString(), 1 << 20);
    try (FileStore store = new FilesAddress.S3(folder, TestS3.access(s3.port()), cache).open()) {
      assertThat(store.read("a", 0, 10)).isEqualTo(bytes);
    }
  }

  @Test
  void saysWhenTheKeysOrTheBucketAreWrong() {
    S3Access.Keys wrong = new S3Access.Keys(TestS3.KEYS.id(), new Secret("key", "${env:PATH}"));
    try (FileStore refused =
            new FilesAddress.S3(folder, new S3Access(s3.endpoint(), null, true, wrong, false), null)
                .open();
        FileStore nowhere =
            new FilesAddress.S3(new S3Location("absent", ""), TestS3.access(s3.port()), null)
                .open()) {
      assertFails(() -> refused.read("a", 0, 1), ErrorCode.UNAVAILABLE, "403", "credentials");
      assertFails(() -> nowhere.read("a", 0, 1), ErrorCode.UNAVAILABLE, "NoSuchBucket");
    }
  }

  @Test
  void copiesAnObjectOnlyAsItWasListed() throws IOException {
    byte[] bytes = write("a", S3Upload.PART_BYTES + 5);
    try (S3Objects objects = new S3Objects(TestS3.access(s3.port()))) {
      S3Objects.Listed listed = objects.list(folder.resolve(""), key -> true, 1).get(0);
      ByteArrayOutputStream copy = new ByteArrayOutputStream();
      objects.copy(listed, copy);
      assertThat(Arrays.mismatch(copy.toByteArray(), bytes)).isEqualTo(-1);
      s3.put(folder.resolve("a"), new byte[bytes.length]);
      assertThatThrownBy(() -> objects.copy(listed, copy)).hasMessageContaining("was changed");
    }
  }
}
