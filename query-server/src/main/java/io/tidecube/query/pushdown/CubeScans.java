package io.tidecube.query.pushdown;

import static java.util.Objects.requireNonNull;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.Expression;
import io.tidecube.sql.function.Calls;
import io.tidecube.sql.run.Interpreter;
import io.tidecube.sql.run.Scans;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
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
      return aggregated(aggregate, null, interpreter);
    }
    CubeRelation relation = CubeRelation.of(node);
    if (relation == null) {
      return access.lookups().rowsOf(node);
    }
    EventListing listing = new EventListing(relation, access, interpreter);
    return new DuplicateUse(root).matters(node) ? listing.all() : listing.eachOnce();
  }

  @Override
  public @Nullable Index indexOf(RelNode node, List<RexNode> keys) {
    return access.lookups().indexOf(node, keys);
  }

  private @Nullable List<Object[]> aggregated(
      Aggregate aggregate, @Nullable LeadingGroups leaders, Interpreter interpreter) {
    CubeRelation relation = CubeRelation.of(aggregate.getInput());
    if (relation == null) {
      PaddedJoin join = PaddedJoin.of(aggregate.getInput());
      return join == null ? null : padded(aggregate, join, interpreter);
    }
    CounterQuery counters = CounterQuery.of(aggregate, relation, access, interpreter);
    return orFromRaw(
        relation,
        () ->
            counters != null && counters.isTheOnlyWay()
                ? counters.everyRow()
                : rolledUp(aggregate, relation, leaders, interpreter),
        () -> CubeAggregate.fromRaw(aggregate, relation, leaders, access, interpreter));
  }

  /**
   * Joins see the lookups' current rows where they can, and otherwise the cube's lookup columns.
   */
  private List<Object[]> rolledUp(
      Aggregate aggregate,
      CubeRelation relation,
      @Nullable LeadingGroups leaders,
      Interpreter interpreter) {
    try {
      return new CubeAggregate(aggregate, relation, access, interpreter).rowsOf(leaders);
    } catch (TidecubeException refusal) {
      CubeRelation flat =
          refusal.code() == ErrorCode.CANNOT_ANSWER
              ? FlatJoins.replace(aggregate, relation, access, interpreter)
              : null;
      if (flat == null) {
        throw refusal;
      }
      return new CubeAggregate(aggregate, flat, access, interpreter).rows();
    }
  }

  /** Tries the second way if the cube's roll-ups cannot answer and it keeps raw events. */
  private static <T extends @Nullable Object> T orFromRaw(
      CubeRelation relation, Supplier<T> rolledUp, Supplier<T> raw) {
    try {
      return rolledUp.get();
    } catch (TidecubeException refusal) {
      if (refusal.code() == ErrorCode.CANNOT_ANSWER && relation.cube().retention().keepsRaw()) {
        return raw.get();
      }
      throw refusal;
    }
  }

  private List<Object[]> padded(Aggregate aggregate, PaddedJoin join, Interpreter interpreter) {
    CubeRelation matched = join.matched();
    Function<CubeRelation, List<Object[]>> rows =
        events ->
            new CubeAggregate(aggregate, events, access, interpreter)
                .rows(join.unmatched(events.raw(), access, interpreter));
    return orFromRaw(matched, () -> rows.apply(matched), () -> rows.apply(matched.fromRaw()));
  }

  private @Nullable List<Object[]> limited(RelNode input, Limited limit, Interpreter interpreter) {
    CubeRelation events = CubeRelation.of(input);
    if (events != null) {
      return new EventListing(events, access, interpreter).first(limit);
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
    if (relation == null) {
      return null;
    }
    CounterQuery counters = CounterQuery.of(aggregate, relation, access, interpreter);
    List<RexNode> sorted = columns;
    List<Object[]> counted =
        counters == null
            ? null
            : CubeScans.<@Nullable List<Object[]>>orFromRaw(
                relation, () -> counters.leadingRows(limit, sorted), () -> null);
    if (counted != null) {
      return counted;
    }
    LeadingGroups leaders = LeadingGroups.of(limit, columns, aggregate, relation, interpreter);
    if (leaders == null) {
      return null;
    }
    List<Expression> projection = columns.stream().map(interpreter::compile).toList();
    List<Object[]> rows = new ArrayList<>();
    for (Object[] row : requireNonNull(aggregated(aggregate, leaders, interpreter))) {
      access.checkCancelled().run();
      rows.add(projection.stream().map(column -> column.evaluate(row)).toArray());
    }
    return limit.apply(rows, row -> row);
  }
}
