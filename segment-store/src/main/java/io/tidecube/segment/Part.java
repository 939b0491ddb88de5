package io.tidecube.segment;

import io.tidecube.cuboid.Cuboid;
import io.tidecube.measure.Measure;
import io.tidecube.parquet.StoredFile;
import java.io.Serializable;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One cuboid of one segment. Each row group is ordered by time. A key may recur in several row
 * groups, since states merge.
 *
 * @param measureBytes the stored size of each of the cuboid's measures
 * @param layout null when the file's columns are the cuboid's
 */
public record Part(
    Cuboid cuboid,
    Role role,
    StoredFile file,
    long rows,
    List<Long> measureBytes,
    @Nullable Layout layout)
    implements Serializable {
  /** Where a part's rows came from. */
  public enum Role {
    /** Rolled up from events. */
    ROOT,
    /** The events themselves: every column is a key, and equal events are counted. */
    RAW,
    /** Rolled up from another part, and can be dropped. */
    DERIVED
  }

  /** Merging a byte of state takes about a quarter of the time that grouping a row does. */
  private static final int STATE_BYTES_PER_ROW = 4;

  /** A large set of ids merges faster still, but each set costs about a row. */
  private static final int ID_BYTES_PER_ROW = 16;

  private static final int ROWS_PER_DERIVED_ENTRY = 1;

  /** The file's column for one of the cuboid's, or {@link Layout#FILLED}. */
  int storedColumn(int column) {
    return layout == null ? column : layout.stored().get(column);
  }

  /** The work of reading what is needed, in rows. The cuboid must cover the need. */
  public long cost(Cuboid need) {
    return cost(
        rows,
        need,
        measure ->
            cuboid.measures().contains(measure)
                ? measureBytes.get(cuboid.measures().indexOf(measure))
                : null);
  }

  /**
   * The same for any cuboid, given the size of each measure or null for a counter that it derives.
   */
  public static long cost(long rows, Cuboid need, Function<Measure, @Nullable Long> measureBytes) {
    long cost = rows;
    for (Measure measure : need.measures()) {
      Long bytes = measureBytes.apply(measure);
      if (bytes == null) {
        cost += rows * ROWS_PER_DERIVED_ENTRY;
      } else if (measure.kind() == Measure.Kind.COUNT_DISTINCT) {
        cost += rows + bytes / ID_BYTES_PER_ROW;
      } else {
        cost += bytes / STATE_BYTES_PER_ROW;
      }
    }
    return cost;
  }
}
