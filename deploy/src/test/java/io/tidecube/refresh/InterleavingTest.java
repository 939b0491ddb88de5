package io.tidecube.refresh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tidecube.access.Identity;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.Job;
import io.tidecube.catalog.TimeRanges;
import io.tidecube.column.Column;
import io.tidecube.column.ColumnType;
import io.tidecube.cube.Lookup;
import io.tidecube.cube.LookupFile;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.input.InputOptions;
import io.tidecube.load.Backfill;
import io.tidecube.load.SentFile;
import io.tidecube.lookup.LookupRows;
import io.tidecube.query.QueryRequest;
import io.tidecube.refresh.Oracle.Event;
import io.tidecube.refresh.Oracle.Feature;
import io.tidecube.refresh.Refresh.Flag;
import io.tidecube.refresh.Refresh.Source;
import io.tidecube.segment.Level;
import io.tidecube.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Streams, loads, refreshes, replays, changes, compacts and crashes at random, and compares the
 * cube with an oracle after each round. A round holds its jobs back while other steps happen, so
 * that those fall between each cut and its publishing. More seeds: -Dtidecube.interleavings=N.
 */
class InterleavingTest {
  private static final int ROUNDS = 7;
  private static final Map<String, Integer> SEEN = new TreeMap<>();

  /** A job, and what its success does to the oracle. */
  private record Queued(String what, Job job, Consumer<JsonNode> effect) {}

