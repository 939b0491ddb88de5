package io.tidecube.segment;

import io.tidecube.cuboid.Cuboid;
import io.tidecube.measure.Measure;
import io.tidecube.parquet.StoredFile;
import java.io.Serializable;
import java.util.List;

/**
 * One cuboid of one segment. Each row group is ordered by time. A key may recur in several row
 * groups, since states merge.
 *
 * @param measureBytes the stored size of each of the cuboid's measures
 */
public record Part(Cuboid cuboid, StoredFile file, long rows, List<Long> measureBytes)
    implements Serializable {
  /** Merging a byte of state takes about a quarter of the time that grouping a row does. */
  private static final int STATE_BYTES_PER_ROW = 4;

  /** The work of reading what is needed, in rows. The cuboid must cover the need. */
  public long cost(Cuboid need) {
    long bytes = 0;
    for (Measure measure : need.measures()) {
      int index = cuboid.measures().indexOf(measure);
      bytes += index < 0 ? rows * STATE_BYTES_PER_ROW : measureBytes.get(index);
    }
    return cost(rows, bytes);
  }

  public static long cost(long rows, long stateBytes) {
    return rows + stateBytes / STATE_BYTES_PER_ROW;
  }
}
