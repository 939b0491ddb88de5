package io.tidecube.query.pushdown;

import static java.util.Objects.requireNonNull;

import io.tidecube.column.Field;
import io.tidecube.cube.Cube;
import io.tidecube.cube.TopN;
import io.tidecube.measure.Leaders;
import io.tidecube.measure.Measure;
import io.tidecube.query.pushdown.RelationScanner.Tally;
import io.tidecube.query.scan.Groups;
import io.tidecube.segment.Segment;
import io.tidecube.sql.Expression;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.aggregate.Aggregation;
import io.tidecube.sql.run.Interpreter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** An aggregate that a top-N's counters can answer: the top-N's total, grouped by its whole key. */
final class CounterQuery {
  /** A row of the aggregate, or of the projection above it, and the key that it is about. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Row(Object[] values, Leaders.Ranked ranked) {}

  private static final int FIRST_RETRY_EVENTS_PER_KEY = 200;

  private final Aggregate aggregate;
  private final CubeRelation relation;
  private final CubeAccess access;
  private final Interpreter interpreter;
  private final TopN top;

  /** The grouping expressions besides the counter's key. */
  private final List<RexNode> cells;

  private CounterQuery(
      Aggregate aggregate,
      CubeRelation relation,
      CubeAccess access,
      Interpreter interpreter,
      TopN top,
      List<RexNode> cells) {
    this.aggregate = aggregate;
    this.relation = relation;
    this.access = access;
    this.interpreter = interpreter;
    this.top = top;
    this.cells = cells;
  }

  /** Null unless the aggregate is of that shape for some top-N. An exact top-N is preferred. */
  static @Nullable CounterQuery of(
      Aggregate aggregate, CubeRelation relation, CubeAccess access, Interpreter interpreter) {
    Cube cube = relation.cube();
    if (cube.topNs().isEmpty()
        || aggregate.getGroupSets().size() > 1
        || aggregate.getAggCallList().stream().anyMatch(Aggregation::isGrouping)) {
      return null;
    }
    List<RexNode> keys =
        aggregate.getGroupSet().asList().stream().map(relation.columns()::get).toList();
    List<@Nullable Field> named = keys.stream().<@Nullable Field>map(relation::plainField).toList();
    for (TopN top :
        cube.topNs().stream().sorted(Comparator.comparing(TopN::approximate)).toList()) {
      List<Field> key = top.counter().counterKey();
      Optional<Measure> total = Optional.of(top.counter().counterTotal());
      if (named.containsAll(key)
          && !cube.dimensions().containsAll(key)
          && aggregate.getAggCallList().stream()
              .allMatch(
                  call ->
                      new Recipes(relation, aggregate, call, interpreter)
                          .plainTotal()
                          .equals(total))) {
        List<RexNode> cells =
            keys.stream()
                .filter(expression -> keyPosition(top, relation.plainField(expression)) < 0)
                .toList();
        if (cube.dimensions()
            .containsAll(
                new RelationScanner(relation, access, interpreter).need(cells, List.of()).keys())) {
          return new CounterQuery(aggregate, relation, access, interpreter, top, cells);
        }
      }
    }
    return null;
  }

  private static int keyPosition(TopN top, @Nullable Field field) {
    return field == null ? -1 : top.counter().counterKey().indexOf(field);
  }

  /** Whether the cube has no totals per key to answer this from instead. */
  boolean isTheOnlyWay() {
    return top.approximate();
  }

  /** The aggregate's rows, provided that the counters still list every key. */
  List<Object[]> everyRow() {
    Ranked all = rank(Leaders::all, 0);
    if (!all.proven) {
      throw Refusals.onlyLeaders(relation.cube(), top.counter());
    }
    return all.rows.stream().map(Row::values).toList();
  }

