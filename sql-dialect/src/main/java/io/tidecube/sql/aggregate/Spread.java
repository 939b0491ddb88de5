package io.tidecube.sql.aggregate;

import io.tidecube.sql.SqlType;
import io.tidecube.sql.value.Numerics;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Variance and standard deviation: exact for numeric, and by Welford's update for doubles. */
final class Spread implements Aggregator {
  private final boolean sample;
  private final boolean root;
  private final boolean exact;
  private long count;
  private BigDecimal sum = BigDecimal.ZERO;
  private BigDecimal sumOfSquares = BigDecimal.ZERO;
  private double mean;
  private double squaredDeviations;

  Spread(AggregateFunction function, SqlType valueType) {
    sample = function == AggregateFunction.VAR_SAMP || function == AggregateFunction.STDDEV_SAMP;
    root = function == AggregateFunction.STDDEV_POP || function == AggregateFunction.STDDEV_SAMP;
    exact = valueType != SqlType.DOUBLE;
  }

  @Override
  public void add(@Nullable Object[] arguments, long times) {
    Object value = arguments[0];
    if (value == null) {
      return;
    }
    count += times;
    if (value instanceof Double number) {
      double deviation = number - mean;
      mean += deviation * ((double) times / count);
      squaredDeviations += deviation * (number - mean) * times;
    } else {
      BigDecimal weighted = Numerics.of(value).multiply(BigDecimal.valueOf(times));
      sum = sum.add(weighted);
      sumOfSquares = sumOfSquares.add(weighted.multiply(Numerics.of(value)));
    }
  }

  @Override
  public @Nullable Object result() {
    long freedom = sample ? count - 1 : count;
    if (freedom <= 0) {
      return null;
    }
    if (!exact) {
      return root ? Math.sqrt(squaredDeviations / freedom) : squaredDeviations / freedom;
    }
    BigDecimal rows = BigDecimal.valueOf(count);
    BigDecimal numerator = rows.multiply(sumOfSquares).subtract(sum.multiply(sum));
    if (numerator.signum() == 0) {
      return BigDecimal.ZERO;
    }
    BigDecimal variance = Numerics.divide(numerator, rows.multiply(BigDecimal.valueOf(freedom)));
    return root ? Numerics.sqrt(variance, variance.scale()) : variance;
  }
}
