package io.tidecube.query.pushdown;

import io.tidecube.measure.Measure;
import io.tidecube.query.scan.Arithmetic;
import io.tidecube.sql.aggregate.Aggregator;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * One contribution to an aggregate: measures over the events of a group that pass a filter, split
 * further by the values of some expressions, and what to do with each result.
 *
 * @param input what the measures are of, if not of a column
 */
record Term(
    List<RexNode> splits,
    @Nullable RexNode filter,
    List<Measure> measures,
    @Nullable Arithmetic input,
    Feed feed) {
  Term(List<RexNode> splits, @Nullable RexNode filter, List<Measure> measures, Feed feed) {
    this(splits, filter, measures, null, feed);
  }

  /** Passes the results for one combination of the splits' values on to a group's aggregator. */
  interface Feed {
    void into(Aggregator aggregator, @Nullable Object[] splits, @Nullable Object[] results);
  }
}
