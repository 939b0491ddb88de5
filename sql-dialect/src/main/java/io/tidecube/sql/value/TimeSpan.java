package io.tidecube.sql.value;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The units in which intervals are written and times are truncated, shortest first. */
public enum TimeSpan {
  MICROSECOND(0, 0, 1, "us usec usecs"),
  MILLISECOND(0, 0, 1000, "ms msec msecs"),
  SECOND(0, 0, Interval.SECOND, "s sec secs"),
  MINUTE(0, 0, Interval.MINUTE, "m min mins"),
  HOUR(0, 0, Interval.HOUR, "h hr hrs"),
  DAY(0, 1, 0, "d"),
  WEEK(0, 7, 0, "w"),
  MONTH(1, 0, 0, "mon mons"),
  QUARTER(3, 0, 0, "qtr"),
  YEAR(12, 0, 0, "y yr yrs"),
  DECADE(120, 0, 0, "dec decs"),
  CENTURY(1200, 0, 0, "c cent centuries"),
  MILLENNIUM(12_000, 0, 0, "mil mils millennia");

  private static final Map<String, TimeSpan> BY_NAME = new HashMap<>();

  static {
    for (TimeSpan span : values()) {
      String name = span.name().toLowerCase(Locale.ROOT);
      Stream.concat(Stream.of(name, name + "s"), Stream.of(span.abbreviations.split(" ")))
          .forEach(spelling -> BY_NAME.put(spelling, span));
    }
  }

  private final int months;
  private final int days;
  private final long micros;
  private final String abbreviations;

  TimeSpan(int months, int days, long micros, String abbreviations) {
    this.months = months;
    this.days = days;
    this.micros = micros;
    this.abbreviations = abbreviations;
  }

  static @Nullable TimeSpan find(String name) {
    return BY_NAME.get(name.toLowerCase(Locale.ROOT));
  }

  public static TimeSpan named(String name) {
    TimeSpan span = find(name);
    if (span == null) {
      throw ValueErrors.invalid("unit " + ValueErrors.quote(name) + " not recognized");
    }
    return span;
  }

  Interval length() {
    return new Interval(months, days, micros);
  }

  /** The start of the unit that holds the time. Weeks start on Monday. */
  public LocalDateTime truncate(LocalDateTime time) {
    LocalDate date = time.toLocalDate();
    if (micros > 0) {
      return time.minusNanos(time.toLocalTime().toNanoOfDay() % (micros * 1000));
    }
    if (days > 0) {
      return date.minusDays((date.getDayOfWeek().getValue() - 1) % days).atStartOfDay();
    }
    int month = date.getYear() * 12 + date.getMonthValue() - 1;
    int origin = compareTo(CENTURY) >= 0 ? 12 : 0;
    return date.withDayOfMonth(1).minusMonths(Math.floorMod(month - origin, months)).atStartOfDay();
  }

  /** Units under a day keep the instant's offset, so a repeated hour stays two hours. */
  public Instant truncate(Instant time, ZoneId zone) {
    ZoneOffset offset = zone.getRules().getOffset(time);
    LocalDateTime start = truncate(Zones.local(time, offset));
    return micros > 0 ? start.toInstant(offset) : Zones.instant(start, zone);
  }

  public Interval truncate(Interval interval) {
    if (this == WEEK) {
      throw ValueErrors.invalid("unit \"week\" not supported for type interval");
    }
    return new Interval(
        months > 0 ? interval.months() / months * months : interval.months(),
        months > 0 ? 0 : interval.days(),
        micros > 0 ? interval.micros() / micros * micros : 0);
  }
}
