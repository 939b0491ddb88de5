package io.tidecube.measure;

import io.tidecube.column.ByteWriter;
import io.tidecube.column.BytesColumn;
import io.tidecube.column.Column;
import io.tidecube.column.Ints;
import io.tidecube.column.Selection;
import io.tidecube.kernel.GroupedRows;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A measure whose state is a set of entries, such as ids or sketch buckets, and is stored as {@link
 * ColumnType#INTS}.
 *
 * <p>Most groups hold very few, so entries go to one log that all groups share, with no object per
 * group. A group that outgrows the limit of a list gets a full form {@code F} of its own.
 */
abstract class GrowingAccumulator<F> implements Accumulator {
  private static final int MIN_LOG_TO_SETTLE = 1 << 21;
  private static final int MIN_ENTRIES_FOR_RADIX_SORT = 64;
  private static final int SHORT_INTS = 3;
  private static final int SHORT_BYTES = SHORT_INTS * Integer.BYTES;
  private static final int SHORT_BATCH_ROWS = 512;

  private final int listLimit;
  private int[] logGroups = IntArrays.EMPTY_ARRAY;
  private int[] log = IntArrays.EMPTY_ARRAY;
  private int logSize;
  private int settledSize;
  private int groupCount;

  /** Each group's entries in the log, or the complement of its place among the full forms. */
  private int[] listSizes = IntArrays.EMPTY_ARRAY;

  private final List<F> fullForms = new ArrayList<>();

  /** Where each group's entries start in the log, or null when it has changed since it settled. */
  private int @Nullable [] starts;

  GrowingAccumulator(int listLimit) {
    this.listLimit = listLimit;
  }

  abstract F newFullForm();

  abstract void addTo(F full, int entry);

  abstract void addAll(F full, F other);

  abstract long bytesOf(F full);

  /** Merges a stored state, which may be empty. */
  abstract void mergeState(int group, byte[] state, int from, int to);

  /**
   * Merges the ints of many states of one to three each. Beside each int is its group, or for the
   * first of a state the group's complement.
   */
  abstract void mergeShortStates(int[] groups, int[] stored, int count);

  /** Writes ascending entries. */
  abstract void writeList(int[] entries, int from, int to, ByteWriter out);

  abstract void writeFull(F full, ByteWriter out);

  abstract Object finishList(int[] entries, int from, int to);

  abstract Object finishFull(F full);

  /** The one entry that stands for two in ascending order, or -1 if they must stay apart. */
  int combine(int entry, int next) {
    return entry == next ? entry : -1;
  }

  /** Must precede {@link #put} for each batch. */
  final void begin(GroupedRows rows) {
    groupCount = Math.max(groupCount, rows.groupCount());
    listSizes = IntArrays.grow(listSizes, groupCount);
    if (logSize > Math.max(MIN_LOG_TO_SETTLE, settledSize * 4L)) {
      settle();
    }
    starts = null;
  }

  /** Adds an entry, which is never -1. */
  final void put(int group, int entry) {
    if (!staysList(group, 1)) {
      addTo(fullForm(group), entry);
      return;
    }
    reserve(group, 1);
    logGroups[logSize] = group;
    log[logSize++] = entry;
  }

  /** Adds a {@link GapList} to a group for which {@link #staysList} holds. */
  final void putGaps(int group, byte[] state, int from, int to) {
    reserve(group, (to - from) / Integer.BYTES);
    int size = logSize;
    for (int at = from, entry = -1; at < to; at += Integer.BYTES) {
      entry += Ints.get(state, at);
      logGroups[size] = group;
      log[size++] = entry;
    }
    logSize = size;
  }

  private void reserve(int group, int entries) {
    if (log.length - logSize < entries) {
      log = IntArrays.grow(log, Math.addExact(logSize, entries + 16));
      logGroups = IntArrays.ensureCapacity(logGroups, log.length);
    }
    listSizes[group] += entries;
  }

  final boolean staysList(int group, int moreEntries) {
    return listSizes[group] >= 0 && listSizes[group] <= listLimit - moreEntries;
  }

  /** The group's full form, made on first use. Its logged entries follow when the log settles. */
  final F fullForm(int group) {
    if (listSizes[group] >= 0) {
      adopt(group, newFullForm());
    }
    return fullForms.get(~listSizes[group]);
  }

  final @Nullable F fullFormIfAny(int group) {
    return listSizes[group] < 0 ? fullForms.get(~listSizes[group]) : null;
  }

  private void adopt(int group, F full) {
    listSizes[group] = ~fullForms.size();
    fullForms.add(full);
  }

  @Override
  public final void merge(List<Column> state, GroupedRows rows) {
    begin(rows);
    BytesColumn column = (BytesColumn) state.get(0).plain();
    int[] offsets = column.offsets();
    int[] longer = new int[Math.min(rows.count(), SHORT_BATCH_ROWS)];
    int[] groups = new int[longer.length * SHORT_INTS];
    int[] stored = new int[groups.length];
    for (int start = 0; start < rows.count(); start += SHORT_BATCH_ROWS) {
      int end = Math.min(rows.count(), start + SHORT_BATCH_ROWS);
      long counts = layOut(column, rows, start, end, groups, stored, longer);
      mergeShortStates(groups, stored, (int) counts);
      for (int i = 0; i < (int) (counts >>> Integer.SIZE); i++) {
        int row = rows.row(longer[i]);
        mergeState(rows.group(longer[i]), column.data(), offsets[row], offsets[row + 1]);
      }
    }
  }

  /**
   * A loop over each short state would mispredict its end, so their ints are laid out flat, with no
   * branch. The indexes of the other states are listed.
   *
   * @return the number of those, above the number of ints
   */
  private static long layOut(
      BytesColumn column,
      GroupedRows rows,
      int start,
      int end,
      int[] groups,
      int[] stored,
      int[] longer) {
    int[] offsets = column.offsets();
    byte[] data =
        column.data().length < SHORT_BYTES
            ? Arrays.copyOf(column.data(), SHORT_BYTES)
            : column.data();
    int[] selected = rows.selection().rows();
    int[] groupOf = rows.groups();
    int lastStart = data.length - SHORT_BYTES;
    int ints = 0;
    int others = 0;
    for (int i = start; i < end; i++) {
      int group = groupOf[i];
      int from = offsets[selected[i]];
      int length = offsets[selected[i] + 1] - from;
      int other = ((SHORT_BYTES - length) | (lastStart - from)) >> 31;
      from &= ~other;
      groups[ints] = ~group;
      groups[ints + 1] = group;
      groups[ints + 2] = group;
      stored[ints] = Ints.get(data, from);
      stored[ints + 1] = Ints.get(data, from + Integer.BYTES);
      stored[ints + 2] = Ints.get(data, from + 2 * Integer.BYTES);
      ints += (length >>> 2) & ~other;
      longer[others] = i;
      others -= other;
    }
    return (long) others << Integer.SIZE | ints;
  }

  @Override
  @SuppressWarnings("unchecked") // Accumulators of one measure have one class.
  public final void mergeFrom(Accumulator other, GroupedRows groups) {
    begin(groups);
    GrowingAccumulator<F> source = (GrowingAccumulator<F>) other;
    for (int from = 0; from < source.groupCount; from++) {
      if (source.listSizes[from] < 0) {
        int group = groups.group(from);
        if (listSizes[group] < 0) {
          addAll(fullForm(group), source.fullForm(from));
        } else {
          adopt(group, source.fullForm(from));
        }
      }
    }
    for (int i = 0; i < source.logSize; i++) {
      put(groups.group(source.logGroups[i]), source.log[i]);
    }
  }

  @Override
  public final List<Column> write(Selection groups) {
    int[] settled = settle();
    BytesColumn.Builder column =
        new BytesColumn.Builder(
            groups.count(),
            groups.count() == groupCount ? logSize * Integer.BYTES + Long.BYTES : 0);
    for (int i = 0; i < groups.count(); i++) {
      int group = groups.row(i);
      if (listSizes[group] < 0) {
        writeFull(fullForm(group), column.out());
      } else {
        writeList(log, settled[group], settled[group + 1], column.out());
      }
      column.endRow();
    }
    return List.of(column.build());
  }

  @Override
  public final Object finish(int group) {
    int[] settled = settle();
    return listSizes[group] < 0
        ? finishFull(fullForm(group))
        : finishList(log, settled[group], settled[group + 1]);
  }

  @Override
  public final void clear() {
    Arrays.fill(listSizes, 0);
    fullForms.clear();
    logSize = 0;
    settledSize = 0;
    groupCount = 0;
    starts = null;
  }

  @Override
  public final long retainedBytes() {
    long bytes = ((long) log.length + listSizes.length) * 2 * Integer.BYTES;
    for (F full : fullForms) {
      bytes += bytesOf(full);
    }
    return bytes;
  }

  /** Orders the log by group and entry, combines what can be, and empties it into full forms. */
  private int[] settle() {
    if (starts != null) {
      return starts;
    }
    int[] next = new int[groupCount + 1];
    for (int group = 0; group < groupCount; group++) {
      next[group + 1] = next[group] + Math.max(listSizes[group], 0);
    }
    int[] grouped = new int[next[groupCount]];
    for (int i = 0; i < logSize; i++) {
      int group = logGroups[i];
      if (listSizes[group] < 0) {
        addTo(fullForm(group), log[i]);
      } else {
        grouped[next[group]++] = log[i];
      }
    }
    logSize = 0;
    int from = 0;
    for (int group = 0; group < groupCount; group++) {
      int to = next[group];
      next[group] = logSize;
      if (to > from) {
        sort(grouped, from, to);
        relog(group, grouped, from, to);
      }
      from = to;
    }
    next[groupCount] = logSize;
    settledSize = logSize;
    starts = next;
    return next;
  }

  private void relog(int group, int[] sorted, int from, int to) {
    int start = logSize;
    for (int i = from; i < to; i++) {
      int combined = i == from ? -1 : combine(log[logSize - 1], sorted[i]);
      if (combined == -1) {
        logGroups[logSize] = group;
        log[logSize++] = sorted[i];
      } else {
        log[logSize - 1] = combined;
      }
    }
    listSizes[group] = logSize - start;
  }

  /**
   * A least-significant-byte radix sort, which is several times faster on long lists of ids. Its
   * scratch space is the part of the log that is yet to be rewritten.
   */
  private void sort(int[] entries, int from, int to) {
    if (to - from < MIN_ENTRIES_FOR_RADIX_SORT) {
      for (int i = from + 1; i < to; i++) {
        int entry = entries[i];
        int at = i;
        for (; at > from && entries[at - 1] > entry; at--) {
          entries[at] = entries[at - 1];
        }
        entries[at] = entry;
      }
      return;
    }
    int differing = 0;
    for (int i = from; i < to; i++) {
      differing |= entries[i] ^ entries[from];
    }
    for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
      if ((differing >>> shift & 0xFF) != 0) {
        int[] next = new int[257];
        for (int i = from; i < to; i++) {
          next[digit(entries[i], shift) + 1]++;
        }
        for (int digit = 0; digit < 256; digit++) {
          next[digit + 1] += next[digit];
        }
        for (int i = from; i < to; i++) {
          log[from + next[digit(entries[i], shift)]++] = entries[i];
        }
        System.arraycopy(log, from, entries, from, to - from);
      }
    }
  }

  private static int digit(int entry, int shift) {
    return (entry ^ Integer.MIN_VALUE) >>> shift & 0xFF;
  }
}
