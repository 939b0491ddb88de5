package io.tidecube.sql.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.StringJoiner;

/** Values as PostgreSQL prints them. */
public final class TextOutput {
  private static final int DOUBLE_DIGITS = 15;
  private static final int REAL_DIGITS = 6;

  private TextOutput() {}

  /** A boxed value as it goes over the wire: a boolean is {@code t} or {@code f}. */
  public static String of(Object value, ZoneId zone) {
    if (value instanceof Boolean truth) {
      return truth ? "t" : "f";
    } else if (value instanceof BigDecimal number) {
      return number.toPlainString();
    } else if (value instanceof Double number) {
      return ofFloating(number, false);
    } else if (value instanceof Float number) {
      return ofFloating(number, true);
    } else if (value instanceof LocalTime time) {
      return clock(time.toNanoOfDay() / 1000);
    } else if (value instanceof LocalDateTime time) {
      return timestamp(time, ' ').toString();
    } else if (value instanceof Instant instant) {
      OffsetDateTime time = OffsetDateTime.ofInstant(instant, zone);
      return timestamp(time.toLocalDateTime(), ' ').append(offset(time.getOffset())).toString();
    } else if (value instanceof List<?> list) {
      StringJoiner text = new StringJoiner(",", "{", "}");
      list.forEach(element -> text.add(element == null ? "NULL" : element(of(element, zone))));
      return text.toString();
    }
    return value.toString();
  }

  /** A time in ISO 8601, with its seconds even if they are 0. */
  public static String iso(LocalDateTime time) {
    return timestamp(time, 'T').toString();
  }

  /** The same, with the zone's offset in digits. */
  public static String iso(Instant instant, ZoneId zone) {
    OffsetDateTime time = OffsetDateTime.ofInstant(instant, zone);
    ZoneOffset offset = time.getOffset();
    return timestamp(time.toLocalDateTime(), 'T')
        .append(offset.getTotalSeconds() == 0 ? "+00:00" : offset.getId())
        .toString();
  }

  /** An offset such as {@code +02} or {@code -03:30}. */
  public static String offset(ZoneOffset offset) {
    String id = offset.getTotalSeconds() == 0 ? "+00" : offset.getId();
    return id.endsWith(":00") ? id.substring(0, 3) : id;
  }

  /** Hours, minutes and seconds, with no sign. */
  static String clock(long micros) {
    return appendClock(new StringBuilder(), micros).toString();
  }

  private static StringBuilder appendClock(StringBuilder text, long micros) {
    appendPair(text, Math.abs(micros / Interval.HOUR)).append(':');
    appendPair(text, Math.abs(micros / Interval.MINUTE % 60)).append(':');
    appendPair(text, Math.abs(micros / Interval.SECOND % 60));
    long fraction = Math.abs(micros % Interval.SECOND);
    return fraction == 0
        ? text
        : text.append(
            BigDecimal.valueOf(fraction, 6).stripTrailingZeros().toPlainString().substring(1));
  }

  private static StringBuilder appendPair(StringBuilder text, long number) {
    return (number < 10 ? text.append('0') : text).append(number);
  }

  private static StringBuilder timestamp(LocalDateTime time, char separator) {
    StringBuilder text = new StringBuilder(32).append(time.toLocalDate()).append(separator);
    return appendClock(text, time.toLocalTime().toNanoOfDay() / 1000);
  }

  /** A number with zeros before its digits, up to a width. */
  public static String padded(long number, int width) {
    String digits = Long.toString(Math.abs(number));
    return (number < 0 ? "-" : "") + "0".repeat(Math.max(0, width - digits.length())) + digits;
  }

  private static String ofFloating(double value, boolean real) {
    if (!Double.isFinite(value)) {
      return Double.toString(value);
    }
    if (value == 0) {
      return 1 / value < 0 ? "-0" : "0";
    }
    BigDecimal shortest = shortest(value, real);
    int exponent = shortest.precision() - shortest.scale() - 1;
    if (exponent >= -4 && exponent < (real ? REAL_DIGITS : DOUBLE_DIGITS)) {
      return shortest.toPlainString();
    }
    return shortest.scaleByPowerOfTen(-exponent).toPlainString()
        + (exponent < 0 ? "e" : "e+")
        + padded(exponent, 2);
  }

  /** The fewest digits that read back as the value. The JDK's own text can have more. */
  private static BigDecimal shortest(double value, boolean real) {
    BigDecimal digits =
        new BigDecimal(
            real ? NumberOutput.toString((float) value, true) : NumberOutput.toString(value, true));
    if (Math.abs(value) < (real ? Float.MIN_NORMAL : Double.MIN_NORMAL)) {
      // That always gives two digits, where one is enough for the tiniest numbers.
      BigDecimal one = digits.round(new MathContext(1, RoundingMode.HALF_EVEN));
      digits = (real ? one.floatValue() : one.doubleValue()) == value ? one : digits;
    }
    return digits.stripTrailingZeros();
  }

  private static String element(String text) {
    boolean plain =
        !text.isEmpty()
            && !text.equalsIgnoreCase("null")
            && text.chars().noneMatch(c -> "{},\"\\ \t\n\r\f\013".indexOf(c) >= 0);
    return plain ? text : '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}
