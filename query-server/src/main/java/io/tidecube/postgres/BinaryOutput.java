package io.tidecube.postgres;

import io.tidecube.column.ColumnType;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.system.CatalogType;
import io.tidecube.sql.system.ObjectName;
import io.tidecube.sql.value.Interval;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes values in PostgreSQL's binary forms. */
final class BinaryOutput {
  static final LocalDateTime EPOCH = LocalDate.of(2000, 1, 1).atStartOfDay();

  /** A numeric is a list of groups of this many decimal digits, aligned at the point. */
  static final int GROUP_DIGITS = 4;

  static final int NEGATIVE = 0x4000;

  private BinaryOutput() {}

  /** The value after its length. */
  static void write(@Nullable Object value, SqlType type, Output out) {
    if (value == null) {
      out.int32(-1);
      return;
    }
    int length = out.reserveLength();
    switch (type) {
      case BOOLEAN -> out.int8((Boolean) value ? 1 : 0);
      case SMALLINT -> out.int16(((Long) value).intValue());
      case INTEGER -> out.int32(((Long) value).intValue());
      case BIGINT -> out.int64((Long) value);
      case NUMERIC -> numeric((BigDecimal) value, out);
      case REAL -> out.int32(Float.floatToIntBits((Float) value));
      case DOUBLE -> out.int64(Double.doubleToLongBits((Double) value));
      case TEXT -> out.text((String) value);
      case DATE -> out.int32((int) EPOCH.toLocalDate().until((LocalDate) value, ChronoUnit.DAYS));
      case TIME -> out.int64(((LocalTime) value).toNanoOfDay() / 1000);
      case TIMESTAMP -> out.int64(micros(((LocalDateTime) value).toInstant(ZoneOffset.UTC)));
      case TIMESTAMPTZ -> out.int64(micros((Instant) value));
      case INTERVAL -> {
        Interval interval = (Interval) value;
        out.int64(interval.micros());
        out.int32(interval.days());
        out.int32(interval.months());
      }
      case REGCLASS, REGTYPE, REGNAMESPACE, REGPROC, REGROLE ->
          out.int32((int) ((ObjectName) value).oid());
      default -> array((List<?>) value, type.element(), out);
    }
    out.endValue(length);
  }

  private static long micros(Instant instant) {
    return ColumnType.micros(instant) - EPOCH.toEpochSecond(ZoneOffset.UTC) * Interval.SECOND;
  }

  private static void numeric(BigDecimal value, Output out) {
    int fractionGroups = (value.scale() + GROUP_DIGITS - 1) / GROUP_DIGITS;
    String digits =
        value.signum() == 0
            ? ""
            : value.setScale(fractionGroups * GROUP_DIGITS).unscaledValue().abs().toString();
    digits = "0".repeat(Math.floorMod(-digits.length(), GROUP_DIGITS)) + digits;
    int groups = digits.length() / GROUP_DIGITS;
    int kept = groups;
    while (kept > 0 && digits.startsWith("0000", (kept - 1) * GROUP_DIGITS)) {
      kept--;
    }
    out.int16(kept);
    out.int16(groups == 0 ? 0 : groups - fractionGroups - 1);
    out.int16(value.signum() < 0 ? NEGATIVE : 0);
    out.int16(value.scale());
    for (int i = 0; i < kept; i++) {
      out.int16(Integer.parseInt(digits, i * GROUP_DIGITS, (i + 1) * GROUP_DIGITS, 10));
    }
  }

  private static void array(List<?> elements, SqlType type, Output out) {
    out.int32(elements.isEmpty() ? 0 : 1);
    out.int32(elements.stream().anyMatch(Objects::isNull) ? 1 : 0);
    out.int32((int) CatalogType.of(type).oid());
    if (!elements.isEmpty()) {
      out.int32(elements.size());
      out.int32(1);
    }
    elements.forEach(element -> write(element, type, out));
  }
}
