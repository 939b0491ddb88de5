package io.tidecube.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidecube.cube.Cube;
import io.tidecube.cube.CubeFile;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.cuboid.TimeLevel;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.files.FileStore;
import io.tidecube.measure.Measure;
import io.tidecube.segment.Segment;
import io.tidecube.testing.FlakyStore;
import io.tidecube.testing.TestClock;
import io.tidecube.testing.TestCube;
import io.tidecube.testing.TestDatabase;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@EnumSource(TestDatabase.class)
class CatalogTest {
  private static final Instant NOW = Instant.parse("2026-03-10T12:00:00Z");
  private static final String FILE =
      """
      name: Sales
      source: {topic: sales}
      time: {column: ts, grain: hour, zone: Asia/Tokyo}
      columns: {shop: varchar, item: varchar, amount: bigint}
      dimensions: [shop]
      measures: [sum(amount), top_n(item, count(*), 3)]
      cuboids: {groups: [{mandatory: [shop]}]}
      """;

  @Parameter TestDatabase database;
  @TempDir Path folder;
  private final TestClock clock = new TestClock(NOW);
  private FlakyStore store;
  private Catalog catalog;
  private TestCube sales;

  @BeforeEach
  void open() {
    store = new FlakyStore(database.newStore(folder.resolve("odd ?name=#%20")));
    catalog = store.open(clock);
    sales = new TestCube(catalog, FILE);
  }

  @AfterEach
  void close() {
    catalog.close();
  }

  private static List<Object[]> rows(int count) {
    return IntStream.range(0, count).mapToObj(i -> new Object[] {NOW, "a", "i" + i, 1L}).toList();
  }

  private Writer leased() {
    return new Writer.Leased(sales.writer().cubeUuid(), catalog.leases().take());
  }

  @Test
  void anotherProcessSeesEachCommitAndRereadsNothingElse() {
    try (Catalog other = store.open(clock)) {
      assertThat(other.snapshot("SALES").cube()).isEqualTo(CubeFile.parse(FILE, null));
      StreamCommit commit = sales.prepare(rows(2));
      catalog.commits().commit(sales.writer(), commit);
      CubeSnapshot first = other.snapshot("sales");
      assertThat(first.segments()).containsExactly(commit.segments().get(0).committedAs(1));
      assertThat(first.bytes()).isEqualTo(first.segments().get(0).bytes());
      assertThat(other.snapshot("sales")).isSameAs(first);

      sales.commit(rows(3));
      CubeSnapshot second = other.snapshot("sales");
      assertThat(second.counts().accepted()).isEqualTo(5);
      assertThat(second.progress().offsets()).isEqualTo(Map.of(0, 5L));
      assertThat(second.segments())
          .anySatisfy(kept -> assertThat(kept).isSameAs(first.segments().get(0)));
    }
  }

  @Test
  void aSharedCatalogStaysOpenForItsLastUser() {
    StoreAddress address = database.newStore(folder.resolve("shared"));
    Catalog last = Catalog.open(address);
    try (Catalog first = Catalog.open(address)) {
      assertThat(first).isSameAs(last);
    }
    assertThat(last.snapshots()).isEmpty();
    last.close();
    try (Catalog reopened = Catalog.open(address)) {
      assertThat(reopened.storeId()).isEqualTo(last.storeId());
      assertThat(reopened.snapshots()).isEmpty();
    }
  }

  @Test
  void refusesANewerFormatUntouched() throws Exception {
    StoreAddress address = StoreAddress.local(folder.resolve("newer"));
    try (var connection = address.catalog().connect();
        var statement = connection.createStatement()) {
      statement.execute("CREATE TABLE store AS SELECT 2 AS format_version");
    }
    byte[] before = Files.readAllBytes(folder.resolve("newer/catalog.db"));
    assertThatThrownBy(() -> Catalog.open(address)).hasMessageContaining("format 2");
    assertThat(folder.resolve("newer/catalog.db")).hasBinaryContent(before);
  }

