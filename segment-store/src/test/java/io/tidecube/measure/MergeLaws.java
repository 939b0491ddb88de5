package io.tidecube.measure;

import io.tidecube.column.Column;
import io.tidecube.column.Selection;
import io.tidecube.kernel.GroupedRows;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Runs a measure whole, and through random trees of splits and merges, with empty parts. */
final class MergeLaws {
  private MergeLaws() {}

  /** Each row holds the measure's inputs, and its group is the row's number modulo the groups. */
  static Accumulator whole(Measure measure, List<Object[]> rows, int groups) {
    return leaf(measure, rows, IntStream.range(0, rows.size()).boxed().toList(), groups);
  }

  static Accumulator throughRandomTree(
      Measure measure, List<Object[]> rows, int groups, Random random) {
    List<Integer> order = new ArrayList<>(IntStream.range(0, rows.size()).boxed().toList());
    if (random.nextBoolean()) {
      Collections.shuffle(order, random);
    }
    return tree(measure, rows, order, groups, 1 + random.nextInt(4), random);
  }

  private static Accumulator tree(
      Measure measure,
      List<Object[]> rows,
      List<Integer> mine,
      int groups,
      int depth,
      Random random) {
    int own = depth == 0 ? mine.size() : random.nextInt(mine.size() / 4 + 1);
    Accumulator merged = leaf(measure, rows, mine.subList(0, own), groups);
    GroupedRows all = new GroupedRows(Selection.all(groups), Selection.all(groups).rows(), groups);
    for (int from = own, children = depth == 0 ? 0 : 3; children > 0; children--) {
      int to = children == 1 ? mine.size() : from + random.nextInt(mine.size() - from + 1);
      Accumulator child = tree(measure, rows, mine.subList(from, to), groups, depth - 1, random);
      if (random.nextInt(4) == 0) {
        merged.mergeFrom(child, all);
      } else {
        merged.merge(child.write(all.selection()), all);
      }
      from = to;
    }
    return merged;
  }

  private static Accumulator leaf(
      Measure measure, List<Object[]> rows, List<Integer> mine, int groups) {
    Accumulator accumulator = measure.newAccumulator();
    if (mine.size() % 2 == 1) {
      // One that was used and cleared must be as good as new.
      add(accumulator, measure, rows, IntStream.range(0, rows.size()).boxed().toList(), groups + 1);
      accumulator.write(Selection.all(groups));
      accumulator.clear();
    }
    add(accumulator, measure, rows, mine, groups);
    return accumulator;
  }

  private static void add(
      Accumulator accumulator,
      Measure measure,
      List<Object[]> rows,
      List<Integer> mine,
      int groups) {
    List<Column> inputs =
        IntStream.range(0, measure.inputs().size())
            .<Column>mapToObj(
                input ->
                    Column.of(
                        measure.inputs().get(input).type(),
                        mine.stream().map(row -> rows.get(row)[input]).toList()))
            .toList();
    accumulator.add(
        inputs,
        new GroupedRows(
            Selection.all(mine.size()),
            mine.stream().mapToInt(row -> row % groups).toArray(),
            groups));
  }
}
