package io.tidecube.compactor.policy;

import io.tidecube.segment.Level;
import io.tidecube.segment.Period;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The operator's call to merge up to a level now: one segment for each period of that level that
 * the times {@code [from, to)} touch, open or not. Coarser segments stay as they are.
 */
public record Trigger(Level level, long from, long to, ZoneId zone) {
  /** Independent tasks, so that each can commit on its own. No row is written twice. */
  public List<Task> plan(List<Piece> pieces) {
    long start = from == Long.MIN_VALUE ? from : Period.of(level, from, zone).from();
    long end = to == Long.MAX_VALUE ? to : Period.of(level, to - 1, zone).to();
    Map<Period, Group> groups = new TreeMap<>(Comparator.comparingLong(Period::from));
    for (Piece piece : pieces) {
      if (piece.level().compareTo(level) <= 0) {
        Group joined = new Group(new HashSet<>(), new LinkedHashSet<>(List.of(piece)));
        for (long day : piece.eventsByDay().subMap(start, end).keySet()) {
          Period period = Period.of(level, day, zone);
          Group other = groups.get(period);
          if (joined.periods.add(period) && other != null) {
            joined.periods.addAll(other.periods);
            joined.pieces.addAll(other.pieces);
          }
        }
        joined.periods.forEach(period -> groups.put(period, joined));
      }
    }
    return groups.values().stream()
        .distinct()
        .filter(group -> group.pieces.size() > 1 || group.pieces.iterator().next().level() != level)
        .map(
            group ->
                new Task(
                    Task.Reason.TRIGGER,
                    List.copyOf(group.pieces),
                    day -> periodOf(day, start, end)))
        .toList();
  }

  /** Only a live segment can have rows on both sides of a bound. Those outside stay live. */
  private Period periodOf(long day, long start, long end) {
    if (day < start) {
      return new Period(Level.LIVE, Long.MIN_VALUE, start);
    }
    return day < end ? Period.of(level, day, zone) : new Period(Level.LIVE, end, Long.MAX_VALUE);
  }

  /** Segments that are linked by periods they share. Equal only to itself. */
  private static final class Group {
    final Set<Period> periods;
    final Set<Piece> pieces;

    Group(Set<Period> periods, Set<Piece> pieces) {
      this.periods = periods;
      this.pieces = pieces;
    }
  }
}
