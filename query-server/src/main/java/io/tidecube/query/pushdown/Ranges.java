package io.tidecube.query.pushdown;

import io.tidecube.sql.value.ValueOrder;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of a relation whose bounds may hold a value. Rows are ordered by their lower
 * bounds, and a tree over them has the greatest upper bound below each node.
 */
final class Ranges {
  private final int[] rows;
  private final @Nullable Object[] lowest;
  private final @Nullable Object[] highest;
  private final int leaves;

  /**
   * Takes some rows, and each row's bounds, which count as within it. A NULL bound holds no value.
   */
  Ranges(int[] among, @Nullable Object[] lower, @Nullable Object[] upper) {
    rows = IntStream.of(among).filter(row -> lower[row] != null && upper[row] != null).toArray();
    IntArrays.mergeSort(rows, (a, b) -> ValueOrder.compare(lower[a], lower[b]));
    leaves = HashCommon.nextPowerOfTwo(Math.max(1, rows.length));
    lowest = new Object[2 * leaves];
    highest = new Object[2 * leaves];
    for (int i = 0; i < rows.length; i++) {
      lowest[leaves + i] = lower[rows[i]];
      highest[leaves + i] = upper[rows[i]];
    }
    for (int node = leaves - 1; node > 0; node--) {
      Object left = highest[2 * node];
      Object right = highest[2 * node + 1];
      lowest[node] = lowest[2 * node];
      highest[node] = (right == null || ValueOrder.compare(left, right) >= 0) ? left : right;
    }
  }

  /** In order, the rows that start at or before one value and end at or after another. */
  int[] around(@Nullable Object startsBy, @Nullable Object lastsUntil) {
    IntArrayList found = new IntArrayList();
    if (startsBy != null && lastsUntil != null) {
      search(1, startsBy, lastsUntil, found);
    }
    found.sort(null);
    return found.toIntArray();
  }

  private void search(int node, Object startsBy, Object lastsUntil, IntArrayList found) {
    if (lowest[node] == null
        || ValueOrder.compare(lowest[node], startsBy) > 0
        || ValueOrder.compare(highest[node], lastsUntil) < 0) {
      return;
    }
    if (node >= leaves) {
      found.add(rows[node - leaves]);
    } else {
      search(2 * node, startsBy, lastsUntil, found);
      search(2 * node + 1, startsBy, lastsUntil, found);
    }
  }
}