  /**
   * The rows of a limited sort, or null if it does not start with the greatest totals or if the
   * counters of an exact top-N cannot prove them.
   *
   * @param columns the sort's input, as expressions over the aggregate
   */
  @Nullable List<Object[]> leadingRows(Limited limit, List<RexNode> columns) {
    RelFieldCollation first = limit.order().isEmpty() ? null : limit.order().get(0);
    if (first == null
        || !first.direction.isDescending()
        || !(columns.get(first.getFieldIndex()) instanceof RexInputRef total)
        || total.getIndex() < aggregate.getGroupCount()
        || limit.end() > top.counter().parameter()) {
      return null;
    }
    boolean nullsFirst = first.nullDirection == RelFieldCollation.NullDirection.FIRST;
    Function<Leaders, Leaders.Ranking> choose = leaders -> leaders.first(limit.end(), nullsFirst);
    Ranked leading = rank(choose, 0);
    for (long totalsUpTo : top.approximate() ? List.<Long>of() : retries()) {
      if (!leading.proven && !(nullsFirst && leading.hidesNullTotals)) {
        leading = rank(choose, totalsUpTo);
      }
    }
    if (!leading.proven && !top.approximate()) {
      return null;
    }
    List<Expression> projection = columns.stream().map(interpreter::compile).toList();
    List<Row> rows =
        limit.apply(
            leading.rows.stream()
                .map(
                    row ->
                        new Row(
                            projection.stream()
                                .map(column -> column.evaluate(row.values))
                                .toArray(),
                            row.ranked))
                .toList(),
            Row::values);
    if (!leading.proven) {
      access
          .trace()
          .approximate(
              rows.stream()
                  .map(
                      row ->
                          new Trace.Bounds(
                              row.ranked.key(), row.ranked.atLeast(), row.ranked.atMost()))
                  .toList());
    }
    return rows.stream().map(Row::values).toList();
  }

  /**
   * It is mostly a small segment that lacks a leading key and so spoils the proof, and its totals
   * are cheap to read. These are the sizes, in events, up to which ever more segments give theirs.
   */
  private List<Long> retries() {
    long[] sizes =
        access.segments().apply(relation.cube()).stream()
            .mapToLong(Segment::events)
            .sorted()
            .toArray();
    List<Long> retries = new ArrayList<>();
    long reach = (long) top.counter().parameter() * FIRST_RETRY_EVENTS_PER_KEY;
    for (int covered = 0; covered < sizes.length && reach < sizes[sizes.length - 1]; reach *= 4) {
      if (sizes[covered] <= reach) {
        retries.add(reach);
      }
      while (sizes[covered] <= reach) {
        covered++;
      }
    }
    return retries;
  }

  private record Ranked(List<Row> rows, boolean proven, boolean hidesNullTotals) {}

  /** The leaders of all cells together include the leaders overall. */
  private Ranked rank(Function<Leaders, Leaders.Ranking> choose, long totalsUpTo) {
    Groups groups =
        new RelationScanner(relation, access, interpreter)
            .scan(cells, List.of(new Tally(top.counter(), null)), totalsUpTo);
    List<Row> rows = new ArrayList<>();
    boolean proven = true;
    boolean hidesNullTotals = false;
    for (int group = 0; group < groups.size(); group++) {
      Leaders leaders = (Leaders) requireNonNull(groups.result(group, 0));
      if (leaders.overflowed() && top.approximate()) {
        throw Refusals.overflow(relation.cube(), top.counter());
      }
      Leaders.Ranking ranking = choose.apply(leaders);
      proven &= ranking.proven();
      hidesNullTotals |= leaders.hidesNullTotals();
      if (!proven && !top.approximate()) {
        break;
      }
      @Nullable Object[] cell = groups.keys(group, 0, cells.size());
      ranking.keys().forEach(ranked -> rows.add(new Row(values(cell, ranked), ranked)));
    }
    return new Ranked(rows, proven, hidesNullTotals);
  }

  private Object[] values(@Nullable Object[] cell, Leaders.Ranked ranked) {
    List<@Nullable Object> values = new ArrayList<>();
    int nextCell = 0;
    for (int column : aggregate.getGroupSet()) {
      int position = keyPosition(top, relation.plainField(relation.columns().get(column)));
      values.add(position < 0 ? cell[nextCell++] : ranked.key().get(position));
    }
    for (AggregateCall call : aggregate.getAggCallList()) {
      values.add(
          ranked.total() instanceof Number total
              ? Aggregation.sum(total, 1, SqlType.of(call.getType()))
              : null);
    }
    return values.toArray();
  }
}
