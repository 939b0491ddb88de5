package io.tidecube.sql.function;

import io.tidecube.column.ColumnType;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.value.Casts;
import io.tidecube.sql.value.Interval;
import io.tidecube.sql.value.Numerics;
import io.tidecube.sql.value.TimeSpan;
import io.tidecube.sql.value.Times;
import io.tidecube.sql.value.ValueErrors;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.IsoFields;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields that EXTRACT reads. */
public enum TimeField {
  MICROSECOND(TimeSpan.MINUTE),
  MILLISECOND(TimeSpan.MINUTE),
  SECOND(TimeSpan.MINUTE),
  MINUTE(TimeSpan.HOUR),
  HOUR(TimeSpan.DAY),
  DAY(TimeSpan.MONTH),
  DOW(TimeSpan.DAY),
  ISODOW(TimeSpan.WEEK),
  DOY(TimeSpan.YEAR),
  WEEK(TimeSpan.WEEK),
  MONTH(TimeSpan.YEAR),
  QUARTER(TimeSpan.YEAR),
  YEAR(null),
  ISOYEAR(null),
  DECADE(null),
  CENTURY(null),
  MILLENNIUM(null),
  JULIAN(null),
  EPOCH(null),
  TIMEZONE(null),
  TIMEZONE_HOUR(null),
  TIMEZONE_MINUTE(null);

  private static final long JULIAN_DAY_OF_1970 = 2_440_588;
  private static final Map<String, TimeField> BY_NAME =
      Stream.of(values()).collect(Collectors.toMap(TimeField::name, field -> field));

  private final @Nullable TimeSpan cycle;

  TimeField(@Nullable TimeSpan cycle) {
    this.cycle = cycle;
  }

  public static TimeField named(String name) {
    TimeField field = BY_NAME.get(name.toUpperCase(Locale.ROOT));
    return field != null ? field : valueOf(TimeSpan.named(name).name());
  }

  /** The unit within which the field never falls while the offset holds; null if it never does. */
  public @Nullable TimeSpan cycle() {
    return cycle;
  }

  BigDecimal of(Object value, ZoneId zone) {
    if (value instanceof Interval interval) {
      return ofInterval(interval);
    }
    if (value instanceof LocalTime time) {
      long micros = time.toNanoOfDay() / 1000;
      return this == EPOCH ? BigDecimal.valueOf(micros, 6) : ofClock(micros, SqlType.TIME);
    }
    if (value instanceof Instant instant) {
      if (this == EPOCH) {
        return BigDecimal.valueOf(ColumnType.micros(instant), 6);
      }
      if (compareTo(TIMEZONE) >= 0) {
        int offset = zone.getRules().getOffset(instant).getTotalSeconds();
        return BigDecimal.valueOf(
            this == TIMEZONE ? offset : this == TIMEZONE_HOUR ? offset / 3600 : offset / 60 % 60);
      }
    }
    if (value instanceof LocalDate date) {
      return BigDecimal.valueOf(ofDate(date));
    }
    LocalDateTime time = Casts.toLocal(value, zone);
    long micros = time.toLocalTime().toNanoOfDay() / 1000;
    if (this == EPOCH) {
      return BigDecimal.valueOf(Times.micros(time), 6);
    }
    if (compareTo(HOUR) <= 0 || compareTo(TIMEZONE) >= 0) {
      return ofClock(micros, SqlType.TIMESTAMP);
    }
    BigDecimal whole = BigDecimal.valueOf(ofDate(time.toLocalDate()));
    return this == JULIAN
        ? whole.add(Numerics.divide(BigDecimal.valueOf(micros), BigDecimal.valueOf(Interval.DAY)))
        : whole;
  }

  private long ofDate(LocalDate date) {
    return switch (this) {
      case DAY -> date.getDayOfMonth();
      case DOW -> date.getDayOfWeek().getValue() % 7;
      case ISODOW -> date.getDayOfWeek().getValue();
      case DOY -> date.getDayOfYear();
      case WEEK -> date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case MONTH -> date.getMonthValue();
      case QUARTER -> (date.getMonthValue() + 2) / 3;
      case YEAR -> date.getYear();
      case ISOYEAR -> date.get(IsoFields.WEEK_BASED_YEAR);
      case DECADE -> date.getYear() / 10;
      case CENTURY -> (date.getYear() + 99) / 100;
      case MILLENNIUM -> (date.getYear() + 999) / 1000;
      case JULIAN -> date.toEpochDay() + JULIAN_DAY_OF_1970;
      case EPOCH -> date.toEpochDay() * 86_400;
      default -> throw unsupported(SqlType.DATE);
    };
  }

  private BigDecimal ofClock(long micros, SqlType type) {
    return switch (this) {
      case MICROSECOND -> BigDecimal.valueOf(micros % Interval.MINUTE);
      case MILLISECOND -> BigDecimal.valueOf(micros % Interval.MINUTE, 3);
      case SECOND -> BigDecimal.valueOf(micros % Interval.MINUTE, 6);
      case MINUTE -> BigDecimal.valueOf(micros / Interval.MINUTE % 60);
      case HOUR -> BigDecimal.valueOf(micros / Interval.HOUR);
      default -> throw unsupported(type);
    };
  }

  private BigDecimal ofInterval(Interval interval) {
    long years = interval.months() / 12;
    long months = interval.months() % 12;
    return switch (this) {
      case DAY -> BigDecimal.valueOf(interval.days());
      case MONTH -> BigDecimal.valueOf(months);
      case QUARTER -> BigDecimal.valueOf(months / 3 + 1);
      case YEAR -> BigDecimal.valueOf(years);
      case DECADE -> BigDecimal.valueOf(years / 10);
      case CENTURY -> BigDecimal.valueOf(years / 100);
      case MILLENNIUM -> BigDecimal.valueOf(years / 1000);
      case EPOCH ->
          BigDecimal.valueOf(years * 31_557_600 + (months * 30 + interval.days()) * 86_400)
              .add(BigDecimal.valueOf(interval.micros(), 6));
      default -> ofClock(interval.micros(), SqlType.INTERVAL);
    };
  }

  private TidecubeException unsupported(SqlType type) {
    return ValueErrors.invalid(
        "unit \"" + name().toLowerCase(Locale.ROOT) + "\" not supported for type " + type);
  }
}
