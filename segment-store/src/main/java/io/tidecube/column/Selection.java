package io.tidecube.column;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A list of row numbers: the first {@link #count()} of {@link #rows()}, which nobody changes. */
public final class Selection {
  private static volatile Selection longestAll = new Selection(new int[0], 0);

  private final int[] rows;
  private final int count;
  private final boolean all;

  public Selection(int[] rows, int count) {
    this(rows, count, false);
  }

  private Selection(int[] rows, int count, boolean all) {
    this.rows = rows;
    this.count = count;
    this.all = all;
  }

  public static Selection all(int count) {
    Selection all = longestAll;
    if (all.count < count) {
      all = range(0, HashCommon.nextPowerOfTwo(count));
      longestAll = all;
    }
    return new Selection(all.rows, count, true);
  }

  public static Selection range(int from, int to) {
    int[] rows = new int[to - from];
    for (int i = 0; i < rows.length; i++) {
      rows[i] = from + i;
    }
    return new Selection(rows, rows.length);
  }

  /** Sorts row numbers into groups, in order. A row whose group is negative is left out. */
  public static List<Selection> split(int[] groupOfRow, int groups) {
    int[] counts = new int[groups];
    for (int group : groupOfRow) {
      if (group >= 0) {
        counts[group]++;
      }
    }
    int[][] rows = new int[groups][];
    Arrays.setAll(rows, group -> new int[counts[group]]);
    for (int row = groupOfRow.length - 1; row >= 0; row--) {
      int group = groupOfRow[row];
      if (group >= 0) {
        rows[group][--counts[group]] = row;
      }
    }
    return Arrays.stream(rows).map(each -> new Selection(each, each.length)).toList();
  }

  /** Whether this came from {@link #all}, so that a loop can skip the look at {@link #row}. */
  public boolean isAll() {
    return all;
  }

  public int[] rows() {
    return rows;
  }

  public int count() {
    return count;
  }

  public int row(int index) {
    return rows[index];
  }

  public int[] gather(int[] values) {
    int[] gathered = new int[count];
    for (int i = 0; i < count; i++) {
      gathered[i] = values[rows[i]];
    }
    return gathered;
  }

  public long[] gather(long[] values) {
    long[] gathered = new long[count];
    for (int i = 0; i < count; i++) {
      gathered[i] = values[rows[i]];
    }
    return gathered;
  }

  /** The opposite of gathering, into so many rows. May give back the same array. */
  public int[] scatter(int[] values, int size) {
    if (all && values.length >= size) {
      return values;
    }
    int[] scattered = new int[size];
    for (int i = 0; i < count; i++) {
      scattered[rows[i]] = values[i];
    }
    return scattered;
  }

  /** The selected NULL marks, or null when none is set. */
  public boolean @Nullable [] gatherNulls(boolean @Nullable [] nulls) {
    if (nulls == null) {
      return null;
    }
    boolean[] gathered = new boolean[count];
    boolean any = false;
    for (int i = 0; i < count; i++) {
      gathered[i] = nulls[rows[i]];
      any |= gathered[i];
    }
    return any ? gathered : null;
  }
}
