package io.tidecube.query.routing;

import io.tidecube.cube.Cube;
import io.tidecube.cuboid.TimeLevel;
import io.tidecube.segment.Segment;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.LongPredicate;

/**
 * Cuts a segment's times into whole months, whole days and parts of days, as coarsely as it can.
 */
final class TimeCutter {
  private final Segment segment;
  private final TimeLevel grain;
  private final ZoneId zone;
  private final TimeUse use;
  private final List<TimePiece> pieces = new ArrayList<>();

  private TimeCutter(Segment segment, Cube.Time time, TimeUse use) {
    this.segment = segment;
    this.grain = time.grain();
    this.zone = time.zone();
    this.use = use;
  }

  /** The pieces in order of time. What the query's filter excludes may be left out. */
  static List<TimePiece> cut(Segment segment, Cube.Time time, TimeUse use) {
    TimeCutter cutter = new TimeCutter(segment, time, use);
    if (!use.excludes(segment.minTime(), segment.maxTime())) {
      cutter.cutMonths();
    }
    return cutter.pieces;
  }

  private void cutMonths() {
    NavigableMap<Long, Long> days = segment.eventsByDay();
    if (use.isUniform(segment.minTime(), segment.maxTime())) {
      pieces.add(
          new TimePiece(
              segment.minTime(),
              segment.maxTime() + 1,
              TimeLevel.MONTH,
              (double) segment.events()));
      return;
    }
    for (Long day = days.firstKey(); day != null; ) {
      long end = TimeLevel.MONTH.next(day, zone);
      Map<Long, Long> month = days.subMap(day, end);
      double events = month.values().stream().mapToDouble(Long::doubleValue).sum();
      // A month's row stands at the month's start, so the query must treat that time alike too.
      if (!takeWhole(TimeLevel.MONTH.floor(day, zone), end, TimeLevel.MONTH, events)) {
        month.forEach(this::cutDay);
      }
      day = days.ceilingKey(end);
    }
  }

  private void cutDay(long start, long events) {
    long end = TimeLevel.DAY.next(start, zone);
    if (takeWhole(start, end, TimeLevel.DAY, (double) events)) {
      return;
    }
    long first = first(start);
    long last = last(end);
    long from = first + excludedSpan(last - first, span -> use.excludes(first, first + span));
    long to = last - excludedSpan(last - from, span -> use.excludes(last - span, last));
    TimeLevel level =
        grain.compareTo(TimeLevel.HOUR) < 0 && hoursAreUniform(from, to) ? TimeLevel.HOUR : grain;
    pieces.add(
        new TimePiece(
            from == first ? start : from,
            to == last ? end : to + 1,
            level,
            (double) events * (to - from + grain.micros()) / (last - first + grain.micros())));
  }

  /** Takes or skips a bucket if the query treats all of it alike. */
  private boolean takeWhole(long start, long end, TimeLevel level, double events) {
    long first = first(start);
    long last = last(end);
    if (use.excludes(first, last)) {
      return true;
    }
    boolean uniform = first == last || use.isUniform(first, last);
    if (uniform) {
      pieces.add(new TimePiece(start, end, level, events));
    }
    return uniform;
  }

  private boolean hoursAreUniform(long from, long to) {
    for (long hour = TimeLevel.HOUR.floor(from, zone); hour <= to; ) {
      long end = TimeLevel.HOUR.next(hour, zone);
      if (!use.isUniform(first(hour), last(end))) {
        return false;
      }
      hour = end;
    }
    return true;
  }

  /** The longest run of whole grains, at most {@code limit}, that can be left out at one end. */
  private long excludedSpan(long limit, LongPredicate excludesThrough) {
    long low = 0;
    long high = limit / grain.micros();
    if (high == 0 || !excludesThrough.test(0)) {
      return 0;
    }
    while (low < high) {
      long middle = (low + high + 1) / 2;
      if (excludesThrough.test((middle - 1) * grain.micros())) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    // Around a clock change grains can be uneven, so one more of them is read.
    return zone.getRules().isFixedOffset() ? low * grain.micros() : (low - 1) * grain.micros();
  }

  /** The earliest time that the segment can hold in a bucket. */
  private long first(long start) {
    return Math.max(start, segment.minTime());
  }

  private long last(long end) {
    return Math.min(grain.floor(end - 1, zone), segment.maxTime());
  }
}
