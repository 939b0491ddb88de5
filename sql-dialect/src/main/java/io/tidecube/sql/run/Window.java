package io.tidecube.sql.run;

import io.tidecube.sql.Expression;
import io.tidecube.sql.aggregate.AggregateOperator;
import io.tidecube.sql.aggregate.Aggregation;
import io.tidecube.sql.aggregate.Aggregator;
import io.tidecube.sql.aggregate.WindowFunction;
import io.tidecube.sql.aggregate.WindowOperator;
import io.tidecube.sql.value.ValueErrors;
import io.tidecube.sql.value.ValueOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindowExclusion;
import org.jspecify.annotations.Nullable;

/** Computes one window function for every row. */
final class Window {
  private final Interpreter interpreter;
  private final RexOver over;
  private final WindowOperator.Form form;
  private final Expression[] arguments;
  private long steps;

  Window(Interpreter interpreter, RexOver over) {
    this.interpreter = interpreter;
    this.over = over;
    this.form = ((WindowOperator) over.getAggOperator()).form();
    this.arguments = compile(over.getOperands().stream());
  }

  private Expression[] compile(Stream<RexNode> nodes) {
    return nodes.map(interpreter::compile).toArray(Expression[]::new);
  }

  /** Writes each row's result into one of its columns. */
  void fill(List<Object[]> rows, int column) {
    Expression[] keys = compile(over.getWindow().partitionKeys.stream());
    Map<List<?>, List<Object[]>> partitions = new HashMap<>();
    for (Object[] row : interpreter.checked(rows)) {
      partitions
          .computeIfAbsent(
              ValueOrder.rowKey(Compiler.evaluateAll(keys, row)), unused -> new ArrayList<>())
          .add(row);
    }
    Frames frames = new Frames(interpreter, over.getWindow(), form.groups());
    for (List<Object[]> members : partitions.values()) {
      Frames.Partition partition = frames.sorted(members);
      Object[][] values = new Object[members.size()][];
      for (int i = 0; i < values.length; i++) {
        interpreter.step(++steps);
        values[i] = Compiler.evaluateAll(arguments, partition.row(i));
      }
      if (form.function() instanceof WindowFunction function) {
        for (int i = 0; i < values.length; i++) {
          interpreter.step(++steps);
          partition.row(i)[column] = value(function, partition, values, i);
        }
      } else {
        aggregate(partition, values, column);
      }
    }
  }

  /** A frame that only grew at its end since the last row carries on from that row's state. */
  private void aggregate(Frames.Partition partition, Object[][] values, int column) {
    int count = arguments.length - (form.filtered() ? 1 : 0);
    Aggregation aggregation =
        Aggregation.of(
            (AggregateOperator) form.function(),
            over.isDistinct(),
            RexUtil.types(over.getOperands().subList(0, count)));
    boolean excludes = over.getWindow().getExclude() != RexWindowExclusion.EXCLUDE_NO_OTHER;
    Aggregator state = aggregation.newAggregator(interpreter.checkCancelled());
    Object result = state.result();
    int from = 0;
    int to = 0;
    for (int i = 0; i < values.length; i++) {
      // The result of a long frame can take as long as the frame.
      interpreter.step(to - from > 1024 ? 0 : ++steps);
      int start = partition.start(i);
      int end = Math.max(start, partition.end(i));
      boolean restarts = excludes || start != from || end < to;
      if (restarts) {
        state = aggregation.newAggregator(interpreter.checkCancelled());
        from = start;
        to = start;
      }
      boolean changes = restarts || to < end;
      for (; to < end; to++) {
        interpreter.step(++steps);
        if (partition.includes(i, to) && (!form.filtered() || Compiler.isTrue(values[to][count]))) {
          state.add(Arrays.copyOf(values[to], count), 1);
        }
      }
      result = changes ? state.result() : result;
      partition.row(i)[column] = result;
    }
  }

  private @Nullable Object value(
      WindowFunction function, Frames.Partition partition, Object[][] values, int i) {
    int size = values.length;
    Object[] own = values[function == WindowFunction.NTILE ? 0 : i];
    Long count =
        own.length > function.countArgument()
            ? (Long) own[function.countArgument()]
            : Long.valueOf(1);
    if (count == null) {
      return null;
    }
    if (count <= 0 && (function == WindowFunction.NTILE || function == WindowFunction.NTH_VALUE)) {
      throw ValueErrors.invalid(
          "argument of " + function.name().toLowerCase(Locale.ROOT) + " must be greater than zero");
    }
    return switch (function) {
      case ROW_NUMBER -> i + 1L;
      case RANK -> partition.firstPeer(i) + 1L;
      case DENSE_RANK -> partition.group(i) + 1L;
      case PERCENT_RANK -> (double) partition.firstPeer(i) / Math.max(1, size - 1);
      case CUME_DIST -> (double) partition.afterPeers(i) / size;
      case NTILE -> tile(i, size, count);
      case LAG, LEAD -> {
        long at = function == WindowFunction.LAG ? i - count : i + count;
        yield at >= 0 && at < size ? values[(int) at][0] : own.length > 2 ? own[2] : null;
      }
      case FIRST_VALUE, NTH_VALUE -> nth(partition, values, i, count, false);
      case LAST_VALUE -> nth(partition, values, i, count, true);
    };
  }

  /** The first tiles each take one of the rows that are left over. */
  private static long tile(int index, int size, long tiles) {
    long small = size / tiles;
    long inLargeTiles = size % tiles * (small + 1);
    return 1
        + (index < inLargeTiles
            ? index / (small + 1)
            : size % tiles + (index - inLargeTiles) / small);
  }

  private @Nullable Object nth(
      Frames.Partition partition, Object[][] values, int row, long nth, boolean fromEnd) {
    int start = partition.start(row);
    int end = partition.end(row);
    long left = nth;
    for (int step = 0; step < end - start; step++) {
      interpreter.step(++steps);
      int at = fromEnd ? end - 1 - step : start + step;
      if (partition.includes(row, at) && --left == 0) {
        return values[at][0];
      }
    }
    return null;
  }
}
