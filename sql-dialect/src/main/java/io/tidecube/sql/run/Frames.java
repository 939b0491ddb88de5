package io.tidecube.sql.run;

import io.tidecube.sql.Expression;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.function.Calls;
import io.tidecube.sql.value.Interval;
import io.tidecube.sql.value.ValueErrors;
import io.tidecube.sql.value.ValueOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.jspecify.annotations.Nullable;

/** Sorts a window's partitions, and finds each row's peers and frame. */
final class Frames {
  /**
   * One end of a frame.
   *
   * @param rows how far the end lies after the current row, in a frame of rows or groups
   * @param target in a RANGE with an offset, the key at this end of a row's frame
   * @param key the sort key in the type of the target
   */
  private record Bound(
      RexWindowBound kind, long rows, @Nullable Expression target, @Nullable Expression key) {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared or hashed.
  private record Keyed(Object[] keys, Object[] row) {}

  private final Interpreter interpreter;
  private final RexWindow window;
  private final boolean groups;
  private final Expression[] keys;
  private final Comparator<Object[]> order;
  private final Bound lower;
  private final Bound upper;

  Frames(Interpreter interpreter, RexWindow window, boolean groups) {
    this.interpreter = interpreter;
    this.window = window;
    this.groups = groups;
    List<RelFieldCollation> collation = new ArrayList<>();
    for (RexFieldCollation key : window.orderKeys) {
      collation.add(
          new RelFieldCollation(collation.size(), key.getDirection(), key.getNullDirection()));
    }
    keys =
        window.orderKeys.stream()
            .map(key -> interpreter.compile(key.left))
            .toArray(Expression[]::new);
    order = ValueOrder.checked(ValueOrder.rows(collation), interpreter.checkCancelled());
    lower = bound(window.getLowerBound());
    upper = bound(window.getUpperBound());
  }

  private Bound bound(RexWindowBound bound) {
    RexNode offset = bound.getOffset();
    if (offset == null) {
      return new Bound(bound, 0, null, null);
    }
    Object value =
        RelOptUtil.InputFinder.bits(offset).isEmpty() ? interpreter.constant(offset) : null;
    if (value == null
        || (value instanceof Interval span
            ? span.span().isNegative()
            : ((Number) value).doubleValue() < 0)) {
      throw ValueErrors.invalid(
          "a frame's offset must be a constant that is neither null nor negative");
    }
    if (window.isRows()) {
      long rows = Math.min((Long) value, Integer.MAX_VALUE);
      return new Bound(bound, bound.isPreceding() ? -rows : rows, null, null);
    }
    RexFieldCollation sortKey = window.orderKeys.get(0);
    RexNode key =
        Calls.typeOf(sortKey.left).isInteger()
            ? Calls.cast(sortKey.left, SqlType.NUMERIC)
            : sortKey.left;
    boolean subtract = bound.isPreceding() != sortKey.getDirection().isDescending();
    RexNode target = Calls.function(subtract ? "-" : "+", List.of(key, offset));
    return new Bound(
        bound,
        0,
        interpreter.compile(target),
        interpreter.compile(Calls.cast(key, Calls.typeOf(target))));
  }

  Partition sorted(List<Object[]> rows) {
    List<Keyed> keyed = new ArrayList<>(rows.size());
    interpreter
        .checked(rows)
        .forEach(row -> keyed.add(new Keyed(Compiler.evaluateAll(keys, row), row)));
    keyed.sort(Comparator.comparing(Keyed::keys, order));
    return new Partition(keyed);
  }

  /** The rows of one partition, by their positions in its order. */
  final class Partition {
    private final List<Keyed> rows;
    private final int[] groupOf;
    private final List<Integer> groupStarts = new ArrayList<>();

    private Partition(List<Keyed> rows) {
      this.rows = rows;
      groupOf = new int[rows.size()];
      for (int i = 0; i < rows.size(); i++) {
        if (i == 0 || order.compare(rows.get(i - 1).keys, rows.get(i).keys) != 0) {
          groupStarts.add(i);
        }
        groupOf[i] = groupStarts.size() - 1;
      }
    }

    Object[] row(int index) {
      return rows.get(index).row;
    }

    /** How many groups of peers come before the row's. */
    int group(int index) {
      return groupOf[index];
    }

    int firstPeer(int index) {
      return groupStart(groupOf[index]);
    }

    int afterPeers(int index) {
      return groupStart(groupOf[index] + 1L);
    }

    private int groupStart(long group) {
      return group >= groupStarts.size() ? rows.size() : groupStarts.get((int) Math.max(0, group));
    }

    int start(int index) {
      return position(lower, index, 0);
    }

    /** The position just after the row's frame. */
    int end(int index) {
      return position(upper, index, 1);
    }

    /** Whether EXCLUDE leaves a position in a row's frame. */
    boolean includes(int index, int other) {
      boolean peer = groupOf[index] == groupOf[other];
      return switch (window.getExclude()) {
        case EXCLUDE_NO_OTHER -> true;
        case EXCLUDE_CURRENT_ROW -> index != other;
        case EXCLUDE_GROUP -> !peer;
        case EXCLUDE_TIES -> !peer || index == other;
      };
    }

    /** The first position at the bound if {@code past} is 0, or beyond it if 1. */
    private int position(Bound bound, int index, int past) {
      if (bound.kind.isUnbounded()) {
        return bound.kind.isPreceding() ? 0 : rows.size();
      }
      if (window.isRows() && !groups) {
        return (int) Math.max(0, Math.min(rows.size(), index + bound.rows + past));
      }
      if (bound.target == null || bound.key == null) {
        return groupStart(groupOf[index] + bound.rows + past);
      }
      Object[] target = {bound.target.evaluate(row(index))};
      int low = 0;
      int high = rows.size();
      while (low < high) {
        int middle = (low + high) >>> 1;
        if (Integer.signum(order.compare(new Object[] {bound.key.evaluate(row(middle))}, target))
            < past) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return low;
    }
  }
}
