package io.tidecube.golden;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.json.JsonMapper;
import io.tidecube.access.Access;
import io.tidecube.backup.Backup;
import io.tidecube.backup.BackupWriter;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.Dump;
import io.tidecube.catalog.StoreAddress;
import io.tidecube.client.ApiClient;
import io.tidecube.parquet.StoredFile;
import io.tidecube.server.Server;
import io.tidecube.server.StoreLocation;
import io.tidecube.testing.SampleStore;
import io.tidecube.verify.Verifier;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Stores and backups that earlier versions wrote must open, answer as they did, and go on. */
class GoldenStoresTest {
  private static final Path GOLDEN = Path.of("src/test/golden");
  private static final JsonMapper JSON = new JsonMapper();

  record Expected(String token, List<String> facts, Map<String, List<String>> answers) {}

  @TempDir Path folder;

  /** With {@code -Dgolden.write}, writes the folder of this version's format anew. */
  @BeforeAll
  static void writeIfAsked(@TempDir Path scratch) throws Exception {
    if (!Boolean.getBoolean("golden.write")) {
      return;
    }
    Path sample = SampleStore.copyTo(scratch.resolve("sample"));
    Map<String, List<String>> oracle = SampleStore.oracle(scratch);
    Path target = GOLDEN.resolve("format-" + Dump.FORMAT_VERSION);
    try (Catalog catalog = Catalog.open(StoreAddress.local(sample))) {
      Map<String, List<String>> answers = SampleStore.answers(catalog, SampleStore.QUERIES);
      assertThat(answers).containsAllEntriesOf(oracle);
      FileUtils.deleteDirectory(target.toFile());
      for (StoredFile file : catalog.inventory().files()) {
        FileUtils.copyFile(
            sample.resolve("files").resolve(file.path()).toFile(),
            target.resolve("store/files").resolve(file.path()).toFile());
      }
      try (OutputStream out = Files.newOutputStream(target.resolve("backup.zip"))) {
        BackupWriter.write(catalog, out);
      }
      JSON.writerWithDefaultPrettyPrinter()
          .writeValue(
              target.resolve("expected.json").toFile(),
              new Expected(SampleStore.token(), SampleStore.facts(catalog), answers));
    }
    Files.copy(sample.resolve("catalog.db"), target.resolve("store/catalog.db"));
  }

  static IntStream formats() {
    return IntStream.rangeClosed(1, Dump.FORMAT_VERSION);
  }

  @ParameterizedTest
  @MethodSource("formats")
  void aStoreOpensAndGoesOn(int format) throws IOException {
    FileUtils.copyDirectory(golden(format, "store").toFile(), folder.toFile());
    Expected expected = checkAgainst(format);

    try (Server server = SampleStore.serve(folder)) {
      ApiClient api = SampleStore.operator(server.url());
      api.post("cubes/everything/compact", Map.of("level", "year", "wait", true));
      try (Catalog catalog = Catalog.open(StoreAddress.local(folder))) {
        assertThat(SampleStore.answers(catalog, expected.answers.keySet()))
            .isEqualTo(expected.answers);
      }
      // The same buyers must get the ids and the hashes that they have in the stored states.
      Map<String, String> distinct =
          Map.of(
              "sql",
              "SELECT COUNT(DISTINCT buyer), COUNT(DISTINCT big), APPROX_COUNT_DISTINCT(buyer) FROM everything");
      String before = api.post("sql", distinct).path("rows").toString();
      SampleStore.backfill(api, SampleStore.events("2019-05-05", 2, 1500, "post"));
      assertThat(api.post("sql", distinct).path("rows").toString()).isEqualTo(before);
      assertThat(
              api.post(
                      "sql",
                      Map.of("sql", "SELECT COUNT(*) FROM everything WHERE channel = 'post'"))
                  .path("rows")
                  .toString())
          .isEqualTo("[[1500]]");
      assertThat(api.post("verify", Map.of()).path("findings")).isEmpty();
    }
  }

  @ParameterizedTest
  @MethodSource("formats")
  void aBackupRestores(int format) throws IOException {
    try (Backup backup = new Backup(golden(format, "backup.zip"))) {
      new StoreLocation.Folder(folder).overwrite(catalog -> backup.restore(catalog, false));
    }
    checkAgainst(format);
  }

  private Expected checkAgainst(int format) throws IOException {
    Expected expected = JSON.readValue(golden(format, "expected.json").toFile(), Expected.class);
    try (Catalog catalog = Catalog.open(StoreAddress.local(folder))) {
      assertThat(new Verifier(catalog).verify(null, false).findings()).isEmpty();
      assertThat(SampleStore.facts(catalog)).isEqualTo(expected.facts);
      assertThat(SampleStore.answers(catalog, expected.answers.keySet()))
          .isEqualTo(expected.answers);
      Access access = new Access(catalog, false);
      assertThat(access.withToken(expected.token).operator()).isTrue();
      assertThat(
              access
                  .withPassword("bo", SampleStore.PASSWORD, InetAddress.getLoopbackAddress())
                  .name())
          .isEqualTo("bo");
    }
    return expected;
  }

  private static Path golden(int format, String name) {
    Path path = GOLDEN.resolve("format-" + format).resolve(name);
    assertThat(path).as("See 'Golden stores' in docs/format.md").exists();
    return path;
  }
}
