package io.tidecube.catalog;

import io.tidecube.environment.Daemons;
import io.tidecube.error.TidecubeException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A lease that a thread of its own renews, until closing ends it. */
final class RenewedLease implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RenewedLease.class);

  private final Leases leases;
  private final String id;
  private final CountDownLatch closed = new CountDownLatch(1);

  RenewedLease(Leases leases) {
    this.leases = leases;
    id = leases.take();
    Daemons.named("tidecube-lease").newThread(this::renewUntilClosed).start();
  }

  String id() {
    return id;
  }

  private void renewUntilClosed() {
    try {
      while (!closed.await(leases.heartbeat().toMillis(), TimeUnit.MILLISECONDS)) {
        try {
          leases.renew(List.of(id));
        } catch (TidecubeException failure) {
          LOG.debug("Could not renew lease {}", id, failure);
        }
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    closed.countDown();
    leases.giveUp(id);
  }
}
