package io.tidecube.sql.run;

import io.tidecube.sql.aggregate.Aggregation;
import io.tidecube.sql.aggregate.Aggregator;
import io.tidecube.sql.value.ValueOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.util.ImmutableBitSet;

/** Hash aggregation, once for each grouping set. */
final class Grouping {
  @SuppressWarnings("ArrayRecordComponent") // Never compared or hashed.
  private record Group(Object[] firstRow, Aggregator[] aggregators) {}

  private final Interpreter interpreter;
  private final Aggregate aggregate;
  private final List<AggregateCall> calls;
  private final List<Aggregation> aggregations;

  Grouping(Interpreter interpreter, Aggregate aggregate) {
    this.interpreter = interpreter;
    this.aggregate = aggregate;
    this.calls =
        aggregate.getAggCallList().stream().filter(call -> !Aggregation.isGrouping(call)).toList();
    this.aggregations =
        calls.stream()
            .map(call -> Aggregation.of(call, aggregate.getInput().getRowType()))
            .toList();
  }

  List<Object[]> rows(List<Object[]> input) {
    List<Object[]> rows = new ArrayList<>();
    for (ImmutableBitSet set : aggregate.getGroupSets()) {
      for (Group group : groups(input, set.asList())) {
        interpreter.add(
            rows,
            Aggregation.row(aggregate, set, pick(group.firstRow, set.asList()), group.aggregators));
      }
    }
    return rows;
  }

  private Collection<Group> groups(List<Object[]> input, List<Integer> keys) {
    Map<List<?>, Group> groups = new LinkedHashMap<>();
    if (keys.isEmpty()) {
      groups.put(List.of(), newGroup(new Object[0]));
    }
    long steps = 0;
    for (Object[] row : input) {
      interpreter.step(++steps);
      Group group =
          groups.computeIfAbsent(ValueOrder.rowKey(pick(row, keys)), unused -> newGroup(row));
      for (int i = 0; i < calls.size(); i++) {
        AggregateCall call = calls.get(i);
        if (!call.hasFilter() || Compiler.isTrue(row[call.filterArg])) {
          group.aggregators[i].add(pick(row, call.getArgList()), 1);
        }
      }
    }
    return groups.values();
  }

  private Group newGroup(Object[] row) {
    return new Group(
        row,
        aggregations.stream()
            .map(aggregation -> aggregation.newAggregator(interpreter.checkCancelled()))
            .toArray(Aggregator[]::new));
  }

  private static Object[] pick(Object[] row, List<Integer> columns) {
    Object[] picked = new Object[columns.size()];
    Arrays.setAll(picked, i -> row[columns.get(i)]);
    return picked;
  }
}
