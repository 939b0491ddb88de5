package io.tidecube.sql;

import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** All that a plan's results depend on besides the tables. Thread-safe. */
public final class Session {
  private final ZoneId zone;
  private final Instant now;
  private final List<@Nullable Object> parameters;
  private final AtomicLong clockReads = new AtomicLong();

  /**
   * Takes the values of {@code $1}, {@code $2} and so on, each as text or boxed as the plan's
   * parameter type.
   */
  public Session(ZoneId zone, Instant now, List<@Nullable Object> parameters) {
    this.zone = zone;
    this.now = now.truncatedTo(ChronoUnit.MICROS);
    this.parameters = parameters;
  }

  public Session(ZoneId zone, Instant now) {
    this(zone, now, List.of());
  }

  public ZoneId zone() {
    return zone;
  }

  public Instant now() {
    clockReads.incrementAndGet();
    return now;
  }

  /** How often {@link #now} was asked for. What was computed without it can be cached. */
  public long clockReads() {
    return clockReads.get();
  }

  public List<@Nullable Object> parameters() {
    return parameters;
  }
}
