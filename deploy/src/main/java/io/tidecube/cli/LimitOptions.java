package io.tidecube.cli;

import io.tidecube.query.QueryLimits;
import java.time.Duration;
import picocli.CommandLine.Option;

/** The options of {@code serve} that limit queries. */
final class LimitOptions {
  private static final QueryLimits DEFAULTS = QueryLimits.forThisMachine();

  @Option(
      names = "--query-seconds",
      paramLabel = "N",
      order = 30,
      description = "Stop a query after this long, at most 110. Default: ${DEFAULT-VALUE}.")
  int seconds = (int) DEFAULTS.time().toSeconds();

  @Option(
      names = "--query-memory-mb",
      paramLabel = "N",
      order = 31,
      description = "For the groups of one query's scan. Default: a sixth of the heap.")
  int memoryMegabytes = (int) (DEFAULTS.groupBytes() >> 20);

  @Option(
      names = "--query-rows",
      paramLabel = "N",
      order = 32,
      description = "The most rows in a result, or at any step. Default: ${DEFAULT-VALUE}.")
  int rows = DEFAULTS.rows();

  @Option(
      names = "--cache-mb",
      paramLabel = "N",
      order = 33,
      description = "For cached columns and results. Default: a quarter of the heap.")
  int cacheMegabytes = (int) (DEFAULTS.cacheBytes() >> 20);

  @Option(
      names = "--slow-query-ms",
      paramLabel = "N",
      order = 34,
      description = "Log a query that takes this long. Default: ${DEFAULT-VALUE}.")
  int slowMillis = (int) DEFAULTS.slow().toMillis();

  QueryLimits limits() {
    return new QueryLimits(
        Duration.ofSeconds(seconds),
        (long) memoryMegabytes << 20,
        rows,
        (long) cacheMegabytes << 20,
        Duration.ofMillis(slowMillis),
        DEFAULTS.cores());
  }
}
