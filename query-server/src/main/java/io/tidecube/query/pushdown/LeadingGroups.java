package io.tidecube.query.pushdown;

import io.tidecube.column.Selection;
import io.tidecube.measure.Measure;
import io.tidecube.query.scan.First;
import io.tidecube.query.scan.Groups;
import io.tidecube.sql.aggregate.Aggregation;
import io.tidecube.sql.run.Interpreter;
import java.util.List;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Finds the groups that can reach the result of a limited sort by a plain total, so that no row is
 * made for the others.
 */
record LeadingGroups(Measure total, First first) {
  /**
   * Null unless the sort starts with such a total of the aggregate.
   *
   * @param columns the sort's input, as expressions over the aggregate
   */
  static @Nullable LeadingGroups of(
      Limited limit,
      List<RexNode> columns,
      Aggregate aggregate,
      CubeRelation relation,
      Interpreter interpreter) {
    if (limit.order().isEmpty()
        || !(columns.get(limit.order().get(0).getFieldIndex()) instanceof RexInputRef column)
        || column.getIndex() < aggregate.getGroupCount()) {
      return null;
    }
    var call = aggregate.getAggCallList().get(column.getIndex() - aggregate.getGroupCount());
    return Aggregation.isGrouping(call)
        ? null
        : new Recipes(relation, aggregate, call, interpreter)
            .plainTotal()
            .map(total -> new LeadingGroups(total, limit.first()))
            .orElse(null);
  }

  /** Ties with the last of the leaders are among them. */
  Selection among(Groups groups, int tally) {
    return groups.size() / 2 <= first.count()
        ? Selection.all(groups.size())
        : groups.first(first, tally);
  }
}
