package io.tidecube.catalog;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the sweeper from the files that are current when this is taken, and from all later ones. It
 * stands on a lease, so the pin of a process that dies lapses.
 */
public final class Pin implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Pin.class);

  private final Database database;
  private final Leases leases;
  private final String lease;
  private final CountDownLatch closed = new CountDownLatch(1);

  Pin(Database database, Leases leases) {
    this.database = database;
    this.leases = leases;
    lease = leases.take();
    // Reaching back allows for the clocks of other processes.
    database.change(
        transaction ->
            transaction.update(
                "INSERT INTO pins VALUES (?, ?)",
                lease,
                transaction.now().minus(CommittedFiles.GRACE)));
    Thread renewal = new Thread(this::renewUntilClosed, "pin");
    renewal.setDaemon(true);
    renewal.start();
  }

  private void renewUntilClosed() {
    try {
      while (!closed.await(leases.heartbeat().toMillis(), TimeUnit.MILLISECONDS)) {
        try {
          leases.renew(List.of(lease));
        } catch (TidecubeException failure) {
          LOG.debug("Could not renew pin {}", lease, failure);
        }
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Throws if the pin has lapsed, since a missing file may then just have been swept. */
  public void check() {
    if (database
        .lookUp(transaction -> transaction.texts("SELECT lease FROM pins WHERE lease = ?", lease))
        .isEmpty()) {
      throw new TidecubeException(
          ErrorCode.UNAVAILABLE,
          "This lost its hold on the store's files, as after a long pause. Run it again.");
    }
  }

  @Override
  public void close() {
    closed.countDown();
    try {
      leases.end(lease);
    } catch (TidecubeException failure) {
      LOG.debug("Pin {} is left to lapse", lease, failure);
    }
  }
}