  @TempDir Path folder;
  private final Oracle oracle = new Oracle();
  private final List<Queued> queued = new ArrayList<>();
  private final List<String> story = new ArrayList<>();
  private SplittableRandom random;
  private Rig rig;
  private String name;
  private boolean raw;
  private int step;
  private long sent;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("tidecube.interleavings", 2));
  }

  @AfterAll
  static void someJobsOfEachKindSucceeded() {
    System.out.println("Jobs by outcome: " + SEEN);
    assertThat(SEEN).containsKeys("raw", "kafka", "files", "backfill", "replay");
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void alwaysMatchesTheOracle(int seed) throws Exception {
    random = new SplittableRandom(seed);
    name = "interleaved_" + seed;
    raw = seed % 2 == 0;
    try (Rig started = new Rig(folder, TestServer.shared().kafka())) {
      rig = started;
      reloadLookup();
      stream(300);
      rig.catalog.cubes().apply(oracle.cubeFile(name, raw));
      for (int round = 0; round < ROUNDS; round++) {
        playRound(round % 3 == 2);
        check();
      }
    } catch (AssertionError | RuntimeException failure) {
      throw new AssertionError(String.join("\n", story), failure);
    }
  }

  private void playRound(boolean crash) throws Exception {
    CountDownLatch held = new CountDownLatch(1);
    String other = name + "_gate";
    rig.catalog.cubes().apply("{name: " + other + ", columns: {a: integer}}");
    rig.refreshes
        .jobs()
        .submit(other, new Job.Request(Job.Kind.BACKFILL, Level.LIVE, 0, 1), job -> held.await());
    for (int i = 0; i < 4; i++) {
      catchUp();
      takeStep();
      stream(random.nextInt(40));
    }
    catchUp();
    if (crash) {
      rig.store.crashAfter(random.nextInt(10 + 12 * queued.size()));
    }
    held.countDown();
    stream(60);
    await()
        .pollInterval(Duration.ofMillis(10))
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                rig.store.crashed()
                    || queued.stream()
                        .allMatch(each -> rig.catalog.jobs().get(each.job.id()).ended()));
    if (crash) {
      story.add(rig.store.crashed() ? "crash" : "restart");
      rig.restart();
    }
    for (Queued each : queued) {
      settle(each, crash);
    }
    queued.clear();
    catchUp();
  }

  private void settle(Queued each, boolean crash) throws IOException {
    Job job = rig.catalog.jobs().get(each.job.id());
    story.add(each.what + " " + job.state() + " " + job.error() + " " + job.result());
    // A backfill commits each file by itself, before its job ends.
    boolean loaded =
        rig.catalog.loads().files(cube().uuid()).stream()
            .anyMatch(file -> each.what.equals("backfill " + file.name()));
    if (job.state() == Job.State.SUCCEEDED || loaded) {
      JsonNode result = new ObjectMapper().readTree(Objects.requireNonNullElse(job.result(), "{}"));
      each.effect.accept(result);
      SEEN.merge(result.path("source").asText(each.what.split(" ", -1)[0]), 1, Integer::sum);
      return;
    }
    assertThat(job.ended()).isTrue();
    SEEN.merge("failed", 1, Integer::sum);
    if (!crash && job.state() != Job.State.CANCELLED) {
      assertThat(job.error()).containsAnyOf("differs from the topic", "do not fit the cube now");
    }
  }

  private void takeStep() throws IOException {
    int now = ++step;
    int from = random.nextInt(Oracle.HOURS);
    int to = Math.min(Oracle.HOURS, from + 1 + random.nextInt(40));
    switch (random.nextInt(11)) {
      case 0 -> {
        List<Event> events = events(20, from, Math.min(to, from + 3), false);
        SentFile file = file(events);
        Job.Request request =
            new Job.Request(Job.Kind.BACKFILL, Level.LIVE, Long.MIN_VALUE, Long.MAX_VALUE);
        queued.add(
            new Queued(
                "backfill " + file.name(),
                rig.refreshes
                    .jobs()
                    .submit(
                        name,
                        request,
                        new Backfill(
                            List.of(file),
                            new Backfill.Terms(
                                InputOptions.DEFAULTS, request.from(), request.to(), true))),
                result -> oracle.ingest(events, now)));
      }
      case 1, 2 -> {
        boolean nothing = random.nextInt(4) == 0;
        List<Event> events =
            events(nothing ? 0 : 40, Math.max(0, from - 2), Math.min(Oracle.HOURS, to + 2), false);
        List<Event> inside =
            events.stream().filter(event -> event.hour >= from && event.hour < to).toList();
        refresh(
            new Refresh(
                span(from, to),
                nothing ? Source.NOTHING : Source.FILES,
                nothing ? List.of() : List.of(file(events)),
                InputOptions.DEFAULTS,
                null,
                Set.of(Flag.EMPTY)),
            inRange -> oracle.replace(inRange, inside, now));
      }
      case 3, 4, 5 -> {
        boolean filter = random.nextInt(3) == 0;
        refresh(
            Refresh.of(
                span(from, to),
                random.nextInt(4) == 0 ? Source.KAFKA : Source.STORED,
                filter ? "v % 3 <> 0 OR colour = 'c1'" : null,
                Set.of(Flag.EMPTY)),
            inRange ->
                oracle.refresh(inRange, event -> !filter || event.v % 3 != 0 || event.colour == 1));
      }
      case 6 -> {
        oracle.strict = !oracle.strict;
        change();
        int replayStep = ++step;
        queued.add(
            new Queued(
                "replay", rig.refreshes.replay(cube()), result -> oracle.replay(replayStep)));
      }
      case 7, 8 -> {
        oracle.toggle(List.of(Feature.values()).get(random.nextInt(Feature.values().length)));
        change();
      }
      case 9 -> reloadLookup();
      default -> {
        story.add("compact");
        rig.compactor.submit(
            name,
            new Job.Request(
                Job.Kind.COMPACT,
                random.nextBoolean() ? Level.DAY : Level.MONTH,
                Long.MIN_VALUE,
                Long.MAX_VALUE));
      }
    }
  }

  private static Span span(int from, int to) {
    return new Span(ColumnType.micros(Oracle.timeOf(from)), ColumnType.micros(Oracle.timeOf(to)));
  }

  private void refresh(Refresh refresh, Function<Predicate<Event>, List<Long>> effect) {
    Job job = rig.refreshes.refresh(cube().cube(), refresh, () -> {});
    expect("refresh " + refresh.source() + " " + refresh.where(), job, effect);
    if (random.nextInt(10) == 0) {
      rig.catalog.jobs().cancel(job.id());
    }
  }

  private void expect(String what, Job job, Function<Predicate<Event>, List<Long>> effect) {
    int now = ++step;
    TimeRanges range = TimeRanges.of(job.request().from(), job.request().to());
    queued.add(
        new Queued(
            what,
            job,
            result ->
                assertThat(List.of(result.path("before").asLong(), result.path("after").asLong()))
                    .isEqualTo(
                        effect.apply(
                            event ->
                                event.step < now
                                    && range.contains(
                                        ColumnType.micros(Oracle.timeOf(event.hour)))))));
  }

  private void change() {
    story.add("apply " + oracle.features + (oracle.strict ? " strict" : ""));
    rig.catalog.cubes().apply(oracle.cubeFile(name, raw), true);
    rig.ingestion.reconcile();
    for (Rebuild rebuild : rig.refreshes.plan(cube(), cube().cube())) {
      if (rebuild.obstacle() == null) {
        expect(
            "rebuild",
            rig.refreshes.rebuild(cube(), rebuild),
            inRange -> oracle.refresh(inRange, event -> true));
      } else {
        assertThat(raw).as(rebuild.obstacle()).isFalse();
      }
    }
  }

  private void reloadLookup() {
    oracle.regions = random.ints(4, 0, 3).mapToObj(region -> "r" + region).toList();
    story.add("lookup " + oracle.regions);
    Lookup lookup =
        LookupFile.parse("{name: places, key: [k], columns: {k: varchar, region: varchar}}");
    rig.catalog.lookups().apply(lookup);
    rig.catalog
        .lookups()
        .load(
            new LookupRows(
                lookup,
                List.of(
                    Column.of(ColumnType.VARCHAR, List.of("k0", "k1", "k2", "k3")),
                    Column.of(ColumnType.VARCHAR, oracle.regions)),
                (row, earlier) -> new IllegalStateException()));
  }

  private List<Event> events(int count, int from, int to, boolean someUnfit) {
    return Stream.generate(
            () -> new Event(random, random.nextInt(from, to), someUnfit && random.nextInt(60) == 0))
        .limit(count)
        .toList();
  }

  private SentFile file(List<Event> events) throws IOException {
    Path path =
        Files.write(folder.resolve(step + ".jsonl"), events.stream().map(Event::json).toList());
    return new SentFile(path.getFileName().toString(), path, Files.size(path), null);
  }

  private void stream(int count) {
    List<Event> events = events(count, 0, Oracle.HOURS, true);
    TestServer.shared().produce(name, events.stream().map(Event::json).toList());
    oracle.ingest(events, ++step);
    sent += count;
  }

  private CubeSnapshot cube() {
    return rig.catalog.snapshot(name);
  }

  private void catchUp() {
    await()
        .pollInterval(Duration.ofMillis(10))
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> cube().progress().offsets().values().stream().mapToLong(Long::longValue).sum(),
            read -> read == sent);
  }

  private List<Object[]> query(String sql) {
    return rig.queries.execute(new QueryRequest(sql, null, true, List.of(), Identity.LOCAL)).rows();
  }

  private void check() {
    assertThat(
            query(
                    "SELECT CAST(EXTRACT(EPOCH FROM ts) AS BIGINT), k, region, COUNT(*), SUM(v) FROM "
                        + name
                        + " GROUP BY 1, 2, 3")
                .stream()
                .collect(
                    Collectors.toMap(
                        row -> row[0] + " " + row[1] + " " + row[2],
                        row -> List.of(number(row[3]), number(row[4])))))
        .isEqualTo(oracle.totals());
    assertThat(rig.catalog.ledger().of(cube().uuid()).events()).isEqualTo(oracle.events.size());
    assertThat(rig.catalog.cuts().latest(cube().uuid())).as("an open cut").isEqualTo(-1);
    for (Feature feature : oracle.features) {
      boolean everywhere =
          raw || oracle.events.stream().allMatch(event -> event.stored.contains(feature));
      for (int from = 0; from < Oracle.HOURS; from += 24) {
        checkFeature(feature, from, random.nextInt(from + 1, Oracle.HOURS + 1), everywhere);
      }
    }
  }

  /** An answer is right, or refused where some events lack what it needs. */
  private void checkFeature(Feature feature, int from, int to, boolean mustAnswer) {
    String sql =
        "SELECT %s FROM %s WHERE ts >= '%s' AND ts < '%s'"
            .formatted(feature.sql, name, Oracle.timeOf(from), Oracle.timeOf(to));
    List<Event> events =
        oracle.events.stream().filter(event -> event.hour >= from && event.hour < to).toList();
    try {
      assertThat(number(query(sql).get(0)[0])).as(sql).isEqualTo(feature.value.applyAsLong(events));
    } catch (TidecubeException refused) {
      assertThat(mustAnswer).as(refused.getMessage()).isFalse();
      assertThat(refused.code()).isEqualTo(ErrorCode.CANNOT_ANSWER);
    }
  }

  private static long number(Object value) {
    return ((Number) value).longValue();
  }
}
