package io.tidecube.sql.run;

import io.tidecube.sql.Expression;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.function.ScalarFunction;
import io.tidecube.sql.function.SpecialForm;
import io.tidecube.sql.function.TimeField;
import io.tidecube.sql.function.TimeTemplate;
import io.tidecube.sql.run.TimeConstancy.Bounds;
import io.tidecube.sql.value.Casts;
import io.tidecube.sql.value.Interval;
import io.tidecube.sql.value.Numerics;
import io.tidecube.sql.value.TimeSpan;
import io.tidecube.sql.value.ValueOrder;
import io.tidecube.sql.value.Zones;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Bounds one call from the bounds of its operands. Where a call never turns back as any one operand
 * grows, its extremes are at the corners of those bounds.
 */
final class Monotonicity {
  /** No clock has ever been moved by more than a day. */
  private static final Duration LARGEST_CLOCK_CHANGE = Duration.ofHours(25);

  private final RexCall call;
  private final Expression function;
  private final ZoneId zone;
  private final String name;

  /** The function computes the call from the values of its operands. */
  Monotonicity(RexCall call, Expression function, ZoneId zone) {
    this.call = call;
    this.function = function;
    this.zone = zone;
    this.name = call.getOperator().getName();
  }

  /** The first clock change after one instant and not after another. */
  static @Nullable Instant clockChange(ZoneId zone, Instant from, Instant to) {
    ZoneOffsetTransition next = zone.getRules().nextTransition(from);
    return next == null || next.getInstant().isAfter(to) ? null : next.getInstant();
  }

  @Nullable Bounds bounds(Object[] lows, Object[] highs) {
    int first = -1;
    int last = -1;
    for (int i = 0; i < lows.length; i++) {
      if (!Objects.equals(lows[i], highs[i])) {
        first = first < 0 ? i : first;
        last = i;
      }
    }
    if (first < 0) {
      return Bounds.of(function.evaluate(lows));
    }
    if (call.getOperator() instanceof ScalarFunction scalar && Arrays.asList(lows).contains(null)) {
      return scalar.seesNulls() ? null : Bounds.of(null);
    }
    if (first != last) {
      return lows.length == 2 && isMonotoneInBoth(lows) ? corners(lows, highs) : null;
    }
    return switch (call.getKind()) {
      case IS_NULL, IS_NOT_NULL -> Bounds.of(function.evaluate(lows));
      case EQUALS, NOT_EQUALS, IS_DISTINCT_FROM, IS_NOT_DISTINCT_FROM ->
          isOutside(lows[1 - first], lows[first], highs[first])
              ? Bounds.of(function.evaluate(lows))
              : null;
      case LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL -> ends(lows, highs);
      case CAST -> cast(lows, highs);
      case PLUS, MINUS -> shift(lows, highs, first);
      case TIMES -> scale(lows, highs, first);
      case DIVIDE -> first == 0 && lows[0] instanceof Number ? ends(lows, highs) : null;
      default -> named(lows, highs, first);
    };
  }

  private boolean isMonotoneInBoth(Object[] lows) {
    return switch (call.getKind()) {
      case LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL -> true;
      case PLUS, MINUS -> lows[0] instanceof Number && lows[1] instanceof Number;
      default -> false;
    };
  }

  private static boolean isOutside(@Nullable Object value, Object low, Object high) {
    return ValueOrder.compare(value, low) < 0 || ValueOrder.compare(value, high) > 0;
  }

  private @Nullable Bounds cast(Object[] lows, Object[] highs) {
    SqlType from = SqlType.of(call.getOperands().get(0).getType());
    SqlType to = SqlType.of(call.getType());
    if (from.isNumber() && to.isNumber()) {
      return ends(lows, highs);
    }
    if (!from.isPointInTime() || !(to.isPointInTime() || to == SqlType.TIME)) {
      return null;
    }
    if (to == SqlType.TIMESTAMPTZ) {
      // Midnights are too far apart for a clock change to reorder them.
      return from == SqlType.DATE ? ends(lows, highs) : fromWallClock(ends(lows, highs), zone);
    }
    boolean steady =
        keepsOffset(lows[0], highs[0], zone)
            && (to != SqlType.TIME || sameUnit(TimeSpan.DAY, lows[0], highs[0]));
    return steady ? ends(lows, highs) : null;
  }

