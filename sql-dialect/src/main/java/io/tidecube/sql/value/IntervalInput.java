package io.tidecube.sql.value;

import io.tidecube.sql.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads intervals: {@code 1 day 02:00 ago}, {@code 300.000s}, {@code 1-6} and {@code P1DT2H}. */
public final class IntervalInput {
  private static final String NUMBER = "(?:\\d{1,18}+(?:\\.\\d{0,18}+)?|\\.\\d{1,18}+)";
  private static final Pattern PART =
      Pattern.compile(
          "[\\s,]*+(?<sign>[+-]?)\\s*+(?:(?<hours>\\d{1,10}):(?<minutes>[0-5]?\\d)(?::(?<seconds>"
              + NUMBER
              + "))?|(?<years>\\d{1,9})-(?<months>1[01]|0?\\d)|(?<amount>"
              + NUMBER
              + ")\\s*+(?<unit>[a-z]*+))(?![.:]|(?<=\\d)\\d)");
  private static final Pattern ISO_PART = Pattern.compile("(t?)(-?" + NUMBER + ")([ymwdhs])");

  private IntervalInput() {}

  public static Interval parse(String text) {
    return parse(text, TimeSpan.SECOND);
  }

  /** Reads an interval in which a last number with no unit counts in the given one. */
  public static Interval parse(String text, TimeSpan bareUnit) {
    String body = text.trim().toLowerCase(Locale.ROOT);
    try {
      if (body.startsWith("p")) {
        return iso(body, text);
      }
      boolean ago = body.endsWith(" ago");
      body = body.substring(body.startsWith("@") ? 1 : 0, body.length() - (ago ? 4 : 0)).trim();
      Interval interval = parts(body, bareUnit, text);
      return ago ? interval.negate() : interval;
    } catch (ArithmeticException overflow) {
      throw ValueErrors.outOfRange(SqlType.INTERVAL);
    }
  }

  private static Interval parts(String body, TimeSpan bareUnit, String text) {
    Interval total = Interval.ZERO;
    Set<TimeSpan> seen = EnumSet.noneOf(TimeSpan.class);
    Matcher part = PART.matcher(body);
    int at = 0;
    do {
      if (!part.region(at, body.length()).lookingAt()) {
        throw ValueErrors.badInput(SqlType.INTERVAL, text);
      }
      at = part.end();
      TimeSpan unit;
      Interval amount;
      if (part.group("hours") != null) {
        unit = TimeSpan.HOUR;
        amount =
            amount(part.group("hours"), unit)
                .plus(amount(part.group("minutes"), TimeSpan.MINUTE))
                .plus(amount(part.group("seconds"), TimeSpan.SECOND));
      } else if (part.group("years") != null) {
        unit = TimeSpan.MONTH;
        amount =
            amount(part.group("years"), TimeSpan.YEAR).plus(amount(part.group("months"), unit));
      } else {
        TimeSpan implied = at == body.length() ? bareUnit : TimeSpan.DAY;
        unit = part.group("unit").isEmpty() ? implied : TimeSpan.find(part.group("unit"));
        if (unit == null) {
          throw ValueErrors.badInput(SqlType.INTERVAL, text);
        }
        amount = amount(part.group("amount"), unit);
      }
      if (!seen.add(unit)) {
        throw ValueErrors.badInput(SqlType.INTERVAL, text);
      }
      total = total.plus(part.group("sign").equals("-") ? amount.negate() : amount);
    } while (at < body.length());
    return total;
  }

  private static Interval iso(String body, String text) {
    Interval total = Interval.ZERO;
    Matcher part = ISO_PART.matcher(body);
    boolean inTime = false;
    int at = 1;
    do {
      if (!part.region(at, body.length()).lookingAt()) {
        throw ValueErrors.badInput(SqlType.INTERVAL, text);
      }
      at = part.end();
      inTime |= !part.group(1).isEmpty();
      boolean month = part.group(3).equals("m") && !inTime;
      total =
          total.plus(amount(part.group(2), month ? TimeSpan.MONTH : TimeSpan.named(part.group(3))));
    } while (at < body.length());
    return total;
  }

  /** A fraction of a year is rounded to months. Other fractions spill into days and time. */
  private static Interval amount(@Nullable String number, TimeSpan unit) {
    BigDecimal count = number == null ? BigDecimal.ZERO : new BigDecimal(number);
    Interval length = unit.length();
    BigDecimal months = times(count, length.months());
    if (length.months() >= 12) {
      months = months.setScale(0, RoundingMode.HALF_EVEN);
    }
    BigDecimal days = times(count, length.days()).add(spare(months, Interval.DAYS_PER_MONTH));
    BigDecimal micros = times(count, length.micros()).add(spare(days, Interval.DAY));
    return new Interval(
        months.toBigInteger().intValueExact(),
        days.toBigInteger().intValueExact(),
        micros.setScale(0, RoundingMode.HALF_EVEN).longValueExact());
  }

  private static BigDecimal spare(BigDecimal count, long smallerUnits) {
    return times(count.remainder(BigDecimal.ONE), smallerUnits);
  }

  private static BigDecimal times(BigDecimal count, long factor) {
    return count.multiply(BigDecimal.valueOf(factor));
  }
}
