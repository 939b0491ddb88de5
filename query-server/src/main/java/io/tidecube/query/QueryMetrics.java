package io.tidecube.query;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts and times queries, and logs the slow ones. */
final class QueryMetrics {
  private static final Logger SLOW_LOG = LoggerFactory.getLogger("io.tidecube.query.slow");
  private static final int MAX_LOGGED_CHARACTERS = 2000;

  private final Timer answered;
  private final Timer cached;
  private final Timer failed;
  private final Counter rowsScanned;
  private final Map<ErrorCode, Counter> faults = new EnumMap<>(ErrorCode.class);
  private final Duration slow;

  QueryMetrics(MeterRegistry meters, Duration slow, Map<?, ?> running) {
    this.slow = slow;
    answered = timer(meters, "answered");
    cached = timer(meters, "cached");
    failed = timer(meters, "failed");
    rowsScanned =
        Counter.builder("tidecube.query.rows.scanned")
            .description("Stored rows that queries read")
            .register(meters);
    for (ErrorCode code :
        List.of(ErrorCode.CORRUPT_DATA, ErrorCode.UNAVAILABLE, ErrorCode.INTERNAL)) {
      faults.put(
          code,
          Counter.builder("tidecube.query.faults")
              .description("Queries that failed through no mistake of their own")
              .tag("code", code.name().toLowerCase(Locale.ROOT))
              .register(meters));
    }
    meters.gaugeMapSize("tidecube.query.running", List.of(), running);
  }

  private static Timer timer(MeterRegistry meters, String outcome) {
    return Timer.builder("tidecube.query")
        .description("The time to answer or refuse a query")
        .tag("outcome", outcome)
        .serviceLevelObjectives(
            LongStream.of(1, 5, 25, 100, 250, 1000, 5000, 30_000)
                .mapToObj(Duration::ofMillis)
                .toArray(Duration[]::new))
        .register(meters);
  }

  void failedWith(RuntimeException failure) {
    Counter counter =
        faults.get(failure instanceof TidecubeException known ? known.code() : ErrorCode.INTERNAL);
    if (counter != null) {
      counter.increment();
    }
  }

  /** Takes null for a query that failed. */
  void ended(Execution execution, @Nullable QueryResult result) {
    Duration elapsed = execution.elapsed();
    (result == null ? failed : result.stats().cached() ? cached : answered).record(elapsed);
    if (result != null) {
      rowsScanned.increment((double) result.stats().rowsScanned());
    }
    if (elapsed.compareTo(slow) >= 0) {
      String sql = execution.request().sql();
      SLOW_LOG.warn(
          "Slow query: {} ms, by {}, {}: {}",
          elapsed.toMillis(),
          execution.request().caller().name(),
          result == null ? "failed" : result.stats().rowsScanned() + " rows read",
          sql.substring(0, Math.min(sql.length(), MAX_LOGGED_CHARACTERS))
              .replaceAll("[\\p{Cc}\\s]+", " "));
    }
  }
}