  private @Nullable Bounds shift(Object[] lows, Object[] highs, int varying) {
    Object low = lows[varying];
    Object other = lows[1 - varying];
    if (low instanceof LocalTime || other instanceof LocalTime || low instanceof Interval) {
      return null;
    }
    if (!(other instanceof Interval by) || (by.months() == 0 && by.days() == 0)) {
      return ends(lows, highs);
    }
    // The last days of a long month all land on the last day of a short one, each at its own time.
    Object high = highs[varying];
    if (!keepsOffset(low, high, zone)
        || (by.months() != 0
            && !(low instanceof LocalDate)
            && !sameUnit(TimeSpan.DAY, low, high))) {
      return null;
    }
    if (!(low instanceof Instant)) {
      return ends(lows, highs);
    }
    boolean onePart = by.micros() == 0 && (by.months() == 0 || by.days() == 0);
    return onePart ? fromWallClock(ends(lows, highs), zone) : null;
  }

  /**
   * Values that compare equal can still be written differently, as intervals can and as zeros of
   * different scales are, so those products are not bounded.
   */
  private @Nullable Bounds scale(Object[] lows, Object[] highs, int varying) {
    return lows[varying] instanceof Number
            && lows[1 - varying] instanceof Number factor
            && factor.doubleValue() != 0
        ? ends(lows, highs)
        : null;
  }

  private @Nullable Bounds named(Object[] lows, Object[] highs, int varying) {
    Object low = lows[varying];
    Object high = highs[varying];
    if (call.getOperator() instanceof SpecialForm special) {
      return special(special, lows, highs, varying);
    }
    boolean isTime =
        low instanceof Instant || low instanceof LocalDateTime || low instanceof LocalDate;
    if (low instanceof Number) {
      return switch (varying == 0 ? name : "") {
        case "floor",
            "ceil",
            "ceiling",
            "round",
            "trunc",
            "div",
            "sign",
            "-",
            "+",
            "$numeric",
            "to_timestamp" ->
            ends(lows, highs);
        case "%", "mod" -> remainder(lows, highs);
        default -> null;
      };
    }
    if (!isTime) {
      return null;
    }
    return switch (name + varying) {
      case "date_bin1", "$timestamp0", "$timestamptz0" -> ends(lows, highs);
      case "date_trunc1" ->
          truncated(lows, highs, lows.length > 2 ? Zones.named((String) lows[2]) : zone);
      case "time_bucket1" ->
          lows.length > 2 && lows[2] instanceof String in
              ? bucketed(lows, highs, Zones.named(in))
              : ends(lows, highs);
      case "timezone1" -> {
        ZoneId other = lows[0] instanceof String in ? Zones.named(in) : ZoneOffset.UTC;
        yield low instanceof Instant
            ? keepsOffset(low, high, other) ? ends(lows, highs) : null
            : fromWallClock(ends(lows, highs), other);
      }
      case "extract1", "date_part1" -> {
        TimeField field = TimeField.named((String) lows[0]);
        TimeSpan cycle = field.cycle();
        boolean steady =
            field == TimeField.EPOCH
                || (keepsOffset(low, high, zone) && (cycle == null || sameUnit(cycle, low, high)));
        yield steady ? ends(lows, highs) : null;
      }
      case "to_char0" ->
          keepsOffset(low, high, zone)
                  && TimeTemplate.of((String) lows[1])
                      .isConstant(Casts.toLocal(low, zone), Casts.toLocal(high, zone))
              ? ifEqual(ends(lows, highs))
              : null;
      default -> null;
    };
  }

  private @Nullable Bounds special(
      SpecialForm special, Object[] lows, Object[] highs, int varying) {
    return switch (special.form()) {
      case GREATEST, LEAST -> ends(lows, highs);
      case ANY, ALL ->
          varying == 0
                  && special.test().getKind().belongsTo(SqlKind.COMPARISON)
                  && lows[1] instanceof List<?> elements
                  && elements.stream().allMatch(element -> isOutside(element, lows[0], highs[0]))
              ? Bounds.of(function.evaluate(lows))
              : null;
      default -> null;
    };
  }