  @Test
  void commitsARangeOfOffsetsOnce() {
    StreamCommit zombie = sales.prepare(rows(2));
    sales.commit(rows(2));
    assertThatThrownBy(() -> catalog.commits().commit(sales.writer(), zombie))
        .isInstanceOf(RestartFromCatalogException.class);
    assertThat(sales.snapshot().counts().accepted()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"start", "pause", "apply", "fail", "drop"})
  void fencesAWriterAndOnlyThenCallsItsFilesOrphans(String step) {
    sales.commit(rows(1));
    StreamCommit late = sales.prepare(rows(1));
    Writer.Ingestion old = sales.writer();
    assertThat(catalog.committedFiles().orphans(store)).isEmpty();
    switch (step) {
      case "start" -> sales.restartWriter();
      case "pause" -> catalog.cubes().pause("sales");
      case "apply" -> catalog.cubes().apply(FILE + "retention: 9d", true);
      case "fail" -> catalog.cubes().fail(old, "broken");
      default -> {
        catalog.cubes().drop("sales");
        catalog.cubes().apply(FILE);
      }
    }
    assertThatThrownBy(() -> catalog.commits().commit(old, late))
        .isInstanceOf(StopWritingException.class);
    assertThat(catalog.committedFiles().orphans(store))
        .containsExactlyInAnyOrderElementsOf(Segments.filesOf(late.segments()).keySet());
  }

  @Test
  void aCrashAtAnyStepOfACommitLeavesAllOfItOrNone() {
    Set<Class<?>> failures = new HashSet<>();
    for (int step = 0; ; step++) {
      store.crashAfter(step);
      try {
        StreamCommit good = sales.prepare(rows(2));
        long from = good.offsets().get(0).from();
        catalog
            .commits()
            .commit(
                sales.writer(),
                new StreamCommit(
                    Map.of(0, new StreamCommit.Range(from, from + 3)),
                    new RecordCounts(2, 1, 0, 0, 0),
                    good.segments(),
                    RejectBatch.pack(List.of(new Reject(0, from, null, new byte[0], "empty"))),
                    0));
        break;
      } catch (TidecubeException | UncheckedIOException crash) {
        failures.add(crash.getClass());
      }
      store.recover();
      sales.restartWriter();
      catalog.committedFiles().orphans(store).forEach(store::delete);
      CubeSnapshot after = sales.snapshot();
      int commits = after.segments().size();
      assertThat(after.counts()).isEqualTo(new RecordCounts(2L * commits, commits, 0, 0, 0));
      assertThat(after.progress().offsets().getOrDefault(0, 0L)).isEqualTo(3L * commits);
      assertThat(catalog.rejects().list(after.uuid(), Long.MAX_VALUE, 99)).hasSize(commits);
      assertThat(
              store.list("").stream()
                  .collect(Collectors.toMap(FileStore.Entry::path, FileStore.Entry::bytes)))
          .isEqualTo(Segments.filesOf(after.segments()));
    }
    assertThat(failures).contains(CommitOutcomeUnknownException.class, UncheckedIOException.class);
    assertThat(sales.snapshot().segments())
        .as("the commit whose reply was lost, and the last")
        .hasSize(2);
  }

  @Test
  void skipsRecordsOnlyWithTheOperatorsLeave() {
    List<Gap> gaps = List.of(new Gap(0, 5, 9, "expired", NOW));
    catalog.commits().begin(sales.writer(), "t1", Map.of(0, 5L, 1, 7L), List.of());
    assertThatThrownBy(() -> catalog.commits().begin(sales.writer(), "t1", Map.of(0, 9L), gaps))
        .hasMessageContaining("--accept-gap");
    catalog.cubes().fail(sales.writer(), "expired");
    assertThatThrownBy(sales::restartWriter).isInstanceOf(StopWritingException.class);
    catalog.cubes().resume("sales", true);
    sales.restartWriter();
    catalog.commits().begin(sales.writer(), "t1", Map.of(0, 9L), gaps);
    assertThat(sales.snapshot().progress().offsets()).isEqualTo(Map.of(0, 9L, 1, 7L));
    assertThat(sales.snapshot().progress().gaps()).isEqualTo(gaps);
    assertThatThrownBy(() -> catalog.commits().begin(sales.writer(), "t2", Map.of(), List.of()))
        .hasMessageContaining("--accept-gap");
  }

