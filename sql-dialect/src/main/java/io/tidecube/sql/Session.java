package io.tidecube.sql;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.system.Environment;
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
  private final @Nullable Environment environment;
  private volatile boolean personal;
  private final AtomicLong clockReads = new AtomicLong();

  /**
   * Takes the values of {@code $1}, {@code $2} and so on, each as text or boxed as the plan's
   * parameter type.
   */
  public Session(
      ZoneId zone,
      Instant now,
      List<@Nullable Object> parameters,
      @Nullable Environment environment) {
    this.environment = environment;
    this.zone = zone;
    this.now = now.truncatedTo(ChronoUnit.MICROS);
    this.parameters = parameters;
  }

  public Session(ZoneId zone, Instant now, List<@Nullable Object> parameters) {
    this(zone, now, parameters, null);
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

  /** Who is asking, and what they can see. */
  public Environment environment() {
    if (environment == null) {
      throw new TidecubeException(
          ErrorCode.NOT_SUPPORTED,
          "the system catalog and the session's settings can be read only by a query");
    }
    personal = true;
    clockReads.incrementAndGet();
    return environment;
  }

  /** Whether {@link #environment} was asked for, so that the result is this caller's alone. */
  public boolean isPersonal() {
    return personal;
  }

  /**
   * How often {@link #now} or {@link #environment} was asked for. What was computed without them
   * can be cached.
   */
  public long clockReads() {
    return clockReads.get();
  }

  public List<@Nullable Object> parameters() {
    return parameters;
  }
}
