package io.tidecube.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.time.Clock;
import java.time.Duration;

/**
 * Allows each key a burst of failures, and then one per interval. Failures that race past the check
 * are still charged, so the rate holds however many come at once.
 */
final class GuessLimit {
  private static final int MAX_KEYS = 100_000;

  private final Cache<String, Long> forgivenAt =
      Caffeine.newBuilder().maximumSize(MAX_KEYS).build();
  private final int burst;
  private final long intervalMillis;
  private final Clock clock;

  GuessLimit(int burst, Duration interval, Clock clock) {
    this.burst = burst;
    this.intervalMillis = interval.toMillis();
    this.clock = clock;
  }

  void check(String key) {
    Long forgiven = forgivenAt.getIfPresent(key);
    long wait = forgiven == null ? 0 : forgiven - clock.millis() - (burst - 1) * intervalMillis;
    if (wait > 0) {
      throw new TidecubeException(
          ErrorCode.TOO_MANY_ATTEMPTS,
          "Too many wrong passwords came from this address. Try again in "
              + (wait + 999) / 1000
              + " s, or use a token.");
    }
  }

  void failed(String key) {
    long now = clock.millis();
    forgivenAt
        .asMap()
        .compute(
            key, (same, before) -> Math.max(now, before == null ? now : before) + intervalMillis);
  }
}
