package io.tidecube.query.pushdown;

import static java.util.Objects.requireNonNull;

import io.tidecube.measure.IdSet;
import io.tidecube.measure.Measure;
import io.tidecube.sql.aggregate.Aggregator;
import io.tidecube.sql.function.Calls;
import io.tidecube.sql.value.TextOutput;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.FastAggregation;
import org.roaringbitmap.RoaringBitmap;

/** INTERSECT_COUNT: one set of ids for each element of its array, and then their intersection. */
final class Intersections {
  private Intersections() {}

  /** Takes the value of the call's last argument: each element's list of alternatives. */
  static Recipe recipe(
      Measure ids, @Nullable RexNode filter, RexNode expression, @Nullable Object elements) {
    List<Term> terms = new ArrayList<>();
    for (Object alternatives : elements == null ? List.of() : (List<?>) elements) {
      List<RexNode> operands =
          new ArrayList<>(List.of(expression, Calls.nullOf(Calls.typeOf(expression))));
      for (Object value : (List<?>) alternatives) {
        operands.add(
            Calls.cast(
                Calls.REX.makeLiteral(TextOutput.of(value, ZoneOffset.UTC)),
                Calls.typeOf(expression)));
      }
      terms.add(
          new Term(
              List.of(),
              Branch.and(filter, Calls.in(operands)),
              List.of(ids),
              (aggregator, splits, results) -> aggregator.add(results, 1)));
    }
    return new Recipe(terms, Common::new);
  }

  /** Counts the ids that all the sets given to it have. */
  private static final class Common implements Aggregator {
    private final List<RoaringBitmap> sets = new ArrayList<>();

    @Override
    public void add(@Nullable Object[] arguments, long times) {
      sets.add(((IdSet) requireNonNull(arguments[0])).toBitmap());
    }

    @Override
    public Object result() {
      return (long) FastAggregation.andCardinality(sets.toArray(RoaringBitmap[]::new));
    }
  }
}
