package io.tidecube.measure;

import io.tidecube.column.Selection;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.Arrays;

/**
 * Numbers the pairs of cell and key that a {@link TopNCounter} has seen. Most rankings have one
 * cell, so cell 0 is indexed directly by key; the others are hashed.
 */
final class TopNEntries {
  /** Each key's entry in cell 0 plus one, or 0. */
  private int[] direct = IntArrays.EMPTY_ARRAY;

  private final Long2IntOpenHashMap hashed = new Long2IntOpenHashMap(0);

  /** Each entry's cell, as far as the last that is not in cell 0. */
  private int[] cells = IntArrays.EMPTY_ARRAY;

  private int[] keys = new int[16];
  private int size;
  private int cellCount = 1;

  /** The entries ordered by cell, and where each cell's start. Valid while the size stands. */
  private int[] byCell = IntArrays.EMPTY_ARRAY;

  private int[] cellStarts = IntArrays.EMPTY_ARRAY;

  int size() {
    return size;
  }

  int key(int entry) {
    return keys[entry];
  }

  int of(int cell, int key) {
    if (size == keys.length) {
      keys = Arrays.copyOf(keys, size * 2);
    }
    if (cell != 0) {
      return ofHashed(cell, key);
    }
    if (key >= direct.length) {
      direct = Arrays.copyOf(direct, Math.max(key + 1, direct.length * 2));
    }
    // Whether a key is new is as good as random, so this does not branch on it.
    int known = direct[key];
    int isNew = (known - 1) >>> 31;
    keys[size] = key;
    size += isNew;
    known += isNew * size;
    direct[key] = known;
    return known - 1;
  }

  private int ofHashed(int cell, int key) {
    int known = hashed.putIfAbsent((long) cell << 32 | key, size + 1);
    if (known != 0) {
      return known - 1;
    }
    cells = IntArrays.grow(cells, size + 1);
    cells[size] = cell;
    cellCount = Math.max(cellCount, cell + 1);
    keys[size] = key;
    return size++;
  }

  Selection inCell(int cell) {
    if (cellCount == 1 || cell >= cellCount) {
      return Selection.all(cell == 0 ? size : 0);
    }
    if (byCell.length != size) {
      cells = IntArrays.grow(cells, size);
      cellStarts = new int[cellCount + 2];
      for (int entry = 0; entry < size; entry++) {
        cellStarts[cells[entry] + 2]++;
      }
      Arrays.parallelPrefix(cellStarts, Integer::sum);
      byCell = new int[size];
      for (int entry = 0; entry < size; entry++) {
        byCell[cellStarts[cells[entry] + 1]++] = entry;
      }
    }
    int[] entries = Arrays.copyOfRange(byCell, cellStarts[cell], cellStarts[cell + 1]);
    return new Selection(entries, entries.length);
  }

  void clear() {
    for (int entry = 0; entry < size; entry++) {
      if (keys[entry] < direct.length) {
        direct[keys[entry]] = 0;
      }
    }
    hashed.clear();
    cells = IntArrays.EMPTY_ARRAY;
    byCell = IntArrays.EMPTY_ARRAY;
    cellCount = 1;
    size = 0;
  }

  long retainedBytes() {
    return ((long) direct.length + keys.length + cells.length + byCell.length) * Integer.BYTES
        + hashed.size() * 24L;
  }
}