  /** A remainder of numbers that are not negative rises until the quotient changes. */
  private @Nullable Bounds remainder(Object[] lows, Object[] highs) {
    BigDecimal low = Numerics.of(lows[0]);
    BigDecimal divisor = Numerics.of(lows[1]);
    return low.signum() >= 0
            && Numerics.quotient(low, divisor)
                    .compareTo(Numerics.quotient(Numerics.of(highs[0]), divisor))
                == 0
        ? ends(lows, highs)
        : null;
  }

  private @Nullable Bounds truncated(Object[] lows, Object[] highs, ZoneId in) {
    if (keepsOffset(lows[1], highs[1], in)) {
      return ends(lows, highs);
    }
    return TimeSpan.named((String) lows[0]).compareTo(TimeSpan.DAY) < 0
        ? null
        : acrossClockChanges(lows, highs, in);
  }

  private @Nullable Bounds bucketed(Object[] lows, Object[] highs, ZoneId in) {
    if (!keepsOffset(lows[1], highs[1], in)) {
      return acrossClockChanges(lows, highs, in);
    }
    Bounds ends = ends(lows, highs);
    // Two buckets can start at one instant only if a clock change skipped the start of one.
    boolean wide = ((Interval) lows[0]).span().compareTo(Duration.ofDays(1)) >= 0;
    return wide ? ifEqual(ends) : fromWallClock(ends, in);
  }

  /**
   * A bucket of the second operand is constant if it is at both sides of every clock change too.
   */
  private @Nullable Bounds acrossClockChanges(Object[] lows, Object[] highs, ZoneId in) {
    if (lows[0] instanceof Interval width && width.span().compareTo(Duration.ofDays(1)) < 0) {
      return null;
    }
    Bounds ends = ifEqual(ends(lows, highs));
    Object[] before = lows.clone();
    Object[] after = lows.clone();
    Instant change = clockChange(in, (Instant) lows[1], (Instant) highs[1]);
    for (; ends != null && change != null; change = clockChange(in, change, (Instant) highs[1])) {
      before[1] = change.minusNanos(1000);
      after[1] = change;
      if (!ends.equals(ends(before, after))) {
        return null;
      }
    }
    return ends;
  }

  private static @Nullable Bounds ifEqual(@Nullable Bounds bounds) {
    return bounds != null && bounds.isConstant() ? bounds : null;
  }

  /** Instants made from wall-clock times keep their order unless a clock change is near. */
  private static @Nullable Bounds fromWallClock(@Nullable Bounds instants, ZoneId zone) {
    return instants != null
            && instants.low() instanceof Instant low
            && instants.high() instanceof Instant high
            && keepsOffset(low.minus(LARGEST_CLOCK_CHANGE), high.plus(LARGEST_CLOCK_CHANGE), zone)
        ? instants
        : null;
  }

  private static boolean keepsOffset(Object low, Object high, ZoneId zone) {
    return !(low instanceof Instant from) || clockChange(zone, from, (Instant) high) == null;
  }

  private boolean sameUnit(TimeSpan unit, Object low, Object high) {
    return unit.truncate(Casts.toLocal(low, zone)).equals(unit.truncate(Casts.toLocal(high, zone)));
  }

  private @Nullable Bounds ends(Object[] lows, Object[] highs) {
    return hull(function.evaluate(lows), function.evaluate(highs));
  }

  private @Nullable Bounds corners(Object[] lows, Object[] highs) {
    return call.isA(SqlKind.PLUS)
        ? ends(lows, highs)
        : ends(new Object[] {lows[0], highs[1]}, new Object[] {highs[0], lows[1]});
  }

  /** Infinities are left unbounded, since arithmetic on them can give NaN between the ends. */
  private static @Nullable Bounds hull(@Nullable Object one, @Nullable Object other) {
    if ((one == null) != (other == null) || !isFinite(one) || !isFinite(other)) {
      return null;
    }
    return ValueOrder.compare(one, other) <= 0 ? new Bounds(one, other) : new Bounds(other, one);
  }

  private static boolean isFinite(@Nullable Object value) {
    return !(value instanceof Double || value instanceof Float)
        || Double.isFinite(((Number) value).doubleValue());
  }
}
