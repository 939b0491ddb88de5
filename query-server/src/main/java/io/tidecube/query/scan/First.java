package io.tidecube.query.scan;

import io.tidecube.column.CodedColumn;
import io.tidecube.column.LongColumn;
import io.tidecube.column.PlainColumn;
import io.tidecube.column.Selection;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongComparators;
import it.unimi.dsi.fastutil.longs.LongHeapPriorityQueue;

/** So many values at the start of an order, with any that tie with them. */
public record First(int count, boolean descending, boolean nullsFirst) {
  /** The positions in a selection of at least those rows. */
  Selection among(CodedColumn column, Selection rows) {
    PlainColumn entries = column.dictionary();
    long[] values = entries instanceof LongColumn longs ? longs.values() : ranks(entries);
    boolean[] nulls = entries.nulls();
    int[] codes = column.codeOfRow().at(rows);
    long flip = descending ? -1 : 0;
    long placeOfNull = nullsFirst ? Long.MIN_VALUE : Long.MAX_VALUE;
    LongHeapPriorityQueue first = new LongHeapPriorityQueue(LongComparators.OPPOSITE_COMPARATOR);
    IntArrayList candidates = new IntArrayList();
    LongArrayList places = new LongArrayList();
    long last = Long.MAX_VALUE;
    // Values often ascend, and the best are best met first.
    int step = descending ? -1 : 1;
    for (int left = rows.count(), i = descending ? left - 1 : 0; left > 0; left--, i += step) {
      long place = (nulls != null && nulls[codes[i]]) ? placeOfNull : values[codes[i]] ^ flip;
      if (place <= last) {
        candidates.add(i);
        places.add(place);
        last = place < last ? admit(first, place) : last;
      }
    }
    int[] positions = candidates.elements();
    int kept = 0;
    for (int i = 0; i < places.size(); i++) {
      positions[kept] = positions[i];
      kept += places.getLong(i) <= last ? 1 : 0;
    }
    if (descending) {
      IntArrays.reverse(positions, 0, kept);
    }
    return new Selection(positions, kept);
  }

  /** Gives the place that a row must now reach. */
  private long admit(LongHeapPriorityQueue first, long place) {
    first.enqueue(place);
    if (first.size() > count) {
      first.dequeueLong();
    }
    return first.size() < count ? Long.MAX_VALUE : first.firstLong();
  }

  /** Numbers that compare as the entries do. A merge sort makes use of their sorted runs. */
  private static long[] ranks(PlainColumn entries) {
    int[] sorted = Selection.range(0, entries.size()).rows();
    IntArrays.mergeSort(sorted, entries::compare);
    long[] ranks = new long[sorted.length];
    for (int i = 1; i < sorted.length; i++) {
      ranks[sorted[i]] = entries.compare(sorted[i - 1], sorted[i]) == 0 ? ranks[sorted[i - 1]] : i;
    }
    return ranks;
  }
}
