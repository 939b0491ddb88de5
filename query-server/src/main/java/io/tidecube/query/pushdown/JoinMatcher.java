package io.tidecube.query.pushdown;

import io.tidecube.query.scan.Attachment;
import io.tidecube.query.scan.Computed;
import io.tidecube.sql.Expression;
import io.tidecube.sql.run.Interpreter;
import io.tidecube.sql.run.Scans;
import io.tidecube.sql.value.ValueOrder;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of a joined relation that match a scanned row, by hash where there are equalities.
 */
final class JoinMatcher {
  private final CubeRelation.Joined joined;
  private final List<Object[]> rows;
  private final List<Expression> conditions;
  private final List<Expression> ownKeys = new ArrayList<>();
  private final Map<List<?>, IntArrayList> index = new HashMap<>();

  /** Takes the place of the hash, for the key of a lookup. */
  private final Scans.@Nullable Index built;

  private JoinMatcher(CubeRelation.Joined joined, List<RexNode> on, Interpreter interpreter) {
    this.joined = joined;
    rows = interpreter.run(joined.relation());
    conditions = on.stream().map(interpreter::compile).toList();
    ImmutableBitSet theirs = ImmutableBitSet.range(joined.offset(), joined.end());
    List<Expression> theirKeys = new ArrayList<>();
    List<RexNode> theirNodes = new ArrayList<>();
    for (RexNode condition : on) {
      for (int side = 0; condition.isA(SqlKind.EQUALS) && side < 2; side++) {
        List<RexNode> operands = ((RexCall) condition).getOperands();
        if (theirs.contains(CubeRelation.inputs(operands.get(side)))
            && !theirs.intersects(CubeRelation.inputs(operands.get(1 - side)))) {
          theirKeys.add(interpreter.compile(operands.get(side)));
          theirNodes.add(RexUtil.shift(operands.get(side), -joined.offset()));
          ownKeys.add(interpreter.compile(operands.get(1 - side)));
        }
      }
    }
    built = interpreter.indexOf(joined.relation(), theirNodes);
    @Nullable Object[] row = new Object[joined.end()];
    for (int number = 0; built == null && number < rows.size(); number++) {
      index
          .computeIfAbsent(key(theirKeys, place(number, row)), unused -> new IntArrayList(1))
          .add(number);
    }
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
    for (int number : candidates(row)) {
      place(number, row);
      if (conditions.stream()
          .allMatch(condition -> Objects.equals(condition.evaluate(row), true))) {
        found.add(number);
      }
    }
    return found.isEmpty() && joined.outer() ? new int[] {rows.size()} : found.toIntArray();
  }

  private int[] candidates(@Nullable Object[] row) {
    if (built == null) {
      return index.getOrDefault(key(ownKeys, row), new IntArrayList()).toIntArray();
    }
    int found = built.find(ownKeys.stream().map(key -> key.evaluate(row)).toArray());
    return found < 0 ? new int[0] : new int[] {found};
  }

  private @Nullable Object[] place(int number, @Nullable Object[] row) {
    System.arraycopy(rows.get(number), 0, row, joined.offset(), joined.end() - joined.offset());
    return row;
  }

  private static List<?> key(List<Expression> keys, @Nullable Object[] row) {
    return ValueOrder.rowKey(keys.stream().map(key -> key.evaluate(row)).toArray());
  }
}
