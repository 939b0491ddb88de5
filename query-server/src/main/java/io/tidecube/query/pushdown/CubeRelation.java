package io.tidecube.query.pushdown;

import io.tidecube.column.Field;
import io.tidecube.cube.Cube;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.measure.Measure;
import io.tidecube.sql.SqlTable;
import io.tidecube.sql.function.ScalarFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A cube's events after any filters, projections and joins to other relations, flattened so that
 * every expression reads one row: the cube's fields, then the columns of each joined relation.
 */
record CubeRelation(
    Cube cube,
    boolean raw,
    List<Field> fields,
    List<RexNode> columns,
    List<RexNode> conditions,
    List<Joined> joins) {
  static final int TIME_INPUT = 0;
  private static final int MAX_EXPRESSION_PARTS = 500_000;

  /**
   * A relation joined to the events. An outer join keeps the events that match none of its rows.
   */
  record Joined(RelNode relation, int offset, boolean outer, List<RexNode> conditions) {
    int end() {
      return offset + relation.getRowType().getFieldCount();
    }
  }

  /** Null unless the node is such a relation. */
  static @Nullable CubeRelation of(RelNode node) {
    return of(node, null);
  }

  /** The same, with one join taken as inner whatever it is. */
  static @Nullable CubeRelation of(RelNode node, @Nullable Join inner) {
    if (node instanceof TableScan scan && SqlTable.of(scan) instanceof CubeTable table) {
      return new CubeRelation(
          table.cube(),
          false,
          table.cube().fields(),
          references(scan, table.cube().time().declared() ? 0 : 1),
          List.of(),
          List.of());
    }
    if (node instanceof Filter filter) {
      CubeRelation input = of(filter.getInput(), inner);
      return input == null ? null : input.where(filter.getCondition());
    }
    if (node instanceof Project project && isRowByRow(project)) {
      CubeRelation input = of(project.getInput(), inner);
      return input == null
          ? null
          : input.withColumns(project.getProjects().stream().map(input::flatten).toList());
    }
    return node instanceof Join join
        ? ofJoin(join, join.equals(inner) ? JoinRelType.INNER : join.getJoinType())
        : null;
  }

  /** Whether each row of the input gives one row, by itself. */
  static boolean isRowByRow(Project project) {
    return project.getProjects().stream().noneMatch(CubeRelation::spansRows);
  }

  private static boolean spansRows(RexNode node) {
    return node instanceof RexCall call
        && (call instanceof RexOver
            || (call.getOperator() instanceof ScalarFunction function && function.returnsSet())
            || call.getOperands().stream().anyMatch(CubeRelation::spansRows));
  }

  private static @Nullable CubeRelation ofJoin(Join join, JoinRelType type) {
    CubeRelation left =
        type == JoinRelType.INNER || type == JoinRelType.LEFT ? of(join.getLeft()) : null;
    if (left != null) {
      return left.joinedTo(join, type, join.getRight(), true);
    }
    CubeRelation right =
        type == JoinRelType.INNER || type == JoinRelType.RIGHT ? of(join.getRight()) : null;
    return right == null ? null : right.joinedTo(join, type, join.getLeft(), false);
  }

  private CubeRelation joinedTo(Join join, JoinRelType type, RelNode other, boolean otherIsRight) {
    List<RexNode> added = references(other, width());
    CubeRelation both = withColumns(otherIsRight ? concat(columns, added) : concat(added, columns));
    boolean outer = type != JoinRelType.INNER;
    List<RexNode> on = RelOptUtil.conjunctions(both.flatten(join.getCondition()));
    Joined joined = new Joined(other, width(), outer, outer ? on : List.of());
    return new CubeRelation(
        cube,
        raw,
        fields,
        both.columns,
        outer ? conditions : concat(conditions, on),
        concat(joins, List.of(joined)));
  }

  /**
   * The same relation, to be computed from raw events: every column is a key, and only they are
   * counted.
   */
  CubeRelation fromRaw() {
    return new CubeRelation(cube, true, fields, columns, conditions, joins);
  }

  /** The fields that every aggregate can be grouped and filtered by. */
  List<Field> keys() {
    return raw ? cube.columns() : cube.dimensions();
  }

  /** Raw events store only their count, from which the scan works the others out. */
  List<Measure> measures() {
    if (!raw) {
      return cube.measures();
    }
    List<Measure> measures = new ArrayList<>(List.of(Measure.COUNT_ALL));
    for (Field field : cube.columns()) {
      if (field.type().numeric() && !field.type().heldAsBytes()) {
        Stream.of(Measure.Kind.COUNT, Measure.Kind.SUM, Measure.Kind.MIN, Measure.Kind.MAX)
            .forEach(kind -> measures.add(Measure.of(kind, field)));
      }
    }
    return measures;
  }

  private CubeRelation where(RexNode condition) {
    return new CubeRelation(
        cube,
        raw,
        fields,
        columns,
        concat(conditions, RelOptUtil.conjunctions(flatten(condition))),
        joins);
  }

  CubeRelation withColumns(List<RexNode> others) {
    return new CubeRelation(cube, raw, fields, others, conditions, joins);
  }

  private int width() {
    return joins.isEmpty() ? fields.size() : joins.get(joins.size() - 1).end();
  }

  private RexNode flatten(RexNode expression) {
    return substitute(expression, columns);
  }

  /** Puts the expressions of some columns in place of the references to them. */
  static RexNode substitute(RexNode expression, List<RexNode> columns) {
    RexNode flat = replaceInputs(expression, input -> columns.get(input.getIndex()));
    if (flat.nodeCount() > MAX_EXPRESSION_PARTS || flat.nodeCount() < 0) {
      throw new TidecubeException(
          ErrorCode.LIMIT_EXCEEDED,
          "An expression has more than "
              + MAX_EXPRESSION_PARTS
              + " parts once its subqueries are put in place. Simplify it.");
    }
    return flat;
  }

  static RexNode replaceInputs(RexNode expression, Function<RexInputRef, RexNode> replacement) {
    return expression.accept(
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef input) {
            return replacement.apply(input);
          }
        });
  }

  static ImmutableBitSet inputs(RexNode expression) {
    return RelOptUtil.InputFinder.bits(expression);
  }

  /** The cube's fields that some expressions read, other than the time. */
  List<Field> fieldsOf(List<RexNode> expressions) {
    return RelOptUtil.InputFinder.bits(expressions, null).asList().stream()
        .filter(input -> input != TIME_INPUT && input < fields.size())
        .map(fields::get)
        .toList();
  }

  /** The field, other than the time, that an expression merely names. */
  @Nullable Field plainField(RexNode expression) {
    return expression instanceof RexInputRef input
            && input.getIndex() != TIME_INPUT
            && input.getIndex() < fields.size()
        ? fields.get(input.getIndex())
        : null;
  }

  private static List<RexNode> references(RelNode node, int offset) {
    return node.getRowType().getFieldList().stream()
        .<RexNode>map(field -> new RexInputRef(offset + field.getIndex(), field.getType()))
        .toList();
  }

  static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
    return Stream.<T>concat(first.stream(), second.stream()).toList();
  }
}
