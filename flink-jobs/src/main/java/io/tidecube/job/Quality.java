package io.tidecube.job;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.tidecube.decode.Tally;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One cube's rejects by reason since this process started, and its columns' recent NULL rates. */
public final class Quality implements AutoCloseable {
  private static final Duration WINDOW = Duration.ofMinutes(1);

  private final String cube;
  private final MeterRegistry registry;
  private final Clock clock;
  private final Map<List<String>, Meter> meters = new HashMap<>();
  private Tally total = Tally.NONE;
  private Tally previous = Tally.NONE;
  private Tally current = Tally.NONE;
  private Instant currentSince = Instant.EPOCH;

  public Quality(String cube, MeterRegistry registry, Clock clock) {
    this.cube = cube;
    this.registry = registry;
    this.clock = clock;
  }

  synchronized void add(Tally tally) {
    total = total.plus(tally);
    if (tally.accepted() > 0) {
      Duration age = Duration.between(currentSince, clock.instant());
      if (age.compareTo(WINDOW) > 0) {
        previous = age.compareTo(WINDOW.multipliedBy(2)) > 0 ? Tally.NONE : current;
        current = Tally.NONE;
        currentSince = clock.instant();
      }
      current = current.plus(tally);
    }
    for (String reason : tally.rejects().keySet()) {
      meters.computeIfAbsent(
          List.of("reason", reason),
          unused ->
              FunctionCounter.builder(
                      "tidecube.ingestion.rejects",
                      this,
                      self -> (double) self.rejects().getOrDefault(reason, 0L))
                  .tags("cube", cube, "reason", reason)
                  .register(registry));
    }
    for (String column : tally.nulls().keySet()) {
      meters.computeIfAbsent(
          List.of("column", column),
          unused ->
              Gauge.builder(
                      "tidecube.ingestion.null.rate", this, self -> self.recent().nullRate(column))
                  .tags("cube", cube, "column", column)
                  .register(registry));
    }
  }

  public synchronized Map<String, Long> rejects() {
    return total.rejects();
  }

  /** The events of the one to two minutes up to the last that was accepted. */
  public synchronized Tally recent() {
    return previous.plus(current);
  }

  @Override
  public synchronized void close() {
    meters.values().forEach(registry::remove);
  }
}
