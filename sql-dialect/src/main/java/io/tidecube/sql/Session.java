package io.tidecube.sql;

import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a plan's results depend on besides the tables.
 *
 * @param parameters the values of {@code $1}, {@code $2} and so on, each as text or boxed as the
 *     plan's parameter type
 */
public record Session(ZoneId zone, Instant now, List<@Nullable Object> parameters) {
  public Session {
    now = now.truncatedTo(ChronoUnit.MICROS);
  }

  public Session(ZoneId zone, Instant now) {
    this(zone, now, List.of());
  }
}
