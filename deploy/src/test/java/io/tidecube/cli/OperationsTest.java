package io.tidecube.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CatalogAddress;
import io.tidecube.catalog.StoreAddress;
import io.tidecube.parquet.StoredFile;
import io.tidecube.segment.Segment;
import io.tidecube.server.Server;
import io.tidecube.testing.SampleStore;
import io.tidecube.testing.TestPostgres;
import io.tidecube.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** verify, backup and restore, as an operator runs them. */
class OperationsTest {
  private static final String TOTALS =
      "SELECT COUNT(*), SUM(amount), COUNT(DISTINCT buyer) FROM busy";

  @TempDir Path folder;

  private static Outcome run(Object... args) {
    return Outcome.of(
        Map.of(), "", false, Stream.of(args).map(Object::toString).toArray(String[]::new));
  }

  /** Each event has a buyer of its own, but for every other one, which repeats the one before. */
  private static List<String> sales(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(n -> TestServer.sale("2025-03-0" + (1 + n % 9), "c" + n % 7, "b" + n / 2, "1.00"))
        .toList();
  }

  @Test
  void aBackupOfABusyStoreResumesExactlyOnce() throws Exception {
    Path data = folder.resolve("data");
    Path zip = folder.resolve("a backup.zip");
    AtomicInteger sent = new AtomicInteger(100);
    AtomicBoolean busy = new AtomicBoolean(true);
    try (Server first = SampleStore.serve(data)) {
      TestServer server = new TestServer(first.url());
      server.load("busy", sales(0, 100).toArray(String[]::new));
      CompletableFuture<?> traffic =
          CompletableFuture.runAsync(
              () -> {
                while (busy.get()) {
                  server.produce("busy", sales(sent.get(), sent.addAndGet(100)));
                  server.api().post("cubes/busy/compact", Map.of("level", "day", "wait", true));
                }
              },
              work -> new Thread(work).start());
      try {
        Set<String> seen = new HashSet<>();
        await()
            .atMost(Duration.ofMinutes(2))
            .until(
                () -> {
                  JsonNode report = server.api().post("verify", Map.of());
                  assertThat(report.path("findings")).isEmpty();
                  seen.add(report.at("/tables/0/events").asText());
                  return seen.size() >= 4;
                });
        assertThat(run("backup", zip, "--server", first.url()).succeeded()).contains("Wrote");
        run("backup", folder.resolve("direct.zip"), "--data", data).succeeded();
        assertThat(run("restore", zip, "--data", data, "--replace").failed())
            .contains("Another server is using");
      } finally {
        busy.set(false);
        traffic.get();
      }
      server.produce("busy", sales(sent.get(), sent.addAndGet(100)));
      server.awaitRecords("busy", sent.get());
    }
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(zip)))
        .isEqualTo("rw-------");
    assertThat(run("restore", zip, "--data", data).failed()).contains("--replace");
    run("restore", folder.resolve("direct.zip"), "--data", folder.resolve("new")).succeeded();
    run("verify", "--data", folder.resolve("new")).succeeded();
    run("restore", zip, "--data", data, "--replace").succeeded();
    try (Catalog catalog = Catalog.open(StoreAddress.local(data))) {
      assertThat(catalog.snapshot("busy").counts().accepted()).isBetween(100L, sent.get() - 100L);
    }

    try (Server second = SampleStore.serve(data)) {
      TestServer server = new TestServer(second.url());
      server.produce("busy", sales(sent.get(), sent.addAndGet(100)));
      server.awaitRecords("busy", sent.get());
      assertThat(server.rows(TOTALS))
          .isEqualTo("[[%s,%s.00,%s]]".formatted(sent, sent, sent.get() / 2));
      assertThat(run("verify", "--server", second.url()).succeeded())
          .contains("Found nothing wrong.");

      // The remedy that needs no backup.
      try (Catalog catalog = Catalog.open(StoreAddress.local(data))) {
        server.api().post("cubes/busy/compact", Map.of("level", "day", "wait", true));
        Segment lost = catalog.snapshot("busy").segments().get(3);
        Files.delete(data.resolve("files").resolve(lost.base().file().path()));
      }
      String remedy = server.api().post("verify", Map.of()).at("/findings/0/remedy").asText();
      String command =
          remedy.substring(remedy.indexOf("refresh busy")) + " --server " + second.url();
      run((Object[]) command.split(" ", -1)).succeeded();
      run("verify", "--server", second.url()).succeeded();
      assertThat(server.rows(TOTALS))
          .isEqualTo("[[%s,%s.00,%s]]".formatted(sent, sent, sent.get() / 2));
    }
  }

  @Test
  void aFindingFailsWithItsRemedyAndABackupMendsIt() throws IOException {
    Path data = SampleStore.copyTo(folder.resolve("data"));
    Path zip = folder.resolve("good.zip");
    run("backup", zip, "--data", data).succeeded();
    List<StoredFile> files;
    try (Catalog catalog = Catalog.open(StoreAddress.local(data))) {
      files = catalog.inventory().files();
    }
    String segment = files.get(0).path();
    String lookup = files.get(files.size() - 1).path();
    Files.write(data.resolve("files").resolve(segment), new byte[(int) files.get(0).bytes()]);
    Files.delete(data.resolve("files").resolve(lookup));

    Outcome verified = run("verify", "--data", data);
    assertThat(verified.failed()).contains("Found 2 faults");
    assertThat(verified.out())
        .contains(segment, "--repair", lookup, "It is missing.", "tidecube load cities");
    assertThat(run("verify", "cities", "--json", "--data", data).out())
        .startsWith("{\"ok\":false")
        .doesNotContain(segment);
    assertThat(run("backup", folder.resolve("bad.zip"), "--data", data).failed()).contains(segment);
    assertThat(folder.toFile().list()).containsOnly("data", "good.zip");

    assertThat(run("restore", zip, "--data", data, "--repair").succeeded())
        .contains(segment, lookup);
    run("verify", "--data", data).succeeded();
  }

  @Test
  void aSingleServerMovesToAClusterThroughABackup() throws IOException {
    CatalogAddress.Postgres database = TestPostgres.newCatalog();
    Path config =
        Files.writeString(
            folder.resolve("cluster.yaml"),
            """
            catalog: {url: "%s", user: %s, password: "${env:TIDECUBE_TEST_SECRET}"}
            files: {url: files}
            kafka: {brokers: "%s"}
            """
                .formatted(database.url(), database.user(), TestServer.shared().kafka()));
    Path data = SampleStore.copyTo(folder.resolve("data"));
    run("backup", folder.resolve("one.zip"), "--data", data).succeeded();
    assertThat(run("restore", folder.resolve("one.zip"), "--config", config, "--json").succeeded())
        .startsWith("{\"created\":");
    assertThat(run("verify", "--config", config).succeeded())
        .contains(SampleStore.CUBE)
        .isEqualTo(run("verify", "--data", data).succeeded());
    run("backup", folder.resolve("two.zip"), "--config", config).succeeded();
  }

  @Test
  void mistakesAreNamed() throws IOException {
    Path data = SampleStore.copyTo(folder.resolve("data"));
    Path text = Files.writeString(folder.resolve("notes.txt"), "keep me");
    assertThat(run("verify", "everythin", "--data", data).failed()).contains("everything");
    assertThat(run("verify", "--data", folder).failed()).contains("not a server's data folder");
    assertThat(run("backup", text, "--data", data).failed()).contains("exists already");
    assertThat(run("backup", folder.resolve("no/such.zip"), "--data", data).failed())
        .contains("Cannot write");
    assertThat(run("restore", text, "--data", data, "--replace").failed())
        .contains("whole zip file");
    assertThat(run("restore", folder, "--data", data).failed()).contains("There is no file");
    assertThat(run("restore", text).failedWith(Tidecube.MISUSED)).contains("--data or --config");
    assertThat(text).hasContent("keep me");
    assertThatThrownBy(() -> TestServer.shared().api().post("backup", Map.of("path", "x.zip")))
        .hasMessageContaining("Unknown argument path");
  }
}
