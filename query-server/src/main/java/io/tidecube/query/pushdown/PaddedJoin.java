package io.tidecube.query.pushdown;

import static java.util.Objects.requireNonNull;

import io.tidecube.sql.Expression;
import io.tidecube.sql.run.Interpreter;
import io.tidecube.sql.value.ValueOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.jspecify.annotations.Nullable;

/**
 * An outer join that keeps the rows of a small relation which match no event, as in {@code
 * countries LEFT JOIN clicks}. It is the inner join, and those rows with NULL for the cube.
 *
 * @param above the filters and projections over the join, lowest first
 */
record PaddedJoin(Join join, List<RelNode> above) {

  /** Null unless the node is such a join, under any filters and projections. */
  static @Nullable PaddedJoin of(RelNode node) {
    List<RelNode> above = new ArrayList<>();
    RelNode below = node;
    while (below instanceof Filter
        || (below instanceof Project project && CubeRelation.isRowByRow(project))) {
      above.add(0, below);
      below = below.getInput(0);
    }
    if (!(below instanceof Join join)
        || (join.getJoinType() != JoinRelType.LEFT && join.getJoinType() != JoinRelType.RIGHT)) {
      return null;
    }
    PaddedJoin padded = new PaddedJoin(join, above);
    return CubeRelation.of(padded.kept()) == null && CubeRelation.of(join, join) != null
        ? padded
        : null;
  }

  private RelNode kept() {
    return join.getJoinType() == JoinRelType.LEFT ? join.getLeft() : join.getRight();
  }

  /** The rows at the top that come of events. */
  CubeRelation matched() {
    return requireNonNull(
        CubeRelation.of(above.isEmpty() ? join : above.get(above.size() - 1), join));
  }

  /** The other rows at the top. */
  List<Object[]> unmatched(boolean raw, CubeAccess access, Interpreter interpreter) {
    int width = kept().getRowType().getFieldCount();
    int offset =
        join.getJoinType() == JoinRelType.LEFT ? 0 : join.getRowType().getFieldCount() - width;
    CubeRelation inner = requireNonNull(CubeRelation.of(join, join));
    CubeRelation keptColumns = inner.withColumns(inner.columns().subList(offset, offset + width));
    Set<List<?>> matched =
        new EventListing(raw ? keptColumns.fromRaw() : keptColumns, access, interpreter)
            .eachOnce().stream().map(ValueOrder::rowKey).collect(Collectors.toSet());
    List<Object[]> rows = new ArrayList<>();
    for (Object[] row : interpreter.run(kept())) {
      access.checkCancelled().run();
      if (!matched.contains(ValueOrder.rowKey(row))) {
        Object[] padded = new Object[join.getRowType().getFieldCount()];
        System.arraycopy(row, 0, padded, offset, width);
        rows.add(padded);
      }
    }
    for (RelNode node : above) {
      if (node instanceof Filter filter) {
        Expression condition = interpreter.compile(filter.getCondition());
        rows.removeIf(row -> !Objects.equals(condition.evaluate(row), true));
      } else {
        List<Expression> columns =
            ((Project) node).getProjects().stream().map(interpreter::compile).toList();
        rows.replaceAll(row -> columns.stream().map(column -> column.evaluate(row)).toArray());
      }
    }
    return rows;
  }
}
