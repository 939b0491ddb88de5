package io.tidecube.query;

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
