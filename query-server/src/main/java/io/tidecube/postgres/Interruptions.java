package io.tidecube.postgres;

import io.tidecube.query.Cancellation;
import java.io.EOFException;
import java.io.IOException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Stops a connection's running statement: on request, at its timeout, or when the client goes. */
final class Interruptions {
  private static final String GONE = "The client disconnected.";

  /** The part of a statement's life in which it can be stopped. */
  interface Work {
    void run(Cancellation cancellation) throws IOException;
  }

  private final ScheduledExecutorService timer;
  private volatile Cancellation latest = new Cancellation();
  private volatile boolean disconnected;

  Interruptions(ScheduledExecutorService timer) {
    this.timer = timer;
  }

  /** A timeout of 0 is none. */
  void during(long timeoutMillis, Work work) throws IOException {
    Cancellation cancellation = new Cancellation();
    latest = cancellation;
    if (disconnected) {
      throw new EOFException(GONE);
    }
    Future<?> timeout =
        timeoutMillis == 0
            ? null
            : timer.schedule(
                () -> cancellation.cancel("canceling statement due to statement timeout"),
                timeoutMillis,
                TimeUnit.MILLISECONDS);
    try {
      work.run(cancellation);
    } finally {
      if (timeout != null) {
        timeout.cancel(false);
      }
    }
  }

  /** Does nothing between statements. */
  void cancel(String why) {
    latest.cancel(why);
  }

  void disconnect() {
    disconnected = true;
    cancel(GONE);
  }
}
