package io.tidecube.catalog;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/**
 * What a cube's stream has been like, as of its last commit.
 *
 * @param rejects all that were ever committed, by the column at fault
 * @param current the events committed in about a minute from {@code currentSince}
 * @param previous those of the minute before
 */
public record Quality(
    Map<String, Long> rejects, Tally previous, Tally current, Instant currentSince) {
  public static final Quality NONE = new Quality(Map.of(), Tally.NONE, Tally.NONE, Instant.EPOCH);
  private static final Duration WINDOW = Duration.ofMinutes(1);

  /** The events of the one to two minutes up to the last that was accepted. */
  public Tally recent() {
    return previous.plus(current);
  }

  Quality plus(Tally tally, Instant now) {
    Map<String, Long> all = Tally.sum(rejects, tally.rejects());
    if (tally.accepted() == 0) {
      return new Quality(all, previous, current, currentSince);
    }
    Duration age = Duration.between(currentSince, now);
    if (age.compareTo(WINDOW) <= 0) {
      return new Quality(all, previous, current.plus(tally), currentSince);
    }
    return new Quality(
        all, age.compareTo(WINDOW.multipliedBy(2)) > 0 ? Tally.NONE : current, tally, now);
  }

  static Quality of(Transaction transaction, String cubeUuid) {
    return transaction
        .first(
            "SELECT quality FROM qualities WHERE cube = ?",
            row -> Json.read(row.getString(1), Quality.class),
            cubeUuid)
        .orElse(NONE);
  }

  static void add(Transaction transaction, String cubeUuid, Tally tally) {
    if (tally.accepted() > 0 || !tally.rejects().isEmpty()) {
      transaction.update(
          "INSERT INTO qualities VALUES (?, ?) ON CONFLICT (cube) DO UPDATE SET quality = excluded.quality",
          cubeUuid,
          Json.write(of(transaction, cubeUuid).plus(tally, transaction.now())));
    }
  }
}
