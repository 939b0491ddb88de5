package io.tidecube.sql.aggregate;

import io.tidecube.sql.SqlType;
import io.tidecube.sql.TypeFactory;
import io.tidecube.sql.value.Numerics;
import io.tidecube.sql.value.TextOutput;
import io.tidecube.sql.value.ValueErrors;
import io.tidecube.sql.value.ValueOrder;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * How to compute one aggregate call. Its aggregators take the values of the call's argument list
 * and apply DISTINCT themselves. The caller applies FILTER.
 */
public final class Aggregation {
  private final AggregateFunction function;
  private final List<RelFieldCollation> order;
  private final boolean distinct;
  private final SqlType valueType;
  private final SqlType resultType;

  private Aggregation(
      AggregateOperator operator, boolean distinct, SqlType valueType, SqlType resultType) {
    this.function = operator.function();
    this.order = operator.order();
    this.distinct = distinct;
    this.valueType = valueType;
    this.resultType = resultType;
  }

  /** For any call but one that {@link #isGrouping}. */
  public static Aggregation of(AggregateCall call, RelDataType inputRowType) {
    return of(
        (AggregateOperator) call.getAggregation(),
        call.isDistinct(),
        call.getArgList().stream().map(i -> inputRowType.getFieldList().get(i).getType()).toList());
  }

  public static Aggregation of(
      AggregateOperator operator, boolean distinct, List<RelDataType> argumentTypes) {
    return new Aggregation(
        operator,
        distinct,
        argumentTypes.isEmpty() ? SqlType.BIGINT : SqlType.of(argumentTypes.get(0)),
        SqlType.of(operator.inferReturnType(TypeFactory.INSTANCE, argumentTypes)));
  }

  public static boolean isGrouping(AggregateCall call) {
    return call.getAggregation().getKind() == SqlKind.GROUPING;
  }

  /**
   * One row of an Aggregate, from the values of one grouping set's keys and an aggregator for each
   * call that is not a GROUPING.
   */
  public static Object[] row(
      Aggregate aggregate,
      ImmutableBitSet groupingSet,
      @Nullable Object[] keys,
      Aggregator[] aggregators) {
    List<@Nullable Object> row = new ArrayList<>(aggregate.getGroupCount() + aggregators.length);
    int nextKey = 0;
    for (int column : aggregate.getGroupSet()) {
      row.add(groupingSet.get(column) ? keys[nextKey++] : null);
    }
    int next = 0;
    for (AggregateCall call : aggregate.getAggCallList()) {
      row.add(
          isGrouping(call) ? (Object) grouping(call, groupingSet) : aggregators[next++].result());
    }
    return row.toArray();
  }

  /** The value of {@code GROUPING(...)} in the rows of one grouping set. */
  private static long grouping(AggregateCall call, ImmutableBitSet groupingSet) {
    long bits = 0;
    for (int column : call.getArgList()) {
      bits = bits << 1 | (groupingSet.get(column) ? 0 : 1);
    }
    return bits;
  }

  /** SUM in the call's result type, from the exact total of {@code count} values; NULL for none. */
  public static @Nullable Object sum(Number total, long count, SqlType resultType) {
    if (count == 0) {
      return null;
    }
    if (resultType != SqlType.BIGINT) {
      return total instanceof Double ? total : Numerics.of(total);
    }
    try {
      return Numerics.of(total).longValueExact();
    } catch (ArithmeticException overflow) {
      throw ValueErrors.outOfRange(resultType);
    }
  }

  /** AVG from a Double total, or from an exact one with the scale of its values; NULL for none. */
  public static @Nullable Object average(Number total, long count) {
    if (count == 0) {
      return null;
    }
    return total instanceof Double real
        ? (Object) (real / count)
        : Numerics.divide(Numerics.of(total), BigDecimal.valueOf(count));
  }

  /** Refuses a percentile's fraction that is not from 0 to 1. */
  public static double checkFraction(double fraction) {
    if (!(fraction >= 0 && fraction <= 1)) {
      throw ValueErrors.invalid(
          "percentile value "
              + TextOutput.of(fraction, ZoneOffset.UTC)
              + " is not between 0 and 1");
    }
    return fraction;
  }

  public AggregateFunction function() {
    return function;
  }

  /** Whether the result depends only on which rows occur, and not on how often. */
  public boolean ignoresDuplicates() {
    return switch (function) {
      case MIN, MAX, BOOL_AND, BOOL_OR, APPROX_COUNT_DISTINCT, INTERSECT_COUNT -> true;
      default -> distinct;
    };
  }

  /** The check is called during a long sort, and throws to stop it. */
  public Aggregator newAggregator(Runnable checkCancelled) {
    Aggregator aggregator =
        switch (function) {
          case COUNT, APPROX_COUNT_DISTINCT -> new Totals.Count();
          case SUM, AVG -> new Totals.Sum(function, valueType, resultType);
          case MIN, BOOL_AND -> new Totals.Extreme(-1);
          case MAX, BOOL_OR -> new Totals.Extreme(1);
          case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP -> new Spread(function, valueType);
          case STRING_AGG, ARRAY_AGG -> new Listing(function, order, distinct, checkCancelled);
          case PERCENTILE_CONT, PERCENTILE_DISC, MODE, APPROX_PERCENTILE ->
              new Distribution(function, !order.isEmpty() && order.get(0).direction.isDescending());
          case INTERSECT_COUNT -> new Intersection();
        };
    return distinct || function == AggregateFunction.APPROX_COUNT_DISTINCT
        ? new Distinct(aggregator, new HashSet<>())
        : aggregator;
  }

  private record Distinct(Aggregator inner, Set<@Nullable Object> seen) implements Aggregator {
    @Override
    public void add(@Nullable Object[] arguments, long times) {
      if (seen.add(
          arguments.length == 1 ? ValueOrder.key(arguments[0]) : ValueOrder.rowKey(arguments))) {
        inner.add(arguments, 1);
      }
    }

    @Override
    public @Nullable Object result() {
      return inner.result();
    }
  }
}
