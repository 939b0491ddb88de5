package io.tidecube.segment;

import io.tidecube.cuboid.TimeLevel;
import java.io.Serializable;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;

/** The times {@code [from, to)} that one segment of a level may hold. Periods nest. */
public record Period(Level level, long from, long to) implements Serializable {
  /** The period that holds a time. Weeks start on Monday and are split at month ends. */
  public static Period of(Level level, long time, ZoneId zone) {
    LocalDate day = TimeLevel.dateOf(time, zone);
    LocalDate month = day.withDayOfMonth(1);
    LocalDate monday = day.with(DayOfWeek.MONDAY);
    return switch (level) {
      case LIVE -> new Period(level, Long.MIN_VALUE, Long.MAX_VALUE);
      case DAY -> between(level, day, day.plusDays(1), zone);
      case WEEK ->
          between(
              level,
              Collections.max(List.of(monday, month)),
              Collections.min(List.of(monday.plusWeeks(1), month.plusMonths(1))),
              zone);
      case MONTH -> between(level, month, month.plusMonths(1), zone);
      case YEAR -> between(level, day.withDayOfYear(1), day.withDayOfYear(1).plusYears(1), zone);
    };
  }

  private static Period between(Level level, LocalDate first, LocalDate end, ZoneId zone) {
    return new Period(level, TimeLevel.startOf(first, zone), TimeLevel.startOf(end, zone));
  }

  public boolean contains(long time) {
    return from <= time && time < to;
  }
}
