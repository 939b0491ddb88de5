package io.tidecube.query.pushdown;

import io.tidecube.error.TidecubeException;
import io.tidecube.query.scan.Attachment;
import io.tidecube.query.scan.Computed;
import io.tidecube.sql.Expression;
import io.tidecube.sql.run.Interpreter;
import io.tidecube.sql.run.Scans;
import io.tidecube.sql.value.ValueOrder;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of a joined relation that match a scanned row, by hash on its equalities and then
 * by range if it has two bounds.
 */
final class JoinMatcher {
  private static final Candidates NONE = row -> IntArrays.EMPTY_ARRAY;
  private static final int MIN_ROWS_FOR_RANGES = 4;

  private final CubeRelation.Joined joined;
  private final List<Object[]> rows;
  private final List<Expression> conditions;
  private final Candidates candidates;

  /** The numbers of at least the rows that match a scanned row, in order. */
  private interface Candidates {
    int[] of(@Nullable Object[] row);
  }

  /** Each joined row's bounds, and the values of a scanned row that they must hold. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Bounds(
      @Nullable Object[] lower,
      Expression startsBy,
      @Nullable Object[] upper,
      Expression lastsUntil) {}

  /** The sides of a comparison between the scanned row and the joined one. */
  private record Sides(RexNode own, RexNode theirs) {}

  private JoinMatcher(CubeRelation.Joined joined, List<RexNode> on, Interpreter interpreter) {
    this.joined = joined;
    rows = interpreter.run(joined.relation());
    conditions = on.stream().map(interpreter::compile).toList();
    List<Sides> equal = comparisons(on, Set.of(SqlKind.EQUALS));
    List<Expression> own = equal.stream().map(sides -> interpreter.compile(sides.own)).toList();
    // A lookup has an index on its key already.
    Scans.Index built =
        interpreter.indexOf(
            joined.relation(),
            equal.stream().map(sides -> RexUtil.shift(sides.theirs, -joined.offset())).toList());
    if (built == null) {
      Map<List<?>, Candidates> index = index(equal, bounds(on, interpreter), interpreter);
      candidates = row -> index.getOrDefault(ValueOrder.rowKey(values(own, row)), NONE).of(row);
    } else {
      candidates =
          row -> {
            int found = built.find(values(own, row));
            return found < 0 ? NONE.of(row) : new int[] {found};
          };
    }
  }

  /** The comparisons that are of some kinds when the joined row's side is put first. */
  private List<Sides> comparisons(List<RexNode> on, Set<SqlKind> kinds) {
    ImmutableBitSet theirs = ImmutableBitSet.range(joined.offset(), joined.end());
    List<Sides> found = new ArrayList<>();
    for (RexNode condition : on) {
      for (int side = 0; side < 2; side++) {
        if (kinds.contains(side == 0 ? condition.getKind() : condition.getKind().reverse())) {
          List<RexNode> operands = ((RexCall) condition).getOperands();
          Sides sides = new Sides(operands.get(1 - side), operands.get(side));
          if (theirs.contains(CubeRelation.inputs(sides.theirs))
              && !theirs.intersects(CubeRelation.inputs(sides.own))) {
            found.add(sides);
          }
        }
      }
    }
    return found;
  }

  private Map<List<?>, Candidates> index(
      List<Sides> equal, @Nullable Bounds bounds, Interpreter interpreter) {
    List<Expression> keys = equal.stream().map(sides -> interpreter.compile(sides.theirs)).toList();
    Map<List<?>, IntArrayList> byKey = new HashMap<>();
    @Nullable Object[] scratch = new Object[joined.end()];
    for (int number = 0; number < rows.size(); number++) {
      byKey
          .computeIfAbsent(
              ValueOrder.rowKey(values(keys, place(number, scratch))),
              unused -> new IntArrayList(1))
          .add(number);
    }
    Map<List<?>, Candidates> index = new HashMap<>();
    byKey.forEach((key, numbers) -> index.put(key, among(numbers.toIntArray(), bounds)));
    return index;
  }

  /** Null also if a bound fails, since another condition may guard it. */
  private @Nullable Bounds bounds(List<RexNode> on, Interpreter interpreter) {
    List<Sides> lower = comparisons(on, Set.of(SqlKind.LESS_THAN, SqlKind.LESS_THAN_OR_EQUAL));
    List<Sides> upper =
        comparisons(on, Set.of(SqlKind.GREATER_THAN, SqlKind.GREATER_THAN_OR_EQUAL));
    if (lower.isEmpty() || upper.isEmpty()) {
      return null;
    }
    try {
      return new Bounds(
          ofEachRow(interpreter.compile(lower.get(0).theirs)),
          interpreter.compile(lower.get(0).own),
          ofEachRow(interpreter.compile(upper.get(0).theirs)),
          interpreter.compile(upper.get(0).own));
    } catch (TidecubeException onlyIfReached) {
      return null;
    }
  }

  private static Candidates among(int[] numbers, @Nullable Bounds bounds) {
    if (bounds == null || numbers.length < MIN_ROWS_FOR_RANGES) {
      return row -> numbers;
    }
    Ranges ranges = new Ranges(numbers, bounds.lower, bounds.upper);
    return row -> {
      try {
        return ranges.around(bounds.startsBy.evaluate(row), bounds.lastsUntil.evaluate(row));
      } catch (TidecubeException onlyIfReached) {
        return numbers;
      }
    };
  }

  private @Nullable Object[] ofEachRow(Expression expression) {
    @Nullable Object[] scratch = new Object[joined.end()];
    @Nullable Object[] values = new Object[rows.size()];
    Arrays.setAll(values, number -> expression.evaluate(place(number, scratch)));
    return values;
  }

  /** Takes conditions that read nothing past the joined relation's columns. */
  static Attachment attach(CubeRelation.Joined joined, List<RexNode> on, Interpreter interpreter) {
    JoinMatcher matcher = new JoinMatcher(joined, on, interpreter);
    int width = joined.end() - joined.offset();
    List<Integer> inputs =
        RelOptUtil.InputFinder.bits(on, null).asList().stream()
            .filter(input -> input < joined.offset())
            .toList();
    // An outer join gives an event with no match the row of NULLs that comes last.
    List<Object[]> rows =
        new AbstractList<>() {
          @Override
          public Object[] get(int row) {
            return row < matcher.rows.size() ? matcher.rows.get(row) : new Object[width];
          }

          @Override
          public int size() {
            return matcher.rows.size() + 1;
          }
        };
    return new Attachment(
        joined.offset(), width, rows, new Computed(inputs, matcher::matches, null, null));
  }

  private int[] matches(@Nullable Object[] row) {
    IntArrayList found = new IntArrayList();
    for (int number : candidates.of(row)) {
      if (holds(place(number, row))) {
        found.add(number);
      }
    }
    return found.isEmpty() && joined.outer() ? new int[] {rows.size()} : found.toIntArray();
  }

  private boolean holds(@Nullable Object[] row) {
    for (Expression condition : conditions) {
      if (!Objects.equals(condition.evaluate(row), true)) {
        return false;
      }
    }
    return true;
  }

  private @Nullable Object[] place(int number, @Nullable Object[] row) {
    System.arraycopy(rows.get(number), 0, row, joined.offset(), joined.end() - joined.offset());
    return row;
  }

  private static @Nullable Object[] values(List<Expression> expressions, @Nullable Object[] row) {
    @Nullable Object[] values = new Object[expressions.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = expressions.get(i).evaluate(row);
    }
    return values;
  }
}
