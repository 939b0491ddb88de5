package io.tidecube.decode;

import static java.util.Objects.requireNonNull;

import io.tidecube.catalog.LookupSnapshot;
import io.tidecube.catalog.Lookups;
import io.tidecube.catalog.StopWritingException;
import io.tidecube.column.Field;
import io.tidecube.column.PlainColumn;
import io.tidecube.cube.FlatTable;
import io.tidecube.lookup.LookupRows;
import io.tidecube.lookup.RowKey;
import io.tidecube.segment.LookupUse;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Fills a lookup column. It is NULL where the key has a NULL, or matches no row. */
final class LookupFiller implements Runnable {
  private record Version(LookupSnapshot lookup, LookupRows rows, PlainColumn values) {}

  private final FlatTable.Join join;
  private final Slot[] by;
  private final Slot target;
  private final RowKey key = new RowKey();
  private @Nullable Version current;
  private boolean missed;
  private long unmatched;

  LookupFiller(FlatTable.Join join, List<Slot> by, Slot target) {
    this.join = join;
    this.by = by.toArray(Slot[]::new);
    this.target = target;
  }

  void beginBatch(Lookups lookups, List<LookupSnapshot> snapshots) {
    LookupSnapshot lookup = Lookups.existing(snapshots, join.lookup());
    if (current == null || !current.lookup.equals(lookup)) {
      Field column =
          lookup
              .lookup()
              .column(join.column())
              .filter(found -> found.type().equals(target.field.type()))
              .orElseThrow(() -> new StopWritingException("The cube and its lookup were changed."));
      LookupRows rows = lookups.rows(lookup);
      current = new Version(lookup, rows, rows.column(column));
    }
    unmatched = 0;
  }

  @Override
  public void run() {
    Version version = requireNonNull(current);
    target.isNull = true;
    missed = false;
    key.clear();
    for (Slot slot : by) {
      if (slot.isNull) {
        return;
      }
      slot.addTo(key);
    }
    int row = version.rows.find(key);
    missed = row < 0;
    if (!missed) {
      target.set(version.values, row);
    }
  }

  void accepted() {
    unmatched += missed ? 1 : 0;
  }

  /** Adds what this batch made of the lookup. */
  void report(Map<String, LookupUse> uses, Map<String, Long> unmatchedByColumn) {
    LookupSnapshot lookup = requireNonNull(current).lookup;
    uses.put(
        lookup.mapping(target.field, join),
        new LookupUse(lookup.version(), unmatched == 0 ? LookupUse.NEVER : lookup.version()));
    if (unmatched > 0) {
      unmatchedByColumn.put(target.field.name(), unmatched);
    }
  }
}
