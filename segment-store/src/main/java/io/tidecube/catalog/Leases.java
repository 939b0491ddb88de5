package io.tidecube.catalog;

import io.tidecube.error.TidecubeException;
import java.time.Duration;
import java.util.Collection;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The leases under which jobs and compactions write. One that is not renewed may be ended by
 * anyone, and an ended lease never comes back, so a wrong clock can waste work but cannot lose
 * data.
 */
public final class Leases {
  public static final Duration TERM = Duration.ofSeconds(30);

  private static final Logger LOG = LoggerFactory.getLogger(Leases.class);

  private final Database database;

  private final Duration term;

  Leases(Database database, Duration term) {
    this.database = database;
    this.term = term;
  }

  /** How often a holder should renew. */
  public Duration heartbeat() {
    return term.dividedBy(6);
  }

  public String take() {
    String id = UUID.randomUUID().toString().replace("-", "");
    database.change(
        transaction ->
            transaction.update(
                "INSERT INTO leases VALUES (?, ?)", id, transaction.now().plus(term)));
    return id;
  }

  /** Extends those of the leases that have not ended. */
  public void renew(Collection<String> leases) {
    database.change(transaction -> leases.forEach(id -> renew(transaction, id, term)));
  }

  static void renew(Transaction transaction, String lease, Duration term) {
    transaction.update(
        "UPDATE leases SET expires_at = ? WHERE id = ?", transaction.now().plus(term), lease);
  }

  /** Fences the lease's writers. A job that it was running is free to be picked up. */
  public void end(String lease) {
    database.change(
        transaction -> {
          transaction.update("DELETE FROM leases WHERE id = ?", lease);
          Jobs.failAbandoned(transaction);
        });
  }

  /** Ends a lease, or leaves it to expire if the catalog cannot be reached. */
  public void giveUp(String lease) {
    try {
      end(lease);
    } catch (TidecubeException failure) {
      LOG.debug("Lease {} is left to expire", lease, failure);
    }
  }

  public void endExpired() {
    database.change(Leases::endExpired);
  }

  static void endExpired(Transaction transaction) {
    transaction.update("DELETE FROM leases WHERE expires_at < ?", transaction.now());
    Jobs.failAbandoned(transaction);
  }

  /**
   * Ends every lease but those of backups, for a process that knows that their holders are gone.
   */
  public void endAll() {
    database.change(
        transaction -> {
          transaction.update("DELETE FROM leases WHERE id NOT IN (SELECT lease FROM pins)");
          Jobs.failAbandoned(transaction);
        });
  }

  static void check(Transaction transaction, String lease) {
    if (transaction.texts("SELECT id FROM leases WHERE id = ?", lease).isEmpty()) {
      throw new StopWritingException("The lease of this work has ended.");
    }
  }
}
