package io.tidecube.sql.run;

import io.tidecube.column.ColumnType;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.Expression;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Objects;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Proves that an expression of one timestamptz column has one value throughout a range of time, so
 * that a row which stands for the whole range can answer it. Thread-safe.
 *
 * <p>Each part of the expression is bounded over the range, from the bounds of its operands. A
 * range that holds a clock change of the session's zone is split there. A false answer only means
 * that no proof was found.
 */
public final class TimeConstancy {
  private static final int MAX_CLOCK_CHANGES = 64;
  private static final Object[] NO_COLUMNS = {};

  /** Bounds on the values of one part. Either both are NULL and so is every value, or none is. */
  record Bounds(@Nullable Object low, @Nullable Object high) {
    static Bounds of(@Nullable Object value) {
      return new Bounds(value, value);
    }

    boolean isConstant() {
      return Objects.equals(low, high);
    }
  }

  /** One part of the expression. */
  private interface Part {
    /** Its bounds while the column is within the given ones, or null if they are unknown. */
    @Nullable Bounds over(Bounds time);
  }

  private record Fixed(Expression value) implements Part {
    @Override
    public Bounds over(Bounds time) {
      return Bounds.of(value.evaluate(NO_COLUMNS));
    }
  }

  private final Compiler compiler;
  private final ZoneId zone;
  private final Part root;

  /** Every column that the expression reads is taken to be the time. */
  public TimeConstancy(RexNode expression, Interpreter interpreter) {
    compiler = new Compiler(interpreter);
    zone = interpreter.session().zone();
    root = part(expression);
  }

  /** False also if the expression fails anywhere that it was tried. */
  public boolean isConstant(long fromMicros, long toMicrosInclusive) {
    Instant from = ColumnType.instant(fromMicros);
    Instant to = ColumnType.instant(toMicrosInclusive);
    try {
      Bounds first = null;
      for (int changes = 0; changes <= MAX_CLOCK_CHANGES; changes++) {
        Instant change = Monotonicity.clockChange(zone, from, to);
        Bounds bounds = root.over(new Bounds(from, change == null ? to : change.minusNanos(1000)));
        if (bounds == null || !bounds.isConstant() || (first != null && !first.equals(bounds))) {
          return false;
        }
        if (change == null) {
          return true;
        }
        first = bounds;
        from = change;
      }
      return false;
    } catch (TidecubeException failure) {
      if (failure.code() == ErrorCode.CANCELLED) {
        throw failure;
      }
      return false;
    }
  }

  private Part part(RexNode node) {
    if (node instanceof RexInputRef) {
      return time -> time;
    }
    if (!(node instanceof RexCall call) || RelOptUtil.InputFinder.bits(node).isEmpty()) {
      return new Fixed(compiler.compile(node));
    }
    Part[] operands = call.getOperands().stream().map(this::part).toArray(Part[]::new);
    return switch (call.getKind()) {
      case AND -> time -> connect(operands, time, false);
      case OR -> time -> connect(operands, time, true);
      case CASE -> time -> choose(operands, time);
      case COALESCE -> time -> coalesce(operands, time);
      default -> strict(call, operands);
    };
  }

  /** A call that needs all its operands. */
  private Part strict(RexCall call, Part[] operands) {
    Expression[] slots = new Expression[operands.length];
    Arrays.setAll(
        slots, i -> operands[i] instanceof Fixed fixed ? fixed.value : values -> values[i]);
    Monotonicity rule = new Monotonicity(call, compiler.call(call, slots), zone);
    return time -> {
      @Nullable Object[] lows = new Object[operands.length];
      @Nullable Object[] highs = new Object[operands.length];
      for (int i = 0; i < operands.length; i++) {
        Bounds bounds = operands[i].over(time);
        if (bounds == null) {
          return null;
        }
        lows[i] = bounds.low;
        highs[i] = bounds.high;
      }
      return rule.bounds(lows, highs);
    };
  }

  /**
   * An operand that is constantly the deciding value settles the result. An unknown operand before
   * it could still fail somewhere in the range, but SQL does not promise to evaluate it.
   */
  private static @Nullable Bounds connect(Part[] operands, Bounds time, boolean deciding) {
    Bounds result = Bounds.of(!deciding);
    for (Part operand : operands) {
      Bounds bounds = operand.over(time);
      if (bounds == null || !bounds.isConstant()) {
        result = null;
      } else if (Objects.equals(bounds.low, deciding)) {
        return bounds;
      } else if (bounds.low == null && result != null) {
        result = bounds;
      }
    }
    return result;
  }

  private static @Nullable Bounds choose(Part[] operands, Bounds time) {
    for (int i = 0; i + 1 < operands.length; i += 2) {
      Bounds condition = operands[i].over(time);
      if (condition == null || !condition.isConstant()) {
        return null;
      }
      if (Compiler.isTrue(condition.low)) {
        return operands[i + 1].over(time);
      }
    }
    return operands[operands.length - 1].over(time);
  }

  private static @Nullable Bounds coalesce(Part[] operands, Bounds time) {
    for (Part operand : operands) {
      Bounds bounds = operand.over(time);
      if (bounds == null || bounds.low != null) {
        return bounds;
      }
    }
    return Bounds.of(null);
  }
}
