package io.tidecube.sql.value;

import io.tidecube.sql.SqlType;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.StringJoiner;

/** A span of time. Months, days and microseconds are kept apart because their lengths vary. */
public record Interval(int months, int days, long micros) implements Comparable<Interval> {
  public static final Interval ZERO = new Interval(0, 0, 0);
  public static final long SECOND = 1_000_000;
  public static final long MINUTE = 60 * SECOND;
  public static final long HOUR = 60 * MINUTE;
  public static final long DAY = 24 * HOUR;
  static final int DAYS_PER_MONTH = 30;

  /** Throws ArithmeticException if a part does not fit, as all the arithmetic here does. */
  public static Interval of(long months, long days, long micros) {
    return new Interval(Math.toIntExact(months), Math.toIntExact(days), micros);
  }

  public Interval plus(Interval other) {
    return of(
        (long) months + other.months,
        (long) days + other.days,
        Math.addExact(micros, other.micros));
  }

  public Interval negate() {
    return of(-(long) months, -(long) days, Math.negateExact(micros));
  }

  public Interval times(double factor) {
    return spill(months * factor, days * factor, micros * factor);
  }

  public Interval dividedBy(double divisor) {
    if (divisor == 0) {
      throw ValueErrors.divisionByZero();
    }
    return spill(months / divisor, days / divisor, micros / divisor);
  }

  /** Fractions of months become days, and fractions of days become time. */
  private static Interval spill(double months, double days, double micros) {
    if (!(Math.abs(micros) < 0x1p63 && Math.abs(months) < 0x1p31 && Math.abs(days) < 0x1p31)) {
      throw ValueErrors.outOfRange(SqlType.INTERVAL);
    }
    double spareDays = sixPlaces((months - (long) months) * DAYS_PER_MONTH);
    double seconds = sixPlaces((days - (long) days + spareDays - (long) spareDays) * 86_400);
    long carriedDays = (long) (seconds / 86_400);
    seconds -= carriedDays * 86_400.0;
    return of(
        (long) months,
        (long) days + (long) spareDays + carriedDays,
        (long) Math.rint(micros + seconds * SECOND));
  }

  private static double sixPlaces(double value) {
    return Math.rint(value * 1e6) / 1e6;
  }

  /** The same length with whole days taken out of the time, and both of one sign. */
  public Interval justifyHours() {
    long allDays = days + micros / DAY;
    long time = micros % DAY;
    int borrowed = Long.signum(allDays) * Long.signum(time) < 0 ? Long.signum(allDays) : 0;
    return of(months, allDays - borrowed, time + borrowed * DAY);
  }

  /** The same length with whole months taken out of the days, and both of one sign. */
  public Interval justifyDays() {
    long allMonths = (long) months + days / DAYS_PER_MONTH;
    long rest = days % DAYS_PER_MONTH;
    long borrowed = Long.signum(allMonths) * Long.signum(rest) < 0 ? Long.signum(allMonths) : 0;
    return of(allMonths - borrowed, rest + borrowed * DAYS_PER_MONTH, micros);
  }

  /** The length at 30 days a month and 24 hours a day, by which intervals compare. */
  public Duration span() {
    return Duration.ofDays((long) months * DAYS_PER_MONTH + days).plus(micros, ChronoUnit.MICROS);
  }

  @Override
  public int compareTo(Interval other) {
    return span().compareTo(other.span());
  }

  /** As PostgreSQL prints it by default, such as {@code 1 year 2 mons -3 days +04:05:06}. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(" ");
    int[] amounts = {months / 12, months % 12, days};
    String[] units = {" year", " mon", " day"};
    boolean afterNegative = false;
    for (int i = 0; i < amounts.length; i++) {
      int amount = amounts[i];
      if (amount != 0) {
        text.add(
            (afterNegative && amount > 0 ? "+" : "")
                + amount
                + units[i]
                + (amount == 1 ? "" : "s"));
        afterNegative = amount < 0;
      }
    }
    if (micros != 0 || text.length() == 0) {
      text.add((micros < 0 ? "-" : afterNegative ? "+" : "") + TextOutput.clock(micros));
    }
    return text.toString();
  }
}
