package io.tidecube.query.pushdown;

import static java.util.Objects.requireNonNull;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.measure.Measure;
import io.tidecube.query.scan.Groups;
import io.tidecube.sql.function.Calls;
import io.tidecube.sql.run.Interpreter;
import io.tidecube.sql.run.Scans;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Answers the nodes of one execution that read a cube, and leaves the rest to the interpreter. */
public final class CubeScans implements Scans {
  private final RelNode root;
  private final CubeAccess access;

  public CubeScans(RelNode root, CubeAccess access) {
    this.root = root;
    this.access = access;
  }

  @Override
  public @Nullable List<Object[]> answer(RelNode node, Interpreter interpreter) {
    if (node instanceof Sort sort) {
      Limited limit = Limited.of(sort, interpreter);
      return limit == null ? null : limited(sort.getInput(), limit, interpreter);
    }
    if (node instanceof Aggregate aggregate) {
      return aggregated(aggregate, interpreter);
    }
    CubeRelation relation = CubeRelation.of(node);
    return relation == null
        ? null
        : listed(relation, new DuplicateUse(root).matters(node) ? Long.MAX_VALUE : 1, interpreter);
  }

  private @Nullable List<Object[]> aggregated(Aggregate aggregate, Interpreter interpreter) {
    CubeRelation relation = CubeRelation.of(aggregate.getInput());
    if (relation == null) {
      return null;
    }
    CounterQuery counters = CounterQuery.of(aggregate, relation, access, interpreter);
    return counters != null && counters.isTheOnlyWay()
        ? counters.everyRow()
        : new CubeAggregate(aggregate, relation, access, interpreter).rows();
  }

  private @Nullable List<Object[]> limited(RelNode input, Limited limit, Interpreter interpreter) {
    CubeRelation events = CubeRelation.of(input);
    if (events != null) {
      return limit.apply(listed(events, limit.end(), interpreter), row -> row);
    }
    RelNode below = input;
    List<RexNode> columns = List.copyOf(Calls.REX.identityProjects(input.getRowType()));
    while (below instanceof Project project && CubeRelation.isRowByRow(project)) {
      columns =
          columns.stream()
              .map(column -> CubeRelation.substitute(column, project.getProjects()))
              .toList();
      below = project.getInput();
    }
    if (!(below instanceof Aggregate aggregate)) {
      return null;
    }
    CubeRelation relation = CubeRelation.of(aggregate.getInput());
    CounterQuery counters =
        relation == null ? null : CounterQuery.of(aggregate, relation, access, interpreter);
    return counters == null ? null : counters.leadingRows(limit, columns);
  }

  /** One row for each event, but no more than so many that are equal. */
  private List<Object[]> listed(CubeRelation relation, long maxCopies, Interpreter interpreter) {
    List<RelationScanner.Tally> count =
        maxCopies == 1 ? List.of() : List.of(new RelationScanner.Tally(Measure.COUNT_ALL, null));
    // A constant key keeps a relation of no events from being one empty group.
    Groups groups =
        new RelationScanner(relation, access, interpreter)
            .scan(CubeRelation.concat(relation.columns(), List.of(Calls.integer(0))), count);
    List<Object[]> rows = new ArrayList<>();
    for (int group = 0; group < groups.size(); group++) {
      long copies =
          count.isEmpty() ? 1 : Math.min(maxCopies, (Long) requireNonNull(groups.result(group, 0)));
      if (rows.size() + copies > access.maxRows()) {
        throw new TidecubeException(
            ErrorCode.LIMIT_EXCEEDED,
            "The query lists more than "
                + access.maxRows()
                + " events of cube "
                + relation.cube().name()
                + ". Use GROUP BY or DISTINCT, or narrow the filter.");
      }
      rows.addAll(
          Collections.nCopies(
              (int) copies,
              Arrays.stream(groups.keys(group, 0, relation.columns().size())).toArray()));
    }
    return rows;
  }
}
