package io.tidecube.sql.run;

import io.tidecube.sql.Expression;
import io.tidecube.sql.SqlTable;
import io.tidecube.sql.system.SystemTable;
import io.tidecube.sql.value.ValueOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Filters and joins. A filter's conditions move into the inner joins below it, so that {@code FROM
 * a, b WHERE a.k = b.k} is a hash join too.
 */
final class Joins {
  private final Interpreter interpreter;

  Joins(Interpreter interpreter) {
    this.interpreter = interpreter;
  }

  /** The rows of a node for which all the conditions hold. */
  List<Object[]> filtered(RelNode node, List<RexNode> conditions) {
    if (conditions.isEmpty()
        || !(node instanceof Join join)
        || join.getJoinType() != JoinRelType.INNER) {
      return keep(interpreter.run(node), conditions);
    }
    List<Object[]> answered = interpreter.offer(join);
    return answered == null ? join(join, conditions) : keep(answered, conditions);
  }

  private List<Object[]> keep(List<Object[]> input, List<RexNode> conditions) {
    if (conditions.isEmpty()) {
      return input;
    }
    Predicate<Object[]> test = allOf(conditions);
    List<Object[]> rows = new ArrayList<>();
    long steps = 0;
    for (Object[] row : input) {
      interpreter.step(++steps);
      if (test.test(row)) {
        rows.add(row);
      }
    }
    return rows;
  }

  private Predicate<Object[]> allOf(List<RexNode> conditions) {
    List<Expression> tests = conditions.stream().map(interpreter::compile).toList();
    return row -> {
      for (Expression test : tests) {
        if (!Compiler.isTrue(test.evaluate(row))) {
          return false;
        }
      }
      return true;
    };
  }

  /** Further conditions can be given only for an inner join. */
  List<Object[]> join(Join join, List<RexNode> further) {
    JoinRelType type = join.getJoinType();
    // Drivers list an empty system table last, after others whose product is vast.
    if (type == JoinRelType.INNER
        && join.getRight() instanceof TableScan scan
        && SqlTable.of(scan) instanceof SystemTable table
        && table.isAlwaysEmpty()) {
      return List.of();
    }
    int width = join.getLeft().getRowType().getFieldCount();
    List<RexNode> onLeft = new ArrayList<>();
    List<RexNode> onRight = new ArrayList<>();
    List<RexNode> onPairs = new ArrayList<>();
    Keys keys = new Keys(width);
    List<RexNode> conditions = new ArrayList<>(RelOptUtil.conjunctions(join.getCondition()));
    conditions.addAll(further);
    for (RexNode condition : conditions) {
      if (isLeft(condition, width) && !type.generatesNullsOnRight()) {
        onLeft.add(condition);
      } else if (isRight(condition, width) && !type.generatesNullsOnLeft()) {
        onRight.add(RexUtil.shift(condition, -width));
      } else if (!keys.add(condition)) {
        onPairs.add(condition);
      }
    }
    Scans.Index ofRight =
        type.generatesNullsOnLeft() ? null : interpreter.indexOf(join.getRight(), keys.rightNodes);
    Scans.Index ofLeft =
        type.generatesNullsOnRight() ? null : interpreter.indexOf(join.getLeft(), keys.leftNodes);
    List<Object[]> left;
    List<Object[]> right;
    if (ofRight == null && ofLeft != null) {
      right = filtered(join.getRight(), onRight);
      left = keep(sought(join.getLeft(), ofLeft, right, keys.right), onLeft);
    } else {
      left = filtered(join.getLeft(), onLeft);
      right =
          ofRight == null
              ? filtered(join.getRight(), onRight)
              : keep(sought(join.getRight(), ofRight, left, keys.left), onRight);
    }
    return match(join, left, right, keys, allOf(onPairs));
  }

  /** Only those rows of an indexed node that the other side's keys can match. */
  private List<Object[]> sought(
      RelNode node, Scans.Index index, List<Object[]> others, List<Expression> keys) {
    BitSet found = new BitSet();
    long steps = 0;
    for (Object[] other : others) {
      interpreter.step(++steps);
      int row = index.find(keys.stream().map(key -> key.evaluate(other)).toArray());
      if (row >= 0) {
        found.set(row);
      }
    }
    return found.stream().mapToObj(interpreter.run(node)::get).toList();
  }

