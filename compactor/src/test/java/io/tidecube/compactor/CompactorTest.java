package io.tidecube.compactor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CommittedFiles;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.InputsAlreadyReplacedException;
import io.tidecube.catalog.Job;
import io.tidecube.catalog.Ledger;
import io.tidecube.catalog.StoreAddress;
import io.tidecube.column.ColumnType;
import io.tidecube.column.LongColumn;
import io.tidecube.compactor.merge.Progress;
import io.tidecube.compactor.policy.Task;
import io.tidecube.compactor.policy.Trigger;
import io.tidecube.cuboid.CuboidRows;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.files.FileStore;
import io.tidecube.segment.Level;
import io.tidecube.segment.PartReader;
import io.tidecube.segment.RowGroup;
import io.tidecube.segment.Segment;
import io.tidecube.testing.FlakyStore;
import io.tidecube.testing.TestClock;
import io.tidecube.testing.TestCube;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompactorTest {
  private static final Instant NOW = Instant.parse("2026-03-18T12:00:00Z");
  private static final String FILE =
      """
      name: sales
      source: {topic: sales}
      time: {column: ts, grain: second}
      columns: {shop: varchar, item: bigint, amount: bigint}
      dimensions: [shop]
      measures: [sum(amount), top_n(item, sum(amount), 3)]
      """;

  @TempDir Path folder;
  private final TestClock clock = new TestClock(NOW);
  private final MeterRegistry meters = new SimpleMeterRegistry();
  private final Random random = new Random(1);
  private final NavigableMap<Long, Long> sent = new TreeMap<>();
  private FlakyStore store;
  private Catalog catalog;
  private TestCube sales;

  @BeforeEach
  void open() {
    store = new FlakyStore(StoreAddress.local(folder));
    catalog = store.open(clock);
    sales = new TestCube(catalog, FILE);
  }

  @AfterEach
  void close() {
    catalog.close();
  }

  private List<Object[]> rows(int count, IntUnaryOperator secondsAgo) {
    List<Object[]> rows = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Instant time = clock.instant().minusSeconds(secondsAgo.applyAsInt(i));
      rows.add(
          new Object[] {
            time,
            "s" + random.nextInt(200),
            (long) random.nextInt(100_000),
            (long) random.nextInt(1000)
          });
    }
    return rows;
  }

  private void commit(List<Object[]> rows) {
    sales.commit(rows);
    rows.forEach(
        row ->
            sent.merge(
                ColumnType.micros(((Instant) row[0]).truncatedTo(ChronoUnit.SECONDS)),
                (Long) row[3],
                Long::sum));
  }

  private void commitDaysAgo(int... days) {
    commit(rows(days.length, i -> days[i] * 86_400));
  }

  /** The amounts by time, read from the files. */
  private Map<Long, Long> stored(CubeSnapshot cube) {
    Map<Long, Long> amounts = new TreeMap<>();
    PartReader reader = new PartReader(store, 0);
    for (Segment segment : cube.segments()) {
      for (RowGroup group : reader.rowGroups(segment.base())) {
        CuboidRows rows = group.open();
        long[] sums =
            ((LongColumn) rows.state(cube.cube().measures().get(1)).get(0).plain()).values();
        for (int row = 0; row < rows.size(); row++) {
          amounts.merge(rows.timeAt(row), sums[row], Long::sum);
        }
      }
    }
    return amounts;
  }

  private List<Level> levels() {
    return sales.snapshot().segments().stream().map(Segment::level).toList();
  }

  private Worker worker() {
    return new Worker(catalog, meters, 8 << 20, 2, catalog.leases(), null);
  }

  private Background background() {
    return new Background(
        catalog, new Claims(catalog), worker(), Background.Lane.LIGHT, any -> true);
  }

  private JobRunner jobRunner() {
    return new JobRunner(catalog, new Claims(catalog), worker(), new Planning(catalog));
  }

  private static void drain(Background background) {
    for (int tasks = 0; background.runOne(); tasks++) {
      assertThat(tasks).isLessThan(100);
    }
  }

  private void settle() {
    Background background = background();
    drain(background);
    clock.advance(Duration.ofMinutes(11));
    drain(background);
  }

  private static Job.Request compact(Level level) {
    return new Job.Request(Job.Kind.COMPACT, level, Long.MIN_VALUE, Long.MAX_VALUE);
  }

  private void assertNothingLostOrLeftOver() {
    clock.advance(CommittedFiles.GRACE.plusSeconds(1));
    catalog.leases().endExpired();
    new Sweeper(catalog, meters).sweep();
    CubeSnapshot cube = sales.snapshot();
    assertThat(stored(cube)).isEqualTo(sent);
    assertThat(store.list("").stream().map(FileStore.Entry::path))
        .containsExactlyInAnyOrderElementsOf(
            cube.segments().stream()
                .flatMap(segment -> segment.parts().stream())
                .map(part -> part.file().path())
                .toList());
    assertThat(cube.bytes()).isEqualTo(cube.segments().stream().mapToLong(Segment::bytes).sum());
    assertThat(catalog.committedFiles().pastGrace()).isEmpty();
  }

  @Test
  void anIdleCubeSettlesIntoItsCoarsestClosedPeriods() {
    for (int i = 0; i < 3; i++) {
      commitDaysAgo(0, 1, 4, 5, 25, 30);
    }
    settle();
    assertThat(levels()).containsExactly(Level.MONTH, Level.WEEK, Level.DAY, Level.LIVE);
    assertNothingLostOrLeftOver();
  }

  @Test
  void theTriggerLeavesOneSegmentForEachPeriodWhileTheStreamRuns() throws Exception {
    try (Compactor compactor = Compactor.start(catalog, meters)) {
      for (Level level : List.of(Level.DAY, Level.WEEK, Level.MONTH, Level.YEAR)) {
        for (int i = 0; i < 11; i++) {
          commitDaysAgo(0, 1, random.nextInt(20));
        }
        long before = sales.snapshot().progress().sequence();
        Job job = compactor.submit("sales", compact(level));
        commitDaysAgo(0);
        assertThat(compactor.await(job.id()).state()).isEqualTo(Job.State.SUCCEEDED);
        List<Segment> old =
            sales.snapshot().segments().stream()
                .filter(segment -> segment.lineage().firstSequence() <= before)
                .toList();
        assertThat(old).allMatch(segment -> segment.level().compareTo(level) >= 0);
        assertThat(old.stream().filter(segment -> segment.maxTime() >= ColumnType.micros(NOW)))
            .hasSize(1);
      }
    }
    assertNothingLostOrLeftOver();
  }

  @Test
  void aTriggerForARangeLeavesOtherRowsLive() throws Exception {
    commitDaysAgo(0, 3, 6);
    long time = ColumnType.micros(NOW.minus(Duration.ofDays(3)));
    catalog.jobs().submit("sales", new Job.Request(Job.Kind.COMPACT, Level.DAY, time, time + 1));
    jobRunner().runOne();
    assertThat(levels()).containsExactly(Level.LIVE, Level.DAY, Level.LIVE);
    assertNothingLostOrLeftOver();
  }

  @Test
  void aJobThatCrashesAtAnyStepIsPickedUpAndLosesNothing() throws Exception {
    int step = 0;
    for (boolean crashed = true; crashed; step++) {
      commitDaysAgo(0);
      if (step == 0) {
        commitDaysAgo(0);
      }
      Job job = catalog.jobs().submit("sales", compact(Level.MONTH));
      store.crashAfter(step);
      try {
        jobRunner().runOne();
        clock.advance(CommittedFiles.GRACE.plusSeconds(1));
        new Sweeper(catalog, meters).sweep();
      } catch (TidecubeException crash) {
        assertThat(store.crashed()).isTrue();
      }
      crashed = store.crashed();
      store.recover();
      assertNothingLostOrLeftOver();
      jobRunner().runOne();
      assertThat(catalog.jobs().get(job.id()).state())
          .as("step %s", step)
          .isEqualTo(Job.State.SUCCEEDED);
      assertThat(levels()).containsExactly(Level.MONTH);
      assertNothingLostOrLeftOver();
    }
    assertThat(step).isGreaterThan(30);
  }

  @Test
  void ofTwoRacingCompactionsOneWins() {
    commitDaysAgo(0, 1);
    commitDaysAgo(0, 1);
    CubeSnapshot cube = sales.snapshot();
    Task task =
        new Trigger(Level.WEEK, Long.MIN_VALUE, Long.MAX_VALUE, ZoneOffset.UTC)
            .plan(Tasks.pieces(cube.segments()))
            .get(0);
    AtomicBoolean raced = new AtomicBoolean();
    Progress overtaken =
        rows -> {
          if (rows > 0 && !raced.getAndSet(true)) {
            worker().run(cube, task, List.of(), Progress.IGNORED);
          }
        };
    assertThatThrownBy(() -> worker().run(cube, task, List.of(), overtaken))
        .isInstanceOf(InputsAlreadyReplacedException.class);
    assertThat(levels()).containsExactly(Level.WEEK);
    assertNothingLostOrLeftOver();
  }

  @Test
  void twoCompactorsShareAStore() throws Exception {
    try (Catalog other = store.open(clock);
        Compactor first = Compactor.start(catalog, meters);
        Compactor second = Compactor.start(other, meters)) {
      for (int i = 0; i < 60; i++) {
        commitDaysAgo(0, 0, random.nextInt(40));
        if (i % 20 == 19) {
          first.submit("sales", compact(Level.WEEK));
          second.submit("sales", compact(Level.MONTH));
        }
      }
      await().until(() -> catalog.jobs().list().stream().allMatch(Job::ended));
    }
    assertThat(catalog.jobs().list()).allMatch(job -> job.state() == Job.State.SUCCEEDED);
    assertThat(levels()).containsExactly(Level.MONTH, Level.MONTH);
    assertNothingLostOrLeftOver();
  }

  @Test
  void aJobTakesSegmentsFromBackgroundWorkAndCanBeCancelled() throws Exception {
    commitDaysAgo(0);
    commitDaysAgo(0);
    Claims claims = new Claims(catalog);
    Claims.Claim background =
        claims
            .tryClaim(
                sales.snapshot().uuid(),
                (cube, free) ->
                    List.of(Task.buildCuboids(Tasks.pieces(free).get(0), ZoneOffset.UTC)))
            .orElseThrow();
    Job job = catalog.jobs().submit("sales", compact(Level.DAY));
    var running =
        new FutureTask<>(new JobRunner(catalog, claims, worker(), new Planning(catalog))::runOne);
    new Thread(running).start();
    await().until(background::revoked);
    catalog.jobs().cancel(job.id());
    background.close();
    assertThat(running.get()).isTrue();
    assertThat(catalog.jobs().get(job.id()).state()).isEqualTo(Job.State.CANCELLED);
    assertThat(levels()).containsExactly(Level.LIVE, Level.LIVE);
  }

  @Test
  void aMissingFileFailsTheJobByNameAndHoldsUpNoOtherWork() throws Exception {
    IntStream.range(0, 12).forEach(i -> commitDaysAgo(0));
    String path = sales.snapshot().segments().get(0).base().file().path();
    store.delete(path);
    Job job = catalog.jobs().submit("sales", compact(Level.DAY));
    jobRunner().runOne();
    assertThat(catalog.jobs().get(job.id()).error()).contains(path);
    assertThat(catalog.jobs().get(job.id()).errorCode()).isEqualTo(ErrorCode.CORRUPT_DATA);
    Background background = background();
    drain(background);
    IntStream.range(0, 12).forEach(i -> commitDaysAgo(0));
    drain(background);
    assertThat(levels()).hasSize(13);
  }

  @Test
  void aPinnedSnapshotOutlivesCompactionAndDropForTheLengthOfAQuery() {
    commitDaysAgo(0, 40);
    commitDaysAgo(0, 40);
    CubeSnapshot pinned = sales.snapshot();
    settle();
    CubeSnapshot last = sales.snapshot();
    catalog.cubes().drop("sales");
    clock.advance(Duration.ofSeconds(61));
    new Sweeper(catalog, meters).sweep();
    assertThat(stored(pinned)).isEqualTo(sent);
    assertThat(stored(last)).isEqualTo(sent);
    clock.advance(CommittedFiles.GRACE);
    new Sweeper(catalog, meters).sweep();
    assertThat(store.list("")).isEmpty();
  }

  @Test
  void aFileThatCannotBeDeletedHoldsUpNoOther() {
    commitDaysAgo(0, 40);
    commitDaysAgo(0, 40);
    catalog.cubes().drop("sales");
    clock.advance(CommittedFiles.GRACE.plusSeconds(1));
    AtomicBoolean refused = new AtomicBoolean();
    store.beforeEachFileChange(
        () -> {
          if (!refused.getAndSet(true)) {
            throw new TidecubeException(ErrorCode.UNAVAILABLE, "S3 failed to delete it.");
          }
        });
    Sweeper sweeper = new Sweeper(catalog, meters);
    sweeper.sweep();
    assertThat(store.list("")).hasSize(1);
    sweeper.sweep();
    assertThat(store.list("")).isEmpty();
  }

  @Test
  void theStoreIsListedWhenAWriterIsFencedAndOtherwiseSeldom() {
    Sweeper sweeper = new Sweeper(catalog, meters);
    sweeper.sweep();
    String lease = catalog.leases().take();
    commitDaysAgo(0);
    clock.advance(Sweeper.LISTING_INTERVAL.minusSeconds(1));
    sweeper.sweep();
    assertThat(store.listings()).isEqualTo(1);

    catalog.leases().end(lease);
    sweeper.sweep();
    sweeper.sweep();
    assertThat(store.listings()).isEqualTo(2);
    catalog.cubes().startWriter(sales.snapshot().uuid());
    sweeper.sweep();
    assertThat(store.listings()).isEqualTo(3);
    clock.advance(Sweeper.LISTING_INTERVAL);
    sweeper.sweep();
    assertThat(store.listings()).isEqualTo(4);
  }

  @Test
  void aNewCatalogLeavesTheFilesOfALostOneAlone() throws IOException {
    commitDaysAgo(0);
    StoreAddress fresh =
        new StoreAddress(
            StoreAddress.local(folder.resolve("new")).catalog(),
            StoreAddress.local(folder).files());
    try (Catalog other = Catalog.open(fresh)) {
      new Sweeper(other, meters).sweep();
    }
    assertThat(stored(sales.snapshot())).isEqualTo(sent);
  }

  @Test
  void retentionCountsFromTheClockWhateverTheSegments() throws Exception {
    commitDaysAgo(-300, 0, 9, 10, 11, 12, 50);
    catalog.jobs().submit("sales", compact(Level.MONTH));
    jobRunner().runOne();
    commitDaysAgo(0, 0, 11);
    catalog.cubes().apply(FILE + "retention: 10d", true);
    settle();
    sent.headMap(ColumnType.micros(Instant.parse("2026-03-08T00:00:00Z"))).clear();
    assertNothingLostOrLeftOver();
    assertThat(catalog.ledger().of(sales.snapshot().uuid()).entries())
        .extracting(Ledger.Entry::removed)
        .containsExactly(4L);
  }

  @Test
  void optimizeBuildsCuboidsAndTheBackgroundDropsThemWithTheBudget() throws Exception {
    commit(rows(20_000, i -> 3 * 86_400 + i));
    catalog.jobs().submit("sales", compact(Level.MONTH));
    catalog.jobs().submit("sales", Job.Request.OPTIMIZE);
    jobRunner().runOne();
    jobRunner().runOne();
    assertThat(sales.snapshot().segments().get(0).parts()).hasSizeGreaterThan(2);
    catalog.cubes().apply(FILE + "cuboids: {budget: 0%}");
    new Planning(catalog).replanStale(any -> true);
    settle();
    assertThat(sales.snapshot().segments().get(0).parts()).hasSize(2);
    assertNothingLostOrLeftOver();
  }

  @Test
  void everyCubeGetsATurnBeforeAnyGetsTwo() {
    List<TestCube> cubes = new ArrayList<>();
    for (int i = 0; i < 30; i++) {
      TestCube cube =
          new TestCube(catalog, FILE.replace("name: sales", "name: c" + i) + "retention: 9d");
      cube.commit(rows(2, row -> row * 10 * 86_400));
      cube.commit(rows(2, row -> row * 10 * 86_400));
      cubes.add(cube);
    }
    Background background = background();
    cubes.forEach(unused -> background.runOne());
    assertThat(cubes)
        .allMatch(
            cube -> cube.snapshot().segments().stream().mapToLong(Segment::events).sum() == 3);
  }

  /** More commits a day, for a closer look: -Dcommits.daily=200. */
  @Test
  void aSteadyStreamWithLateEventsCostsLittleRewritingAndLeavesASmallCatalog() throws Exception {
    int daily = Integer.getInteger("commits.daily", 12);
    Background light = background();
    Background heavy =
        new Background(catalog, new Claims(catalog), worker(), Background.Lane.HEAVY, any -> true);
    Planning planning = new Planning(catalog);
    long ingested = 0;
    int mostSegments = 0;
    for (int commit = 0; commit < 15 * daily; commit++) {
      clock.advance(Duration.ofDays(1).dividedBy(daily));
      long before = sales.snapshot().bytes();
      commit(rows(400, i -> random.nextInt(i < 4 ? 365 * 86_400 : 86_400 / daily)));
      ingested += sales.snapshot().bytes() - before;
      planning.replanStale(any -> true);
      drain(light);
      drain(heavy);
      mostSegments = Math.max(mostSegments, levels().size());
    }
    double written = meters.counter("tidecube.compaction.written.bytes", "cube", "sales").count();
    System.out.printf(
        Locale.ROOT,
        "%.2fx of %d bytes, at most %d segments%n",
        written / (double) ingested,
        ingested,
        mostSegments);
    assertThat(written / (double) ingested).isBetween(1.0, 8.0);
    assertThat(mostSegments).isLessThan(130);
    assertNothingLostOrLeftOver();
    try (var connection = StoreAddress.local(folder).catalog().connect();
        var statement = connection.createStatement();
        ResultSet files = statement.executeQuery("SELECT count(*) FROM files")) {
      assertThat(files.getInt(1)).isEqualTo(store.list("").size());
    }
  }
}
