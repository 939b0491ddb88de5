package io.tidecube.sql.aggregate;

import io.tidecube.sql.value.Interval;
import io.tidecube.sql.value.ValueErrors;
import io.tidecube.sql.value.ValueOrder;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Percentiles and the mode, from the count of each value. */
final class Distribution implements Aggregator {
  private final AggregateFunction function;
  private final TreeMap<Object, Long> counts;
  private long total;
  private @Nullable Object fractions;

  Distribution(AggregateFunction function, boolean descending) {
    this.function = function;
    Comparator<Object> ascending = ValueOrder::compare;
    counts = new TreeMap<>(descending ? ascending.reversed() : ascending);
  }

  @Override
  public void add(@Nullable Object[] arguments, long times) {
    if (arguments.length > 1) {
      if (total > 0 && !Objects.equals(fractions, arguments[1])) {
        throw ValueErrors.invalid("the fraction of a percentile must be the same in every row");
      }
      fractions = arguments[1];
    }
    Object value = arguments[0];
    if (value != null) {
      counts.merge(value, times, Long::sum);
      total += times;
    }
  }

  @Override
  public @Nullable Object result() {
    if (total == 0) {
      return null;
    }
    if (function == AggregateFunction.MODE) {
      return Collections.max(counts.entrySet(), Map.Entry.comparingByValue()).getKey();
    }
    return fractions instanceof List<?> list
        ? list.stream().map(this::percentile).toList()
        : percentile(fractions);
  }

  private @Nullable Object percentile(@Nullable Object boxedFraction) {
    if (boxedFraction == null) {
      return null;
    }
    double fraction = Aggregation.checkFraction((Double) boxedFraction);
    if (function != AggregateFunction.PERCENTILE_CONT) {
      Object value = at((long) Math.ceil(fraction * total) - 1);
      return function == AggregateFunction.PERCENTILE_DISC
          ? value
          : (Object) ((Number) value).doubleValue();
    }
    double rank = fraction * (total - 1);
    double share = rank - Math.floor(rank);
    Object lower = at((long) rank);
    Object upper = at((long) Math.ceil(rank));
    if (lower instanceof Interval from) {
      return from.plus(((Interval) upper).plus(from.negate()).times(share));
    }
    double from = ((Number) lower).doubleValue();
    return share == 0 ? from : from + share * (((Number) upper).doubleValue() - from);
  }

  private Object at(long rank) {
    long passed = 0;
    for (Map.Entry<Object, Long> entry : counts.entrySet()) {
      passed += entry.getValue();
      if (passed > rank) {
        return entry.getKey();
      }
    }
    return counts.lastKey();
  }
}
