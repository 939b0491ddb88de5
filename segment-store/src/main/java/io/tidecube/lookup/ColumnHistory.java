package io.tidecube.lookup;

import io.tidecube.column.BytesColumn;
import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.column.PlainColumn;
import io.tidecube.segment.LookupUse;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * When a lookup's mapping from key to one column last changed. A missing key maps to NULL.
 *
 * @param changedIn the last version that removed a key, or gave one another value
 * @param addedIn the last version that added a key with a value
 * @param hasNulls whether any current row lacks a value
 */
public record ColumnHistory(long changedIn, long addedIn, boolean hasNulls) {

  /** Whether events that were filled in this way would get the same values now. */
  public boolean stillHolds(LookupUse use) {
    return changedIn <= use.version() && addedIn <= use.unmatchedVersion();
  }

  /** The history of each column, by name, once some rows have replaced others as a new version. */
  public static Map<String, ColumnHistory> next(
      Map<String, ColumnHistory> history, @Nullable LookupRows old, LookupRows rows, long version) {
    boolean comparable = old != null && old.lookup().isKeyedBy(rows.lookup().key());
    int[] formerRows = old != null && comparable ? rows.rowsIn(old) : new int[0];
    Map<String, ColumnHistory> next = new HashMap<>();
    for (Field field : rows.lookup().columns()) {
      PlainColumn values = rows.column(field);
      boolean hasNulls = valuesIn(values) < values.size();
      ColumnHistory known = history.get(field.name());
      Field former = old == null ? null : old.lookup().column(field.name()).orElse(null);
      next.put(
          field.name(),
          old == null
                  || !comparable
                  || known == null
                  || former == null
                  || !former.type().equals(field.type())
              ? new ColumnHistory(version, version, hasNulls)
              : known.after(old.column(former), values, formerRows, version));
    }
    return next;
  }

  private ColumnHistory after(PlainColumn old, PlainColumn values, int[] formerRows, long version) {
    boolean changed = false;
    boolean added = false;
    long kept = 0;
    for (int row = 0; row < formerRows.length; row++) {
      if (values.isNull(row)) {
        continue;
      }
      if (formerRows[row] < 0) {
        added = true;
      } else if (!old.isNull(formerRows[row]) && same(old, formerRows[row], values, row)) {
        kept++;
      } else {
        changed = true;
      }
    }
    return new ColumnHistory(
        changed
                || kept < valuesIn(old)
                || IntStream.of(formerRows).filter(row -> row >= 0).count() < old.size()
            ? version
            : changedIn,
        added ? version : addedIn,
        valuesIn(values) < values.size());
  }

  private static long valuesIn(PlainColumn column) {
    return IntStream.range(0, column.size()).filter(row -> !column.isNull(row)).count();
  }

  private static boolean same(PlainColumn first, int row, PlainColumn second, int other) {
    if (first instanceof BytesColumn one && second instanceof BytesColumn two) {
      return Arrays.equals(
          one.data(),
          one.offsets()[row],
          one.offsets()[row + 1],
          two.data(),
          two.offsets()[other],
          two.offsets()[other + 1]);
    }
    return ((LongColumn) first).values()[row] == ((LongColumn) second).values()[other];
  }
}
