package io.tidecube.query.scan;

import io.tidecube.column.CodedColumn;
import io.tidecube.column.Field;
import io.tidecube.column.PlainColumn;
import it.unimi.dsi.fastutil.ints.IntComparator;
import it.unimi.dsi.fastutil.ints.IntHeapPriorityQueue;

/** Says that only the first rows in the order of a field matter, with any that tie with them. */
public record Leading(Field field, boolean descending, boolean nullsFirst, int rows) {
  /** 1 for each entry of the field's dictionary that enough of these rows come before, else 0. */
  long[] failures(CodedColumn column) {
    PlainColumn entries = column.dictionary();
    IntComparator order =
        (a, b) -> {
          boolean reversed = (entries.isNull(a) || entries.isNull(b)) ? nullsFirst : descending;
          return reversed ? entries.compare(b, a) : entries.compare(a, b);
        };
    boolean[] used = new boolean[entries.size()];
    for (int row = 0; row < column.size(); row++) {
      used[column.codes()[row]] = true;
    }
    IntHeapPriorityQueue first = new IntHeapPriorityQueue(order.reversed());
    // Entries mostly ascend, and the best are best met first.
    for (int i = 0; i < used.length; i++) {
      int entry = descending ? used.length - 1 - i : i;
      if (used[entry] && (first.size() < rows || order.compare(entry, first.firstInt()) < 0)) {
        first.enqueue(entry);
        if (first.size() > rows) {
          first.dequeueInt();
        }
      }
    }
    long[] failures = new long[used.length];
    for (int entry = 0; entry < used.length; entry++) {
      failures[entry] = (used[entry] && order.compare(entry, first.firstInt()) <= 0) ? 0 : 1;
    }
    return failures;
  }
}
