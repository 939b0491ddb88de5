package io.tidecube.measure;

import static java.util.Objects.requireNonNull;

import io.tidecube.column.ByteReader;
import io.tidecube.column.ByteWriter;
import io.tidecube.column.BytesColumn;
import io.tidecube.column.Column;
import io.tidecube.column.Selection;
import io.tidecube.kernel.GroupedRows;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A measure whose state is a set of entries, such as ids or sketch buckets.
 *
 * <p>Most groups hold very few, so entries go to one log that all groups share, with no object per
 * group. A group that outgrows {@link #listLimit} gets a full form {@code F} of its own. A stored
 * state is a list, in the subclass's encoding, or a zero byte followed by the full form.
 */
abstract class GrowingAccumulator<F> implements Accumulator {
  private static final int MIN_LOG_TO_SETTLE = 1 << 21;
  private static final int MIN_ENTRIES_FOR_RADIX_SORT = 200;

  private int[] logGroups = IntArrays.EMPTY_ARRAY;
  private long[] log = LongArrays.EMPTY_ARRAY;
  private int logSize;
  private int settledSize;
  private int groupCount;

  /** Each group's entries in the log, or -1 once it has a full form. */
  private int[] listSizes = IntArrays.EMPTY_ARRAY;

  private final Int2ObjectOpenHashMap<F> fullForms = new Int2ObjectOpenHashMap<>();
  private int lastFullGroup = -1;
  private @Nullable F lastFullForm;

  /** Where each group's entries start in the log, or null when it has changed since it settled. */
  private int @Nullable [] starts;

  int listLimit;

  GrowingAccumulator(int listLimit) {
    this.listLimit = listLimit;
  }

  abstract F newFullForm();

  abstract void addTo(F full, long entry);

  abstract void addAll(F full, F other);

  abstract long bytesOf(F full);

  /** Merges the stored list that runs from the reader's position to {@code end}. */
  abstract void mergeList(int group, ByteReader in, int end);

  abstract void mergeFull(int group, ByteReader in, int end);

  /** Writes ascending entries. The first byte must not be zero. */
  abstract void writeList(long[] entries, int from, int to, ByteWriter out);

  /** Writes a group that has a full form: as a list, or as a zero byte and the form. */
  abstract void writeFull(F full, ByteWriter out);

  abstract Object finishList(long[] entries, int from, int to);

  abstract Object finishFull(F full);

  /** The one entry that stands for two in ascending order, or -1 if they must stay apart. */
  long combine(long entry, long next) {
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

  /** Adds an entry, which is never negative. */
  final void put(int group, long entry) {
    if (!staysList(group, 1)) {
      addTo(fullForm(group), entry);
      return;
    }
    if (logSize == log.length) {
      log = LongArrays.grow(log, logSize + 16);
      logGroups = IntArrays.ensureCapacity(logGroups, log.length);
    }
    listSizes[group]++;
    logGroups[logSize] = group;
    log[logSize++] = entry;
  }

  final boolean staysList(int group, int moreEntries) {
    return listSizes[group] >= 0 && listSizes[group] <= listLimit - moreEntries;
  }

  /** The group's full form, made on first use. Its logged entries follow when the log settles. */
  final F fullForm(int group) {
    if (group != lastFullGroup) {
      if (listSizes[group] >= 0) {
        listSizes[group] = -1;
        fullForms.put(group, newFullForm());
      }
      lastFullGroup = group;
      lastFullForm = fullForms.get(group);
    }
    return requireNonNull(lastFullForm);
  }

  @Override
  public final void merge(List<Column> state, GroupedRows rows) {
    begin(rows);
    BytesColumn column = (BytesColumn) state.get(0).plain();
    int[] offsets = column.offsets();
    ByteReader in = new ByteReader(column.data(), 0);
    for (int i = 0; i < rows.count(); i++) {
      int from = offsets[rows.row(i)];
      int end = offsets[rows.row(i) + 1];
      if (from < end && column.data()[from] == 0) {
        in.seek(from + 1);
        mergeFull(rows.group(i), in, end);
      } else {
        in.seek(from);
        mergeList(rows.group(i), in, end);
      }
    }
  }

  @Override
  @SuppressWarnings("unchecked") // Accumulators of one measure have one class.
  public final void mergeFrom(Accumulator other, GroupedRows groups) {
    begin(groups);
    GrowingAccumulator<F> source = (GrowingAccumulator<F>) other;
    listLimit = Math.max(listLimit, source.listLimit);
    source.fullForms.forEach(
        (from, full) -> {
          int group = groups.group(from);
          if (listSizes[group] < 0) {
            addAll(fullForm(group), full);
          } else {
            listSizes[group] = -1;
            fullForms.put(group, full);
          }
        });
    for (int i = 0; i < source.logSize; i++) {
      put(groups.group(source.logGroups[i]), source.log[i]);
    }
  }

  @Override
  public final List<Column> write(Selection groups) {
    int[] settled = settle();
    BytesColumn.Builder column = new BytesColumn.Builder(groups.count());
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
  public final long retainedBytes() {
    long bytes = (long) log.length * (Long.BYTES + Integer.BYTES) + listSizes.length * 8L;
    for (F full : fullForms.values()) {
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
    long[] grouped = new long[next[groupCount]];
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

  private void relog(int group, long[] sorted, int from, int to) {
    int start = logSize;
    for (int i = from; i < to; i++) {
      long combined = i == from ? -1 : combine(log[logSize - 1], sorted[i]);
      if (combined < 0) {
        logGroups[logSize] = group;
        log[logSize++] = sorted[i];
      } else {
        log[logSize - 1] = combined;
      }
    }
    listSizes[group] = logSize - start;
  }

  /** A least-significant-byte radix sort, which is several times faster on long lists of ids. */
  private static void sort(long[] entries, int from, int to) {
    if (to - from < MIN_ENTRIES_FOR_RADIX_SORT) {
      if (to - from > 1) {
        Arrays.sort(entries, from, to);
      }
      return;
    }
    long differing = 0;
    for (int i = from; i < to; i++) {
      differing |= entries[i] ^ entries[from];
    }
    long[] sorted = new long[to - from];
    for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
      if ((differing >>> shift & 0xFF) != 0) {
        int[] next = new int[257];
        for (int i = from; i < to; i++) {
          next[(int) (entries[i] >>> shift & 0xFF) + 1]++;
        }
        for (int digit = 0; digit < 256; digit++) {
          next[digit + 1] += next[digit];
        }
        for (int i = from; i < to; i++) {
          sorted[next[(int) (entries[i] >>> shift & 0xFF)]++] = entries[i];
        }
        System.arraycopy(sorted, 0, entries, from, sorted.length);
      }
    }
  }
}
