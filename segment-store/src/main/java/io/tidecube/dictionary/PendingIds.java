package io.tidecube.dictionary;

import static java.util.Objects.requireNonNull;

import io.tidecube.column.LongColumn;
import org.jspecify.annotations.Nullable;

/** The ids of a column's values. They cannot be had until all of them are committed. */
public final class PendingIds {
  /** An id, or for a new value the complement of its code among the additions. */
  private final long[] ids;

  private final boolean @Nullable [] nulls;
  private final @Nullable Additions additions;

  PendingIds(long[] ids, boolean @Nullable [] nulls, @Nullable Additions additions) {
    this.ids = ids;
    this.nulls = nulls;
    this.additions = additions;
  }

  public boolean committed() {
    return additions == null || additions.ids != null;
  }

  /** The id of each row, and NULL for NULL. */
  public LongColumn ids() {
    if (additions != null) {
      long[] given = requireNonNull(additions.ids, "The ids are not committed");
      for (int row = 0; row < ids.length; row++) {
        ids[row] = ids[row] < 0 ? given[(int) ~ids[row]] : ids[row];
      }
    }
    return new LongColumn(ids.length, ids, nulls);
  }
}
