package io.tidecube.compactor.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidecube.compactor.policy.Task.Reason;
import io.tidecube.cube.CompactionSettings;
import io.tidecube.cuboid.TimeLevel;
import io.tidecube.segment.Level;
import io.tidecube.segment.Period;
import io.tidecube.segment.Segment;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PolicyTest {
  private static final long MB = 1 << 20;
  private static final long DAY = TimeLevel.DAY.micros();
  private static final Activity BUSY = new Activity(Duration.ZERO, 0, Duration.ZERO);
  private static final Activity QUIET = new Activity(Duration.ofSeconds(10), 0, Duration.ZERO);

  private static long day(String date) {
    return TimeLevel.startOf(LocalDate.parse(date), ZoneOffset.UTC);
  }

  private static List<Piece> pieces(int count, Level level, long bytes, String... dates) {
    NavigableMap<Long, Long> events = new TreeMap<>();
    Stream.of(dates).forEach(date -> events.merge(day(date), 1L, Long::sum));
    return Stream.generate(() -> new Piece(Segment.newId(), level, bytes, events))
        .limit(count)
        .toList();
  }

  private static List<Piece> both(List<Piece> some, List<Piece> others) {
    return Stream.concat(some.stream(), others.stream()).toList();
  }

  private static Policy policy(long now, Activity activity, Level top, long maxBytes) {
    return new Policy(
        CompactionSettings.DEFAULT,
        new Timeline(ZoneOffset.UTC, Long.MIN_VALUE, now - DAY / 24, now, top),
        activity,
        maxBytes);
  }

  /** At noon on a Wednesday. */
  private static List<Task> plan(Activity activity, List<Piece> pieces) {
    return policy(day("2026-03-18") + DAY / 2, activity, Level.MONTH, Long.MAX_VALUE).plan(pieces);
  }

  @Test
  void liveSegmentsMergeWithTheirOwnSize() {
    List<Piece> large = pieces(3, Level.LIVE, 12 * MB, "2026-03-18");
    assertThat(plan(BUSY, both(large, pieces(11, Level.LIVE, MB, "2026-03-18")))).isEmpty();
    List<Piece> small = pieces(12, Level.LIVE, MB, "2026-03-18");
    assertThat(plan(BUSY, both(large, small))).extracting(Task::inputs).containsExactly(small);
  }

  @Test
  void smallSegmentsDoNotWaitForALargeMerge() {
    List<Piece> small = pieces(12, Level.LIVE, MB, "2026-03-18");
    List<Piece> all = both(pieces(11, Level.LIVE, 12 * MB, "2026-03-18"), small);
    assertThat(policy(day("2026-03-18"), BUSY, Level.MONTH, 16 * MB).plan(all))
        .extracting(Task::inputs)
        .containsExactly(small);
  }

  @Test
  void historyIsSealedStraightIntoTheCoarsestClosedPeriod() {
    String[] dates = {"2026-02-10", "2026-03-01", "2026-03-10", "2026-03-17", "2026-03-18"};
    Task seal = plan(QUIET, pieces(1, Level.LIVE, MB, dates)).get(0);
    assertThat(Stream.of(dates).map(date -> seal.periodOfDay().apply(day(date)).level()))
        .containsExactly(Level.MONTH, Level.WEEK, Level.WEEK, Level.DAY, Level.LIVE);
  }

  @Test
  void aDayStaysLiveThroughItsVolatileRange() {
    List<Piece> yesterday = pieces(1, Level.LIVE, MB, "2026-03-17");
    assertThat(policy(day("2026-03-18") + DAY / 25, QUIET, Level.MONTH, MB).plan(yesterday))
        .isEmpty();
    assertThat(policy(day("2026-03-18") + DAY / 24, QUIET, Level.MONTH, MB).plan(yesterday))
        .hasSize(1);
  }

  @Test
  void aMonthIsRewrittenOnlyOnceEnoughHasGathered() {
    List<Piece> month = pieces(1, Level.MONTH, 100 * MB, "2026-01-05");
    List<Piece> late = pieces(4, Level.MONTH, MB, "2026-01-09");
    assertThat(plan(BUSY, both(month, late.subList(0, 1)))).isEmpty();
    assertThat(plan(BUSY, both(month, late))).extracting(Task::inputs).containsExactly(late);
    assertThat(
            plan(BUSY, both(month, pieces(1, Level.MONTH, 50 * MB, "2026-01-09"))).get(0).inputs())
        .hasSize(2);
  }

  @Test
  void monthsBecomeAYearOnlyWhereThatLevelIsOn() {
    List<Piece> months =
        both(pieces(1, Level.MONTH, MB, "2025-01-05"), pieces(1, Level.MONTH, MB, "2025-07-05"));
    assertThat(plan(BUSY, months)).isEmpty();
    assertThat(policy(day("2026-03-18"), BUSY, Level.YEAR, 9 * MB).plan(months))
        .extracting(Task::inputs)
        .containsExactly(months);
  }

  @Test
  void aCubeThatIsCatchingUpOnlyKeepsItsSegmentsFew() {
    Activity behind = new Activity(Duration.ZERO, 5_000_000, Duration.ofHours(1));
    assertThat(plan(behind, pieces(200, Level.LIVE, 9 * MB, "2026-01-05"))).isEmpty();
    assertThat(plan(behind, pieces(201, Level.LIVE, 9 * MB, "2026-01-05")))
        .extracting(Task::reason)
        .containsExactly(Reason.MERGE_LIVE);
  }

  @Test
  void theTriggerJoinsOnlySegmentsThatShareAPeriod() {
    List<Piece> linked =
        both(
            pieces(1, Level.MONTH, MB, "2026-01-05"),
            pieces(1, Level.LIVE, MB, "2026-01-09", "2026-03-18"));
    List<Piece> apart = pieces(2, Level.DAY, MB, "2026-02-05");
    List<Piece> done =
        both(pieces(1, Level.MONTH, MB, "2025-12-05"), pieces(2, Level.YEAR, MB, "2024-12-05"));
    assertThat(
            new Trigger(Level.MONTH, Long.MIN_VALUE, Long.MAX_VALUE, ZoneOffset.UTC)
                .plan(both(linked, both(apart, done))))
        .extracting(task -> Set.copyOf(task.inputs()))
        .containsExactly(Set.copyOf(linked), Set.copyOf(apart));
  }

  /**
   * A year of four commits a second is too long to play, so live merging is played at that rate for
   * a day, and all else at a lower rate for a year. A row passes through both.
   */
  @Test
  void aSteadyStreamIsRewrittenAtMostEightTimesEvenIfNoRowsCombine() {
    Simulation today = new Simulation(250_000, 8).run(1);
    Simulation year = new Simulation(DAY / 48, 1).run(366);
    double live = today.rewrites(Reason.MERGE_LIVE);
    double sealed =
        year.rewrites(Reason.SEAL)
            + year.rewrites(Reason.PROMOTE)
            + year.rewrites(Reason.MERGE_PERIOD);
    System.out.printf(
        Locale.ROOT,
        "live %.2fx, at most %d; sealed %.2fx, at most %d, %d in a period%n",
        live,
        today.mostLive,
        sealed,
        year.mostSealed,
        year.mostInAPeriod);
    assertThat(live + sealed).isLessThan(8);
    assertThat(today.mostLive).isLessThan(100);
    assertThat(year.mostInAPeriod).isLessThan(20);
    assertThat(year.longestLive).as("nothing starves").isLessThan(3 * DAY);
  }

  /** Commits of uneven size with 1% late events from the past year. A merge saves no byte. */
  private static final class Simulation {
    private static final long BYTES_PER_EVENT = 1000;

    private final Random random = new Random(1);
    private final List<Piece> pieces = new ArrayList<>();
    private final Map<String, Long> oldestCommit = new HashMap<>();
    private final Map<Reason, Long> written = new EnumMap<>(Reason.class);
    private final long interval;
    private final int commitsPerPlan;
    private long now = day("2026-01-01") + DAY / 24;
    private long lastSeal = now;
    private long ingested;
    private int ids;
    int mostLive;
    int mostSealed;
    long mostInAPeriod;
    long longestLive;

    Simulation(long interval, int commitsPerPlan) {
      this.interval = interval;
      this.commitsPerPlan = commitsPerPlan;
    }

    Simulation run(int days) {
      for (long commit = 1; commit < days * DAY / interval; commit++) {
        now += interval;
        long today = now - now % DAY;
        long late = 1L + random.nextInt(3);
        NavigableMap<Long, Long> events = new TreeMap<>(Map.of(today, 100L + random.nextInt(200)));
        events.put(today - DAY * (1 + random.nextInt(365)), late);
        ingested += add(Level.LIVE, events, now);
        if (commit % commitsPerPlan == 0) {
          compact();
        }
      }
      return this;
    }

    private long add(Level level, NavigableMap<Long, Long> events, long committed) {
      Piece piece =
          new Piece(
              "p" + ids++,
              level,
              BYTES_PER_EVENT * events.values().stream().mapToLong(n -> n).sum(),
              events);
      pieces.add(piece);
      oldestCommit.put(piece.id(), committed);
      return piece.bytes();
    }

    private void compact() {
      List<Piece> live = pieces.stream().filter(piece -> piece.level() == Level.LIVE).toList();
      mostLive = Math.max(mostLive, live.size());
      mostSealed = Math.max(mostSealed, pieces.size() - live.size());
      live.forEach(
          piece -> longestLive = Math.max(longestLive, now - oldestCommit.get(piece.id())));
      Activity activity =
          new Activity(Duration.ZERO, 0, Duration.of(now - lastSeal, ChronoUnit.MICROS));
      policy(now, activity, Level.MONTH, Long.MAX_VALUE).plan(pieces).forEach(this::carryOut);
    }

    private void carryOut(Task task) {
      Map<Period, NavigableMap<Long, Long>> outputs = new HashMap<>();
      Map<Long, Period> periods = new HashMap<>();
      long committed = now;
      for (Piece input : task.inputs()) {
        pieces.removeIf(piece -> piece.id().equals(input.id()));
        committed = Math.min(committed, oldestCommit.remove(input.id()));
        input
            .eventsByDay()
            .forEach(
                (day, events) ->
                    outputs
                        .computeIfAbsent(
                            periods.computeIfAbsent(day, task.periodOfDay()::apply),
                            unused -> new TreeMap<>())
                        .merge(day, events, Long::sum));
      }
      boolean seal = task.reason() == Reason.SEAL;
      for (var output : outputs.entrySet()) {
        Period period = output.getKey();
        written.merge(
            task.reason(),
            add(period.level(), output.getValue(), seal ? now : committed),
            Long::sum);
        if (period.level() != Level.LIVE) {
          mostInAPeriod =
              Math.max(
                  mostInAPeriod,
                  pieces.stream()
                      .filter(
                          piece ->
                              piece.level() == period.level() && period.contains(piece.firstDay()))
                      .count());
        }
      }
      lastSeal = seal ? now : lastSeal;
    }

    double rewrites(Reason reason) {
      return (double) written.getOrDefault(reason, 0L) / (double) ingested;
    }
  }
}
