package io.tidecube.compactor.policy;

import java.time.Duration;

/**
 * What has been happening to a cube.
 *
 * @param idle the time since its last commit
 * @param backlog the records that it had yet to read then
 * @param sinceSeal the time since live rows were last sealed
 */
public record Activity(Duration idle, long backlog, Duration sinceSeal) {
  private static final long LARGE_BACKLOG = 100_000;
  private static final Duration QUIET = Duration.ofSeconds(10);

  public boolean quiet() {
    return idle.compareTo(QUIET) >= 0;
  }

  public boolean catchingUp() {
    return backlog >= LARGE_BACKLOG && !quiet();
  }
}
