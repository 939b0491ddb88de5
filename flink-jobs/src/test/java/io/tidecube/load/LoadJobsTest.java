package io.tidecube.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.Job;
import io.tidecube.catalog.LoadedFile;
import io.tidecube.catalog.StoreAddress;
import io.tidecube.catalog.TimeRanges;
import io.tidecube.column.ColumnType;
import io.tidecube.input.InputOptions;
import io.tidecube.segment.Level;
import io.tidecube.segment.Lineage;
import io.tidecube.segment.Segment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LoadJobsTest {
  private static final Job.Request ALL =
      new Job.Request(Job.Kind.BACKFILL, Level.LIVE, Long.MIN_VALUE, Long.MAX_VALUE);
  private static final int HOURS = 48;

  @TempDir Path folder;
  private Catalog catalog;
  private LoadJobs jobs;
  private SentFile file;

  @BeforeEach
  void open() throws IOException {
    catalog = Catalog.open(StoreAddress.local(folder));
    catalog
        .cubes()
        .apply(
            "{name: hits, time: {column: ts, grain: hour}, columns: {who: varchar}, measures: [count_distinct(who)]}");
    jobs = new LoadJobs(catalog, folder.resolve("uploads"));
    Path lines =
        Files.write(
            folder.resolve("hits.jsonl"),
            IntStream.range(0, HOURS)
                .mapToObj(
                    hour ->
                        "{\"ts\":\"%s\",\"who\":\"u%s\"}"
                            .formatted(ColumnType.instant(micros(hour)), hour))
                .toList());
    file = new SentFile("hits.jsonl", lines, Files.size(lines), null);
  }

  @AfterEach
  void close() {
    jobs.close();
    catalog.close();
  }

  private static long micros(int hour) {
    return ColumnType.micros(Instant.parse("2024-01-01T00:00:00Z").plus(Duration.ofHours(hour)));
  }

  private Job.State end(Job job) {
    return await()
        .atMost(Duration.ofSeconds(60))
        .pollInterval(Duration.ofMillis(5))
        .until(() -> catalog.jobs().get(job.id()), Job::ended)
        .state();
  }

  private Job backfill(int from, int to) {
    return jobs.submit(
        "hits",
        ALL,
        new Backfill(
            List.of(file),
            new Backfill.Terms(InputOptions.DEFAULTS, micros(from), micros(to), false)));
  }

  private long events() {
    return catalog.snapshot("hits").segments().stream().mapToLong(Segment::events).sum();
  }

  @Test
  void anyRunOfClipsTakesEachEventOnce() {
    Random random = new Random(5);
    Set<Integer> taken = new HashSet<>();
    for (int run = 0; run < 20; run++) {
      int from = random.nextInt(HOURS);
      int to = Math.min(HOURS, from + 1 + random.nextInt(8));
      assertThat(end(backfill(from, to))).isEqualTo(Job.State.SUCCEEDED);
      IntStream.range(from, to).forEach(taken::add);
      assertThat(events())
          .isEqualTo(taken.size())
          .isEqualTo(catalog.snapshot("hits").counts().accepted());
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CANCELLED", "FAILED"})
  void aJobThatIsCancelledOrLosesItsLeaseJustBeforeItsCommitAddsNothing(Job.State state)
      throws InterruptedException {
    CountDownLatch cleanedUp = new CountDownLatch(1);
    Job stopped =
        jobs.submit(
            "hits",
            ALL,
            job -> {
              CubeSnapshot cube = job.cube();
              try (FileLoader loader =
                  new FileLoader(job, cube, Lineage.Origin.BACKFILL, InputOptions.DEFAULTS)) {
                Loaded loaded = loader.load(file, TimeRanges.ALL, job::report).loaded();
                if (state == Job.State.CANCELLED) {
                  catalog.jobs().cancel(catalog.jobs().list().get(0).id());
                } else {
                  catalog.leases().end(job.writer().lease());
                }
                LoadedFile entry =
                    new LoadedFile(
                        file.name(),
                        file.content(),
                        Map.of(),
                        TimeRanges.ALL,
                        loaded.counts(),
                        TimeRanges.ALL);
                catalog
                    .loads()
                    .commit(
                        job.writer(),
                        cube.definitionVersion(),
                        entry,
                        loaded.segments(),
                        loaded.rejects(),
                        false);
              }
            },
            cleanedUp::countDown);
    assertThat(cleanedUp.await(60, TimeUnit.SECONDS)).isTrue();
    assertThat(end(stopped)).isEqualTo(state);
    assertThat(events()).isZero();
    assertThat(catalog.jobs().anyFree()).isFalse();
    assertThat(catalog.committedFiles().orphans(catalog.files())).isNotEmpty();

    assertThat(end(backfill(0, HOURS))).isEqualTo(Job.State.SUCCEEDED);
    assertThat(events()).isEqualTo(HOURS);
  }
}
