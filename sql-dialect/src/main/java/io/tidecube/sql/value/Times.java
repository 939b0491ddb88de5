package io.tidecube.sql.value;

import io.tidecube.column.ColumnType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Arithmetic on dates and timestamps, whose years run from 1 to 9999. */
public final class Times {
  private static final int LAST_YEAR = 9999;

  /** A day's slack lets the first and last local times be written in any zone. */
  private static final Instant FIRST = Instant.parse("0000-12-31T00:00:00Z");

  private static final Instant LAST = Instant.parse("+10000-01-02T00:00:00Z");

  private Times() {}

  public static LocalDate checked(LocalDate date) {
    if (date.getYear() < 1 || date.getYear() > LAST_YEAR) {
      throw ValueErrors.outOfRange("date or timestamp");
    }
    return date;
  }

  public static LocalDateTime checked(LocalDateTime time) {
    checked(time.toLocalDate());
    return time;
  }

  public static Instant checked(Instant time) {
    if (time.isBefore(FIRST) || time.isAfter(LAST)) {
      throw ValueErrors.outOfRange("timestamp");
    }
    return time;
  }

  /** Microseconds since 1970 on the same clock. */
  public static long micros(LocalDateTime time) {
    return ColumnType.micros(time.toInstant(ZoneOffset.UTC));
  }

  public static LocalDateTime local(long micros) {
    return Zones.local(ColumnType.instant(micros), ZoneOffset.UTC);
  }

  public static LocalDateTime plus(LocalDateTime time, Interval interval) {
    return checked(
        time.plusMonths(interval.months())
            .plusDays(interval.days())
            .plus(interval.micros(), ChronoUnit.MICROS));
  }

  /** Months and days move the zone's wall clock. The rest is elapsed time. */
  public static Instant plus(Instant time, Interval interval, ZoneId zone) {
    Instant moved = time;
    if (interval.months() != 0) {
      moved = Zones.instant(Zones.local(moved, zone).plusMonths(interval.months()), zone);
    }
    if (interval.days() != 0) {
      moved = Zones.instant(Zones.local(moved, zone).plusDays(interval.days()), zone);
    }
    return checked(moved.plus(interval.micros(), ChronoUnit.MICROS));
  }

  public static Interval between(long fromMicros, long toMicros) {
    return new Interval(0, 0, toMicros - fromMicros).justifyHours();
  }

  /** The difference in years, months and days, borrowing days from the earlier time's month. */
  public static Interval age(LocalDateTime later, LocalDateTime earlier, boolean negative) {
    if (negative) {
      return age(earlier, later, false).negate();
    }
    long micros = (later.toLocalTime().toNanoOfDay() - earlier.toLocalTime().toNanoOfDay()) / 1000;
    int days = later.getDayOfMonth() - earlier.getDayOfMonth();
    int months =
        (later.getYear() - earlier.getYear()) * 12
            + later.getMonthValue()
            - earlier.getMonthValue();
    if (micros < 0) {
      micros += Interval.DAY;
      days--;
    }
    if (days < 0) {
      days += earlier.toLocalDate().lengthOfMonth();
      months--;
    }
    return new Interval(months, days, micros);
  }

  /** The start of the bin that holds a time, where bins of a fixed width start at the origin. */
  public static long bin(Interval width, long micros, long originMicros) {
    if (width.months() != 0) {
      throw ValueErrors.invalid(
          "timestamps cannot be binned into intervals containing months or years");
    }
    long stride = Math.addExact(Math.multiplyExact(width.days(), Interval.DAY), width.micros());
    if (stride <= 0) {
      throw ValueErrors.invalid("stride must be greater than zero");
    }
    return micros - Math.floorMod(micros - originMicros, stride);
  }

  /**
   * TimescaleDB's bucket. By default, buckets of whole months count from January 2000 and all
   * others from Monday 3 January 2000.
   */
  public static LocalDateTime bucket(
      Interval width, LocalDateTime time, @Nullable LocalDateTime origin) {
    LocalDateTime start = origin == null ? LocalDateTime.of(2000, 1, 3, 0, 0) : origin;
    if (width.months() <= 0 || width.days() != 0 || width.micros() != 0) {
      return checked(local(bin(width, micros(time), micros(start))));
    }
    LocalDateTime month = TimeSpan.MONTH.truncate(time);
    long months = ChronoUnit.MONTHS.between(TimeSpan.MONTH.truncate(start), month);
    return checked(month.minusMonths(Math.floorMod(months, width.months())));
  }
}
