package io.tidecube.compactor.policy;

import io.tidecube.compactor.policy.Task.Reason;
import io.tidecube.cube.CompactionSettings;
import io.tidecube.segment.Level;
import io.tidecube.segment.Period;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Chooses the background work for one cube.
 *
 * <p>Segments merge when the result would be some factor larger than the largest of them. So a row
 * is rewritten a logarithmic number of times, and the segments left over are logarithmically few.
 *
 * @param maxBytes no task reads more than this
 */
public record Policy(
    CompactionSettings settings, Timeline timeline, Activity activity, long maxBytes) {
  /** Below this, a segment costs what its files cost, whatever is in them. */
  private static final long SMALL_BYTES = 32 << 10;

  private static final int SETTLING_FACTOR = 4;
  private static final int SETTLED_FACTOR = 2;
  private static final int LIVE_TOLERATED_WHILE_CATCHING_UP = 200;
  private static final int MAX_INPUTS = 1000;
  private static final int SLIVER = 16;
  private static final Duration SETTLING = Duration.ofSeconds(30);
  private static final Duration SETTLED = Duration.ofMinutes(10);
  private static final Duration MAX_TIME_BETWEEN_SEALS = Duration.ofMinutes(10);

  /** Tasks with no input in common, the most pressing first. */
  public List<Task> plan(List<Piece> pieces) {
    List<Task> tasks = new ArrayList<>();
    List<Piece> live = new ArrayList<>();
    List<Piece> sealed = new ArrayList<>();
    List<Piece> expired = new ArrayList<>();
    for (Piece piece : pieces) {
      if (piece.lastDay() < timeline.horizon()) {
        expired.add(new Piece(piece.id(), piece.level(), 0, piece.eventsByDay()));
      } else if (piece.firstDay() < timeline.horizon()) {
        tasks.add(new Task(Reason.EXPIRE, List.of(piece), timeline::periodOf));
      } else {
        (piece.level() == Level.LIVE ? live : sealed).add(piece);
      }
    }
    tasks.add(0, new Task(Reason.EXPIRE, expired, timeline::periodOf));
    live.sort(Comparator.comparingLong(Piece::bytes));
    if (!activity.catchingUp()) {
      List<Piece> ripe = dueForSealing(live);
      tasks.add(new Task(Reason.SEAL, ripe, timeline::periodOf));
      tasks.add(mergeLive(live.stream().filter(piece -> !ripe.contains(piece)).toList()));
      byHome(sealed).forEach((period, segments) -> tasks.add(within(period, segments)));
    } else if (live.size() > LIVE_TOLERATED_WHILE_CATCHING_UP) {
      tasks.add(mergeLive(live));
    }
    tasks.removeIf(task -> task.inputs().isEmpty() || task.bytes() > maxBytes);
    return tasks;
  }

  private Task mergeLive(List<Piece> bySize) {
    int factor = settings.mergeCount();
    if (activity.idle().compareTo(SETTLING) >= 0) {
      factor =
          Math.min(
              factor, activity.idle().compareTo(SETTLED) >= 0 ? SETTLED_FACTOR : SETTLING_FACTOR);
    }
    return new Task(
        Reason.MERGE_LIVE,
        gathered(bySize, factor),
        day -> Period.of(Level.LIVE, day, timeline.zone()));
  }

  /** The longest run of the smallest segments that is this many times the largest among them. */
  private List<Piece> gathered(List<Piece> bySize, int factor) {
    int best = 0;
    long weights = 0;
    long bytes = 0;
    for (int i = 0; i < Math.min(bySize.size(), MAX_INPUTS); i++) {
      long weight = Math.max(SMALL_BYTES, bySize.get(i).bytes());
      weights += weight;
      bytes += bySize.get(i).bytes();
      if (weights >= weight * factor && bytes <= maxBytes) {
        best = i + 1;
      }
    }
    return bySize.subList(0, best);
  }

  /**
   * Live segments that are mostly of closed days. A few late rows do not count: they ride along
   * until the day that they arrived in closes, and so are sealed together.
   */
  private List<Piece> dueForSealing(List<Piece> live) {
    long openFrom = timeline.openFrom();
    List<Piece> ripe =
        live.stream().filter(piece -> ripe(piece, openFrom)).limit(MAX_INPUTS).toList();
    long bytes = Piece.bytesOf(ripe);
    boolean due =
        bytes >= settings.sealBytes()
            || activity.sinceSeal().compareTo(MAX_TIME_BETWEEN_SEALS) >= 0
            || (activity.quiet() && bytes >= SMALL_BYTES * periodsOf(ripe));
    return due && bytes <= maxBytes ? ripe : List.of();
  }

  private boolean ripe(Piece piece, long openFrom) {
    long closed = piece.events(Long.MIN_VALUE, openFrom);
    // Rows dated ahead of the clock must not hold the others back until their own day comes.
    return closed >= piece.events(openFrom, timeline.now() + 1)
        && closed * SLIVER >= piece.events(openFrom, Long.MAX_VALUE);
  }

  private long periodsOf(List<Piece> pieces) {
    return pieces.stream()
        .flatMap(piece -> piece.eventsByDay().keySet().stream())
        .distinct()
        .map(timeline::periodOf)
        .distinct()
        .count();
  }

  /** By the closed period around each segment, or its own where the operator has gone further. */
  private Map<Period, List<Piece>> byHome(List<Piece> sealed) {
    Map<Period, List<Piece>> homes = new LinkedHashMap<>();
    sealed.sort(Comparator.comparingLong(Piece::bytes));
    for (Piece piece : sealed) {
      Period closed = timeline.periodOf(piece.firstDay());
      Period home =
          closed.level().compareTo(piece.level()) >= 0
              ? closed
              : Period.of(piece.level(), piece.firstDay(), timeline.zone());
      homes.computeIfAbsent(home, unused -> new ArrayList<>()).add(piece);
    }
    return homes;
  }

  private Task within(Period period, List<Piece> bySize) {
    Piece largest = bySize.get(bySize.size() - 1);
    long others = Piece.bytesOf(bySize) - largest.bytes();
    boolean whole =
        others > 0 && (double) others >= settings.rewriteRatio() * (double) largest.bytes();
    List<Piece> finer = bySize.stream().filter(piece -> piece.level() != period.level()).toList();
    if (!finer.isEmpty()) {
      return new Task(Reason.PROMOTE, whole ? bySize : finer, day -> period);
    }
    // Late rows that are a sliver of their period are cheap to keep in very few segments.
    boolean eager = others * SLIVER <= largest.bytes() || activity.idle().compareTo(SETTLED) >= 0;
    List<Piece> inputs =
        whole ? bySize : gathered(bySize, eager ? SETTLED_FACTOR : SETTLING_FACTOR);
    return new Task(Reason.MERGE_PERIOD, inputs, day -> period);
  }
}
