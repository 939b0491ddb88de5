package io.tidecube.postgres;

import java.time.Duration;

/**
 * What clients of the PostgreSQL port may use.
 *
 * @param startUp the time from connecting to being let in, TLS and password included
 */
public record PostgresLimits(int connections, Duration startUp) {
  public static final PostgresLimits DEFAULT = new PostgresLimits(500, Duration.ofSeconds(10));

  static final int START_UP_MESSAGE_BYTES = 10_000;
  static final int MESSAGE_BYTES = 8 << 20;

  // The rest are for each connection.
  static final int STATEMENTS = 2000;
  static final int PORTALS = 100;
  static final int SAVEPOINTS = 1000;
  static final int CUSTOM_SETTINGS = 100;
  static final int SETTING_CHARACTERS = 4096;

  /** Of prepared statements, and apart from that, of portals' queries and parameters. */
  static final int HELD_CHARACTERS = 16_000_000;

  /** Of the results of portals that are partly read. */
  static final int HELD_ROWS = 4_000_000;
}
