package io.tidecube.ingestion;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How a cube's ingestion is doing. Counts and gaps are in its {@link CubeSnapshot}.
 *
 * @param error what is wrong or awaited, with the remedy
 * @param lag the offsets between the cube's and the last stable ones, as last seen
 * @param lagSeconds how long this process has known of the oldest of them
 */
public record IngestionStatus(State state, @Nullable String error, long lag, double lagSeconds) {
  /** What a cube is doing. */
  public enum State {
    RUNNING,
    /** For its topic, the brokers, a lookup's first rows, or with no topic for a file. */
    WAITING,
    /** Running, but most recent records are rejected. */
    DEGRADED,
    PAUSED,
    FAILED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
