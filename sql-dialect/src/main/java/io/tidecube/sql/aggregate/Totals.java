package io.tidecube.sql.aggregate;

import io.tidecube.sql.SqlType;
import io.tidecube.sql.value.Interval;
import io.tidecube.sql.value.Numerics;
import io.tidecube.sql.value.ValueErrors;
import io.tidecube.sql.value.ValueOrder;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The aggregators that keep one running value. */
final class Totals {
  private Totals() {}

  static final class Count implements Aggregator {
    private long count;

    @Override
    public void add(@Nullable Object[] arguments, long times) {
      if (arguments.length == 0 || arguments[0] != null) {
        count += times;
      }
    }

    @Override
    public Object result() {
      return count;
    }
  }

  static final class Sum implements Aggregator {
    private final AggregateFunction function;
    private final SqlType valueType;
    private final SqlType resultType;
    private long count;
    private double real;
    private BigDecimal exact = BigDecimal.ZERO;
    private Interval span = Interval.ZERO;

    Sum(AggregateFunction function, SqlType valueType, SqlType resultType) {
      this.function = function;
      this.valueType = valueType;
      this.resultType = resultType;
    }

    @Override
    public void add(@Nullable Object[] arguments, long times) {
      Object value = arguments[0];
      if (value == null) {
        return;
      }
      count += times;
      if (value instanceof Double number) {
        boolean finite = Double.isFinite(real) && Double.isFinite(number);
        real += number * times;
        if (finite && !Double.isFinite(real)) {
          throw ValueErrors.outOfRange(SqlType.DOUBLE);
        }
      } else if (value instanceof Interval interval) {
        addInterval(interval, times);
      } else {
        exact = exact.add(Numerics.of(value).multiply(BigDecimal.valueOf(times)));
      }
    }

    private void addInterval(Interval interval, long times) {
      try {
        span =
            span.plus(
                Interval.of(
                    Math.multiplyExact(times, interval.months()),
                    Math.multiplyExact(times, interval.days()),
                    Math.multiplyExact(times, interval.micros())));
      } catch (ArithmeticException overflow) {
        throw ValueErrors.outOfRange(SqlType.INTERVAL);
      }
    }

    @Override
    public @Nullable Object result() {
      boolean average = function == AggregateFunction.AVG;
      if (valueType == SqlType.INTERVAL) {
        return count == 0 ? null : average ? span.dividedBy((double) count) : span;
      }
      Number total = valueType == SqlType.DOUBLE ? Double.valueOf(real) : exact;
      return average
          ? Aggregation.average(total, count)
          : Aggregation.sum(total, count, resultType);
    }
  }

  /** The greatest value for a sign of 1, and the least for -1. */
  static final class Extreme implements Aggregator {
    private final int sign;
    private @Nullable Object best;

    Extreme(int sign) {
      this.sign = sign;
    }

    @Override
    public void add(@Nullable Object[] arguments, long times) {
      Object value = arguments[0];
      if (value != null && (best == null || ValueOrder.compare(value, best) * sign >= 0)) {
        best = value;
      }
    }

    @Override
    public @Nullable Object result() {
      return best;
    }
  }
}
