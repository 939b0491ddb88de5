package io.tidecube.sql.value;

import io.tidecube.sql.Session;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.system.ObjectName;
import io.tidecube.sql.system.ObjectNames;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Conversions between types. */
public final class Casts {
  private static final MathContext DOUBLE_DIGITS = new MathContext(15, RoundingMode.HALF_EVEN);

  private static final MathContext REAL_DIGITS = new MathContext(6, RoundingMode.HALF_EVEN);

  private Casts() {}

  /** Whether CAST accepts the two types. */
  public static boolean exists(SqlType from, SqlType to) {
    if (from.isArray() && to.isArray()) {
      return exists(from.element(), to.element());
    }
    return from.widensTo(to)
        || to.widensTo(from)
        || (from.namesObject() && to.isInteger())
        || (from.isInteger() && to.namesObject())
        || from == SqlType.TEXT
        || to == SqlType.TEXT
        || (from == SqlType.BOOLEAN && to == SqlType.INTEGER)
        || (from == SqlType.INTEGER && to == SqlType.BOOLEAN)
        || (from == SqlType.TIME && to == SqlType.INTERVAL)
        || (to == SqlType.TIME && from == SqlType.INTERVAL)
        || (to == SqlType.TIME && from.isPointInTime() && from != SqlType.DATE);
  }

  /** Converts a boxed value of a type from which the cast {@link #exists}. */
  public static @Nullable Object cast(@Nullable Object value, SqlType to, Session session) {
    if (value == null) {
      return null;
    }
    if (to.isArray()) {
      List<?> elements =
          value instanceof String text ? TextInput.parseArray(text, to) : (List<?>) value;
      return elements.stream().map(element -> cast(element, to.element(), session)).toList();
    }
    if (to.namesObject()) {
      return value instanceof ObjectName
          ? value
          : ObjectNames.resolve(to, value, session.environment());
    }
    if (value instanceof String text) {
      return parse(text, to, session);
    }
    ZoneId zone = session.zone();
    return switch (to) {
      case BOOLEAN -> value instanceof Long number ? number != 0 : value;
      case SMALLINT, INTEGER, BIGINT -> inRange(toLong(value, to), to);
      case NUMERIC -> toNumeric(value);
      case REAL -> toReal(toDouble(value));
      case DOUBLE -> toDouble(value);
      case DATE -> toLocal(value, zone).toLocalDate();
      case TIMESTAMP -> toLocal(value, zone);
      case TIMESTAMPTZ ->
          value instanceof Instant ? value : Zones.instant(toLocal(value, zone), zone);
      case TIME -> toTime(value, zone);
      case INTERVAL ->
          value instanceof LocalTime time ? new Interval(0, 0, time.toNanoOfDay() / 1000) : value;
      default -> value instanceof Boolean ? value.toString() : TextOutput.of(value, zone);
    };
  }

  /** Refuses a number that the integer type cannot hold. */
  public static long inRange(long value, SqlType type) {
    if ((type == SqlType.INTEGER && value != (int) value)
        || (type == SqlType.SMALLINT && value != (short) value)) {
      throw ValueErrors.outOfRange(type);
    }
    return value;
  }

  private static @Nullable Object parse(String text, SqlType to, Session session) {
    if (to.isPointInTime()) {
      ZoneId epochZone = to == SqlType.TIMESTAMPTZ ? ZoneOffset.UTC : session.zone();
      Instant special = TimeInput.special(text, session, epochZone);
      if (special != null) {
        return cast(special, to, session);
      }
    }
    return switch (to) {
      case BOOLEAN -> TextInput.parseBoolean(text);
      case SMALLINT, INTEGER, BIGINT -> TextInput.parseInteger(text, to);
      case NUMERIC -> TextInput.parseNumeric(text);
      case REAL -> toReal(TextInput.parseDouble(text));
      case DOUBLE -> TextInput.parseDouble(text);
      case DATE -> TimeInput.parseDate(text);
      case TIMESTAMP -> TimeInput.parseTimestamp(text);
      case TIMESTAMPTZ -> TimeInput.parseInstant(text, session.zone());
      case TIME -> TimeInput.parseTime(text);
      case INTERVAL -> IntervalInput.parse(text);
      default -> text;
    };
  }

  private static long toLong(Object value, SqlType to) {
    if (value instanceof ObjectName object) {
      return object.oid();
    }
    if (value instanceof Double || value instanceof Float) {
      double number = ((Number) value).doubleValue();
      if (!(number >= -0x1p63 && number < 0x1p63)) {
        throw ValueErrors.outOfRange(to);
      }
      return (long) Math.rint(number);
    }
    if (value instanceof BigDecimal number) {
      BigInteger whole = number.setScale(0, RoundingMode.HALF_UP).unscaledValue();
      if (whole.bitLength() >= Long.SIZE) {
        throw ValueErrors.outOfRange(to);
      }
      return whole.longValue();
    }
    return value instanceof Boolean truth ? (truth ? 1 : 0) : (Long) value;
  }

  /** A double keeps 15 significant digits, and a real 6. */
  public static BigDecimal toNumeric(Object value) {
    if (value instanceof Float number) {
      return Numerics.checked(
          toNumeric(number.doubleValue()).round(REAL_DIGITS).stripTrailingZeros());
    }
    if (!(value instanceof Double number)) {
      return Numerics.of(value);
    }
    if (!Double.isFinite(number)) {
      throw ValueErrors.invalid("cannot convert " + number + " to numeric");
    }
    return Numerics.checked(new BigDecimal(number, DOUBLE_DIGITS).stripTrailingZeros());
  }

  /** The nearest real. Refuses a number that is too large or too small for one. */
  public static float toReal(double value) {
    float result = (float) value;
    if ((Float.isInfinite(result) && Double.isFinite(value)) || (result == 0 && value != 0)) {
      throw ValueErrors.outOfRange(SqlType.REAL);
    }
    return result;
  }

  private static double toDouble(Object value) {
    double result = ((Number) value).doubleValue();
    if (value instanceof BigDecimal number
        && (Double.isInfinite(result) || (result == 0 && number.signum() != 0))) {
      throw ValueErrors.outOfRange(SqlType.DOUBLE);
    }
    return result;
  }

  /** A date, timestamp or timestamptz on the zone's wall clock. */
  public static LocalDateTime toLocal(Object value, ZoneId zone) {
    if (value instanceof Instant instant) {
      return Zones.local(instant, zone);
    }
    return value instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) value;
  }

  private static LocalTime toTime(Object value, ZoneId zone) {
    if (value instanceof Interval interval) {
      return LocalTime.MIDNIGHT.plus(interval.micros(), ChronoUnit.MICROS);
    }
    return value instanceof LocalTime time ? time : toLocal(value, zone).toLocalTime();
  }
}