  @Test
  void appliesAnyChangeToAnEmptyCubeAndOnlySafeOnesToData() {
    String wider = FILE.replace("dimensions: [shop]", "dimensions: [shop, item]");
    CubeSnapshot before = sales.snapshot();
    assertThat(catalog.cubes().apply(before.cube().json()).outcome())
        .isEqualTo(Cubes.Outcome.UNCHANGED);
    assertThat(sales.snapshot()).isSameAs(before);
    assertThat(catalog.cubes().apply(wider).definitionVersion()).isEqualTo(2);
    catalog.cubes().apply(FILE);
    sales.restartWriter();
    sales.commit(rows(1));
    catalog.cubes().apply(wider);
    assertThatThrownBy(() -> catalog.cubes().apply(FILE))
        .hasMessageContaining("removes the dimension item");
    assertThatThrownBy(() -> Cubes.checkName("other", FILE)).hasMessageContaining("named Sales");
    assertThatThrownBy(() -> catalog.cubes().pause("sale"))
        .hasMessageContaining("Did you mean sales?");
  }

  @Test
  void replacesOnlyCurrentSegmentsAndKeepsAFileThatPassesOn() {
    sales.commit(rows(2));
    Segment old = sales.snapshot().segments().get(0);
    Segment next = old.withParts(List.of(old.base()));
    catalog.segments().replace(leased(), List.of(old), List.of(next));
    assertThatThrownBy(
            () ->
                catalog
                    .segments()
                    .replace(leased(), List.of(old), List.of(old.withParts(old.parts()))))
        .isInstanceOf(InputsAlreadyReplacedException.class);
    assertThatThrownBy(() -> catalog.segments().replace(leased(), List.of(next), List.of()))
        .isInstanceOf(IllegalArgumentException.class);
    assertThat(sales.snapshot().bytes()).isEqualTo(next.bytes());
    assertThat(catalog.committedFiles().pastGrace()).isEmpty();
    clock.advance(CommittedFiles.GRACE.plusSeconds(1));
    assertThat(catalog.committedFiles().pastGrace())
        .containsExactly(old.parts().get(1).file().path());
  }

  @Test
  void aLongerRetentionStopsAnExpiryThatWasUnderWay() {
    sales.commit(rows(2));
    Cube shortLived = catalog.cubes().apply(FILE + "retention: 2d", true).cube();
    clock.advance(Duration.ofDays(5));
    long horizon = Expiry.horizon(shortLived, clock.instant());
    catalog.cubes().apply(FILE);
    assertThatThrownBy(
            () ->
                catalog
                    .segments()
                    .expire(leased(), sales.snapshot().segments(), List.of(), horizon))
        .isInstanceOf(InputsAlreadyReplacedException.class);
  }

  @Test
  void pagesThroughRejectsByteForByteUntilTheyExpire() {
    Random random = new Random(1);
    List<Reject> sent = new ArrayList<>();
    for (int i = 0; i < 3000; i++) {
      byte[] value = new byte[random.nextInt(2000)];
      random.nextBytes(value);
      sent.add(new Reject(3, i, i % 2 == 0 ? null : new byte[i % 3], value, "reason \0é" + i));
    }
    catalog
        .commits()
        .commit(
            sales.writer(),
            new StreamCommit(
                Map.of(3, new StreamCommit.Range(0, 3000)),
                new RecordCounts(0, 3000, 0, 0, 0),
                List.of(),
                RejectBatch.pack(sent),
                0));
    String uuid = sales.writer().cubeUuid();
    List<Reject> read = new ArrayList<>();
    for (List<Rejects.Entry> page = catalog.rejects().list(uuid, Long.MAX_VALUE, 700);
        !page.isEmpty();
        page = catalog.rejects().list(uuid, page.get(page.size() - 1).number(), 700)) {
      page.forEach(entry -> read.add(0, entry.reject()));
    }
    Function<Reject, String> whole =
        reject ->
            reject.offset()
                + reject.reason()
                + Arrays.toString(reject.key())
                + Arrays.hashCode(reject.value());
    assertThat(read.stream().map(whole)).isEqualTo(sent.stream().map(whole).toList());
    catalog.rejects().expire(uuid, NOW);
    assertThat(catalog.rejects().list(uuid, Long.MAX_VALUE, 1)).hasSize(1);
    catalog.rejects().expire(uuid, NOW.plusSeconds(1));
    assertThat(catalog.rejects().list(uuid, Long.MAX_VALUE, 1)).isEmpty();
    assertThat(sales.snapshot().counts().rejected()).isEqualTo(3000);
  }

