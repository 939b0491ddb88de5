package io.tidecube.query;

import io.tidecube.catalog.CommittedFiles;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.time.Duration;

/**
 * What one query may use, and what all may cache.
 *
 * @param time includes any wait for admission; it must be shorter than replaced files are kept
 * @param groupBytes the memory for the groups of one scan
 * @param rows the most rows at any step, the result included
 * @param slow a query that takes longer is logged
 */
public record QueryLimits(
    Duration time, long groupBytes, int rows, long cacheBytes, Duration slow, int cores) {
  /** Leaves a query that is stopped the time to notice before its files go. */
  private static final Duration MAX_TIME = CommittedFiles.GRACE.minusSeconds(10);

  public QueryLimits {
    if (time.isNegative() || time.isZero() || time.compareTo(MAX_TIME) > 0) {
      throw new TidecubeException(
          ErrorCode.INVALID_VALUE,
          "A query's time limit must be above 0 and at most %s s, because compaction deletes the files that it replaces after %s s."
              .formatted(MAX_TIME.toSeconds(), CommittedFiles.GRACE.toSeconds()));
    }
    if (groupBytes < 1 || rows < 1 || cacheBytes < 0 || slow.isNegative()) {
      throw new TidecubeException(
          ErrorCode.INVALID_VALUE,
          "A query's memory and row limits must be above 0. The cache's size and the time of a slow query must be 0 or more.");
    }
  }

  public static QueryLimits forThisMachine() {
    long heap = Runtime.getRuntime().maxMemory();
    return new QueryLimits(
        Duration.ofSeconds(60),
        heap / 6,
        2_000_000,
        heap / 4,
        Duration.ofSeconds(1),
        Runtime.getRuntime().availableProcessors());
  }
}
