package io.tidecube.parquet;

import io.tidecube.column.ByteReader;
import io.tidecube.column.BytesColumn;

/**
 * A column of {@link ColumnType#INTS} as a Parquet LIST. A page has one <em>slot</em> for each int,
 * and one for each empty list.
 */
final class IntLists {
  private IntLists() {}

  /** Writes repetition levels, definition levels and values, and gives the number of slots. */
  static int write(BytesColumn column, Page page) {
    int[] offsets = column.offsets();
    int ints = (offsets[column.size()] - offsets[0]) / Integer.BYTES;
    int slots = ints;
    for (int row = 0; row < column.size(); row++) {
      slots += column.length(row) == 0 ? 1 : 0;
    }
    boolean[] starts = new boolean[slots];
    boolean[] empty = slots == ints ? null : new boolean[slots];
    for (int row = 0, slot = 0; row < column.size(); row++) {
      starts[slot] = true;
      if (empty != null) {
        empty[slot] = column.length(row) == 0;
      }
      slot += Math.max(1, column.length(row) / Integer.BYTES);
    }
    Runs.writeLevels(slots, starts, page.out());
    Runs.writeLevels(slots, empty, page.out());
    Planes.writeInts(column.data(), offsets[0], ints, page);
    return slots;
  }

  static BytesColumn read(int rows, int slots, ByteReader page) {
    int[] offsets = Runs.readZeroLevels(slots, rows, page);
    boolean[] empty = Runs.readLevels(slots, page);
    offsets[rows] = slots;
    for (int row = 0, emptyBefore = 0; row <= rows; row++) {
      int slot = offsets[row];
      offsets[row] = (slot - emptyBefore) * Integer.BYTES;
      emptyBefore += empty != null && row < rows && empty[slot] ? 1 : 0;
    }
    return new BytesColumn(
        rows, Planes.readInts(offsets[rows] / Integer.BYTES, page), offsets, null);
  }
}