  @Test
  void aJobPassesToAnotherLeaseOnlyWhenItsOwnHasEnded() {
    Job job = catalog.jobs().submit("sales", Job.Request.OPTIMIZE);
    String first = catalog.leases().take();
    assertThat(catalog.jobs().claim(first)).map(Job::id).contains(job.id());
    clock.advance(Leases.TERM.plusSeconds(1));
    String second = catalog.leases().take();
    assertThat(catalog.jobs().claim(second)).isEmpty();
    catalog.leases().endExpired();
    assertThat(catalog.jobs().claim(second)).isPresent();
    assertThat(catalog.jobs().report(job.id(), first, 0.9)).isFalse();
    assertThat(catalog.jobs().report(job.id(), second, 0.5)).isTrue();
    catalog.jobs().finish(job.id(), first, new IllegalStateException("a zombie's"), null);
    catalog.jobs().finish(job.id(), second, null, null);
    assertThat(catalog.jobs().cancel(job.id()).state()).isEqualTo(Job.State.SUCCEEDED);
  }

  @Test
  void theHistoryAndThePlanSurviveARestartAndOldNeedsFade() {
    String uuid = sales.writer().cubeUuid();
    Cuboid old = new Cuboid(TimeLevel.DAY, sales.cube().dimensions(), sales.cube().measures());
    Cuboid recent =
        new Cuboid(TimeLevel.MONTH, List.of(), List.of(sales.cube().topNs().get(0).counter()));
    IntStream.range(0, 4).forEach(i -> catalog.history().record(uuid, old, "old"));
    clock.advance(Duration.ofDays(9));
    catalog.history().record(uuid, recent, "recent");
    assertThat(catalog.cubes().setPlan(sales.snapshot(), List.of(old))).isTrue();
    catalog.close();
    catalog = store.open(clock);
    assertThat(catalog.snapshot("sales").plan()).containsExactly(old);
    assertThat(catalog.history().entries(uuid))
        .containsExactly(
            new QueryHistory.Entry(recent, 1, 1, "recent", clock.instant()),
            new QueryHistory.Entry(old, 0.5, 4, "old", NOW));
  }

  @Test
  void takesANulInAnyText() {
    String uuid = sales.writer().cubeUuid();
    Cuboid need = new Cuboid(TimeLevel.DAY, List.of(), sales.cube().measures());
    catalog.history().record(uuid, need, "SELECT '\0'");
    assertThat(catalog.history().entries(uuid).get(0).sampleSql()).isEqualTo("SELECT '\0'");
    assertThat(catalog.users().find("a\0b")).isEmpty();
    assertThatThrownBy(() -> catalog.jobs().get("\0")).hasMessageContaining("There is no job");
    assertThatThrownBy(() -> catalog.cubes().drop("sales\0")).hasMessageContaining("no cube");
    String lease = catalog.leases().take();
    Job job = catalog.jobs().submitUnder(lease, "sales", Job.Request.OPTIMIZE);
    catalog
        .jobs()
        .finish(
            job.id(), lease, new TidecubeException(ErrorCode.INVALID_VALUE, "bad \0 row"), null);
    assertThat(catalog.jobs().get(job.id()).error()).isEqualTo("bad \uFFFD row");
    catalog.cubes().fail(sales.writer(), "bad \0 record");
    assertThat(sales.snapshot().state().error()).isEqualTo("bad \uFFFD record");
  }

  @Test
  void theHistoryIsBounded() {
    String uuid = sales.writer().cubeUuid();
    for (int capacity = 1; capacity <= 600; capacity++) {
      Measure counter = Measure.counter(sales.cube().dimensions(), Measure.COUNT_ALL, capacity);
      catalog.history().record(uuid, new Cuboid(TimeLevel.DAY, List.of(), List.of(counter)), "q");
      if (capacity % 200 == 0) {
        assertThat(catalog.history().entries(uuid))
            .hasSize(Math.min(capacity, QueryHistory.MAX_ENTRIES));
      }
    }
  }
}
