package io.tidecube.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.StopWritingException;
import io.tidecube.catalog.StoreAddress;
import io.tidecube.catalog.Writer;
import io.tidecube.error.TidecubeException;
import io.tidecube.files.FilesAddress;
import io.tidecube.testing.FlakyStore;
import io.tidecube.testing.SampleStore;
import io.tidecube.testing.TestPostgres;
import io.tidecube.testing.TestS3;
import io.tidecube.testing.TestServer;
import io.tidecube.verify.Report;
import io.tidecube.verify.Verifier;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackupTest {
  @TempDir Path folder;
  private StoreAddress original;
  private Path zip;

  @BeforeEach
  void backUp() throws IOException {
    original = StoreAddress.local(SampleStore.copyTo(folder.resolve("original")));
    zip = backUp(original, "backup.zip");
  }

  private Path backUp(StoreAddress store, String name) throws IOException {
    try (Catalog catalog = Catalog.open(store);
        OutputStream out = Files.newOutputStream(folder.resolve(name))) {
      BackupWriter.write(catalog, out);
    }
    return folder.resolve(name);
  }

  private static void restore(Path file, StoreAddress store, boolean replace) {
    try (Backup backup = new Backup(file);
        Catalog catalog = Catalog.open(store)) {
      backup.restore(catalog, replace);
    }
  }

  private void assertSameAsOriginal(StoreAddress store) {
    try (Catalog first = Catalog.open(original);
        Catalog copy = Catalog.open(store)) {
      assertThat(copy.storeId()).isNotEqualTo(first.storeId());
      assertThat(new Verifier(copy).verify(null, false))
          .isEqualTo(new Verifier(first).verify(null, false));
      assertThat(SampleStore.facts(copy)).isEqualTo(SampleStore.facts(first));
      assertThat(SampleStore.answers(copy, SampleStore.QUERIES))
          .isEqualTo(SampleStore.answers(first, SampleStore.QUERIES));
      assertThat(copy.files().list(copy.storeId())).hasSameSizeAs(first.inventory().files());
    }
  }

  @Test
  void aCopyBesideItsOriginalSharesNoFile() {
    StoreAddress beside =
        new StoreAddress(StoreAddress.local(folder.resolve("copy")).catalog(), original.files());
    restore(zip, beside, false);
    assertSameAsOriginal(beside);
    try (Catalog first = Catalog.open(original);
        Catalog copy = Catalog.open(beside)) {
      assertThat(copy.inventory().files()).doesNotContainAnyElementsOf(first.inventory().files());
      assertThat(new Verifier(first).verify(null, true).ok()).isTrue();
    }
  }

  @Test
  void replacingFencesWritersAndReaders() {
    assertReplacingFences(StoreAddress.local(folder.resolve("copy")));
  }

  @Test
  void aBackupOfEachKindOfStoreRestoresIntoTheOther() throws IOException {
    StoreAddress cluster =
        new StoreAddress(
            TestPostgres.newCatalog(),
            TestS3.shared()
                .newFiles(new FilesAddress.Cache(folder.resolve("cache").toString(), 1 << 26)));
    assertReplacingFences(cluster);

    // The queries have cached this file, which must not hide its loss.
    try (Catalog catalog = Catalog.open(cluster);
        Backup backup = new Backup(zip)) {
      String lost = catalog.snapshot(SampleStore.CUBE).segments().get(1).base().file().path();
      SampleStore.answers(catalog, SampleStore.QUERIES);
      catalog.files().uncached().delete(lost);
      assertThat(new Verifier(catalog).verify(null, true).findings())
          .extracting(Report.Finding::file)
          .containsExactly(lost);
      assertThat(backup.repair(catalog)).containsExactly(lost);
    }

    StoreAddress local = StoreAddress.local(folder.resolve("local"));
    restore(backUp(cluster, "cluster.zip"), local, false);
    assertSameAsOriginal(local);
  }

  private void assertReplacingFences(StoreAddress store) {
    restore(zip, store, false);
    assertThatThrownBy(() -> restore(zip, store, false)).hasMessageContaining("--replace");
    try (Catalog running =
        new Catalog(store.catalog()::connect, store.files().open(), Clock.systemUTC())) {
      String uuid = running.snapshot(SampleStore.CUBE).uuid();
      Writer.Ingestion writer = running.cubes().startWriter(uuid);
      running.cubes().apply(TestServer.salesCube("later"));

      restore(zip, store, true);

      assertThatThrownBy(() -> running.cubes().startWriter(uuid))
          .isInstanceOf(StopWritingException.class);
      assertThatThrownBy(running::snapshots).hasMessageContaining("Restart this process");
      assertThat(running.files().list(running.storeId())).isEmpty();
      try (Catalog reopened = Catalog.open(store)) {
        assertThat(reopened.find("later")).isEmpty();
        assertThat(reopened.snapshot(SampleStore.CUBE).state().epoch())
            .isGreaterThan(writer.epoch());
        assertThatThrownBy(() -> reopened.cubes().fail(writer, "a zombie"))
            .isInstanceOf(StopWritingException.class);
      }
    }
    assertSameAsOriginal(store);
  }

  @Test
  void aDamagedBackupChangesNothingOrRestoresInFull() throws IOException {
    byte[] whole = Files.readAllBytes(zip);
    StoreAddress store = StoreAddress.local(folder.resolve("copy"));
    restore(zip, store, false);
    Random random = new Random(11);
    int refused = 0;
    for (int round = 0; round < 24; round++) {
      byte[] damaged =
          Arrays.copyOf(whole, round % 8 == 0 ? random.nextInt(whole.length) : whole.length);
      // The catalog's entries come first, and the manifest and the directory last.
      int near = random.nextInt(Math.min(damaged.length, 12_000));
      int at =
          List.of(near, damaged.length - 1 - near, random.nextInt(damaged.length)).get(round % 3);
      damaged[at] = (byte) ~damaged[at];
      try {
        restore(Files.write(folder.resolve("damaged.zip"), damaged), store, true);
      } catch (TidecubeException failure) {
        assertThat(failure).hasMessageContaining("damaged.zip cannot be used");
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(12);
    assertSameAsOriginal(store);
    try (Catalog catalog = Catalog.open(store)) {
      assertThat(catalog.files().list("")).hasSameSizeAs(catalog.inventory().files());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "manifest.json, '\"format\":', '\"format\":9', Run a newer Tidecube",
    "manifest.json, /lease-, /../../../lease-, outside its store",
    "catalog/files.jsonl, /lease-, /../../../lease-, outside its store",
    "catalog/segments.jsonl, /lease-, /../../../lease-, a file that it lacks",
    "catalog/users.jsonl, '\"name\"', '\"name)--\"', impossible name"
  })
  void anEditedBackupIsRefused(String entry, String from, String to, String message)
      throws IOException {
    Path edited = folder.resolve("edited.zip");
    try (ZipFile in = new ZipFile(zip.toFile());
        ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(edited))) {
      for (ZipEntry each : in.stream().toList()) {
        byte[] bytes = in.getInputStream(each).readAllBytes();
        out.putNextEntry(new ZipEntry(each.getName()));
        out.write(
            each.getName().equals(entry)
                ? new String(bytes, UTF_8).replace(from, to).getBytes(UTF_8)
                : bytes);
      }
    }
    StoreAddress store = StoreAddress.local(folder.resolve("copy"));
    assertThatThrownBy(() -> restore(edited, store, false)).hasMessageContaining(message);
    try (Catalog catalog = Catalog.open(store)) {
      assertThat(catalog.snapshots()).isEmpty();
      assertThat(catalog.files().list("")).isEmpty();
    }
  }

  @Test
  void aCrashAtAnyStepLeavesTheOldStoreOrTheNew() {
    StoreAddress store = StoreAddress.local(folder.resolve("copy"));
    restore(zip, store, false);
    FlakyStore flaky = new FlakyStore(store);
    flaky.stepOnlyAtCommits();
    int steps;
    try (Catalog catalog = Catalog.open(store)) {
      steps = 2 * catalog.inventory().files().size();
    }
    // Early, then around the last file, the commit, its reply and the first deletion.
    for (int step : List.of(3, steps - 1, steps, steps + 1, steps + 2)) {
      try (Backup backup = new Backup(zip);
          Catalog catalog = flaky.open(Clock.systemUTC())) {
        flaky.crashAfter(step);
        assertThatThrownBy(() -> backup.restore(catalog, true))
            .isInstanceOf(RuntimeException.class);
      }
      flaky.recover();
      assertSameAsOriginal(store);
    }
  }
}
