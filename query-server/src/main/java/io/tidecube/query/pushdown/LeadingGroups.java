package io.tidecube.query.pushdown;

import io.tidecube.measure.Measure;
import io.tidecube.query.scan.Groups;
import io.tidecube.sql.aggregate.Aggregation;
import io.tidecube.sql.run.Interpreter;
import io.tidecube.sql.value.ValueOrder;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Finds the groups that can reach the result of a limited sort by a plain total, so that no row is
 * made for the others.
 */
record LeadingGroups(Measure total, RelFieldCollation order, int count) {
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
            .map(total -> new LeadingGroups(total, limit.order().get(0), limit.end()))
            .orElse(null);
  }

  /** Ties with the last of the leaders are among them. */
  IntPredicate among(Groups groups, int tally) {
    if (groups.size() / 2 <= count) {
      return group -> true;
    }
    Comparator<Object[]> rows = ValueOrder.rows(List.of(order.withFieldIndex(0)));
    IntFunction<Object[]> totalOf = group -> new Object[] {groups.result(group, tally)};
    PriorityQueue<Object[]> first = new PriorityQueue<>(rows.reversed());
    BitSet candidates = new BitSet();
    for (int group = 0; group < groups.size(); group++) {
      Object[] value = totalOf.apply(group);
      int place = first.size() < count ? -1 : rows.compare(value, first.element());
      if (place <= 0) {
        candidates.set(group);
      }
      if (place < 0 && first.add(value) && first.size() > count) {
        first.remove();
      }
    }
    return group ->
        candidates.get(group) && rows.compare(totalOf.apply(group), first.element()) <= 0;
  }
}