  private static boolean isLeft(RexNode node, int width) {
    return RelOptUtil.InputFinder.bits(node).length() <= width;
  }

  private static boolean isRight(RexNode node, int width) {
    ImmutableBitSet columns = RelOptUtil.InputFinder.bits(node);
    return columns.isEmpty() || columns.nextSetBit(0) >= width;
  }

  /** With no keys, all the right rows share one bucket, which makes a nested loop. */
  private List<Object[]> match(
      Join join, List<Object[]> left, List<Object[]> right, Keys keys, Predicate<Object[]> test) {
    Map<@Nullable List<?>, List<Integer>> buckets = new HashMap<>();
    for (int i = 0; i < right.size(); i++) {
      interpreter.step(i + 1L);
      buckets
          .computeIfAbsent(keys.of(keys.right, right.get(i)), unused -> new ArrayList<>())
          .add(i);
    }
    buckets.remove(null);
    List<Object[]> rows = new ArrayList<>();
    BitSet matched = new BitSet();
    long steps = 0;
    for (Object[] leftRow : interpreter.checked(left)) {
      int before = rows.size();
      for (int i : buckets.getOrDefault(keys.of(keys.left, leftRow), List.of())) {
        interpreter.step(++steps);
        Object[] pair = concat(leftRow, right.get(i));
        if (test.test(pair)) {
          interpreter.add(rows, pair);
          matched.set(i);
        }
      }
      if (rows.size() == before && join.getJoinType().generatesNullsOnRight()) {
        interpreter.add(rows, Arrays.copyOf(leftRow, join.getRowType().getFieldCount()));
      }
    }
    for (int i = 0; join.getJoinType().generatesNullsOnLeft() && i < right.size(); i++) {
      if (!matched.get(i)) {
        interpreter.add(rows, concat(new Object[keys.width], right.get(i)));
      }
    }
    return rows;
  }

  List<Object[]> correlate(Correlate correlate) {
    List<Object[]> rows = new ArrayList<>();
    for (Object[] left : interpreter.run(correlate.getLeft())) {
      List<Object[]> rights =
          interpreter
              .binding(correlate.getCorrelationId(), Collections.singletonList(left))
              .run(correlate.getRight());
      rights.forEach(right -> interpreter.add(rows, concat(left, right)));
      if (rights.isEmpty() && correlate.getJoinType() == JoinRelType.LEFT) {
        interpreter.add(rows, Arrays.copyOf(left, correlate.getRowType().getFieldCount()));
      }
    }
    return rows;
  }

  private static Object[] concat(Object[] left, Object[] right) {
    Object[] row = Arrays.copyOf(left, left.length + right.length, Object[].class);
    System.arraycopy(right, 0, row, left.length, right.length);
    return row;
  }

  /** The equalities between the two sides of a join. */
  private final class Keys {
    final int width;
    final List<Expression> left = new ArrayList<>();
    final List<Expression> right = new ArrayList<>();
    final List<RexNode> leftNodes = new ArrayList<>();
    final List<RexNode> rightNodes = new ArrayList<>();
    final BitSet nullsMatch = new BitSet();

    Keys(int width) {
      this.width = width;
    }

    boolean add(RexNode condition) {
      boolean equality =
          condition.isA(SqlKind.EQUALS) || condition.isA(SqlKind.IS_NOT_DISTINCT_FROM);
      for (int side = 0; equality && side < 2; side++) {
        List<RexNode> operands = ((RexCall) condition).getOperands();
        if (isLeft(operands.get(side), width) && isRight(operands.get(1 - side), width)) {
          nullsMatch.set(left.size(), !condition.isA(SqlKind.EQUALS));
          leftNodes.add(operands.get(side));
          rightNodes.add(RexUtil.shift(operands.get(1 - side), -width));
          left.add(interpreter.compile(operands.get(side)));
          right.add(interpreter.compile(rightNodes.get(right.size())));
          return true;
        }
      }
      return false;
    }

    /** The key of one side's row, or null if the row can match nothing. */
    @Nullable List<?> of(List<Expression> side, Object[] row) {
      List<@Nullable Object> key = new ArrayList<>(side.size());
      for (Expression part : side) {
        Object value = ValueOrder.key(part.evaluate(row));
        if (value == null && !nullsMatch.get(key.size())) {
          return null;
        }
        key.add(value);
      }
      return key;
    }
  }
}
