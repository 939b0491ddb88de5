package io.tidecube.catalog;

import org.jspecify.annotations.Nullable;

/**
 * Whether a cube should be ingesting.
 *
 * @param error why it failed
 * @param gapAccepted whether the operator lets the next writer skip records that are gone
 */
public record CubeState(long epoch, Mode mode, @Nullable String error, boolean gapAccepted) {
  /** A failed cube, like a paused one, waits for the operator to resume it. */
  public enum Mode {
    RUNNING,
    PAUSED,
    FAILED
  }
}
