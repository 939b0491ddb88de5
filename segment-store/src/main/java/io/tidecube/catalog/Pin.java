package io.tidecube.catalog;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;

/**
 * Keeps the sweeper from the files that are current when this is taken, and from all later ones. It
 * stands on a lease, so the pin of a process that dies lapses.
 */
public final class Pin implements AutoCloseable {
  private final Database database;
  private final RenewedLease lease;

  Pin(Database database, Leases leases) {
    this.database = database;
    lease = new RenewedLease(leases);
    try {
      // Reaching back allows for the clocks of other processes.
      database.change(
          transaction ->
              transaction.update(
                  "INSERT INTO pins VALUES (?, ?)",
                  lease.id(),
                  transaction.now().minus(CommittedFiles.GRACE)));
    } catch (RuntimeException failure) {
      lease.close();
      throw failure;
    }
  }

  /** Throws if the pin has lapsed, since a missing file may then just have been swept. */
  public void check() {
    if (database
        .lookUp(
            transaction -> transaction.texts("SELECT lease FROM pins WHERE lease = ?", lease.id()))
        .isEmpty()) {
      throw new TidecubeException(
          ErrorCode.UNAVAILABLE,
          "This lost its hold on the store's files, as after a long pause. Run it again.");
    }
  }

  @Override
  public void close() {
    lease.close();
  }
}
