package io.tidecube.catalog;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.sql.SQLException;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A bounded pool of connections, each with its prepared statements. It has no threads and never
 * checks a connection ahead of use, so a look-up is one round trip.
 */
final class Connections implements AutoCloseable {
  private static final int MAX_IDLE = 8;

  private record Outage(long atNanos, TidecubeException failure) {}

  private final Supplier<Transaction> source;
  private final Semaphore permits;
  private final Deque<Transaction> idle = new ConcurrentLinkedDeque<>();
  private volatile @Nullable Outage lastOutage;
  private volatile boolean closed;

  Connections(Supplier<Transaction> source, int max) {
    this.source = source;
    permits = new Semaphore(max, true);
  }

  /**
   * Runs work on a connection, and rolls back what it leaves open by throwing.
   *
   * @param askedNanos when the caller began to wait. If the database has been found unreachable
   *     since, this fails at once, so that a queue of callers does not time out one by one.
   */
  <T> T run(long askedNanos, Function<Transaction, T> work) {
    permits.acquireUninterruptibly();
    try {
      if (closed) {
        throw new TidecubeException(
            ErrorCode.UNAVAILABLE, "The server is stopping. Try again once it is back.");
      }
      Outage outage = lastOutage;
      if (outage != null && outage.atNanos - askedNanos > 0) {
        throw new TidecubeException(
            ErrorCode.UNAVAILABLE, String.valueOf(outage.failure.getMessage()), outage.failure);
      }
      Transaction pooled = idle.pollFirst();
      return pooled == null ? run(open(), false, work) : run(pooled, true, work);
    } finally {
      permits.release();
    }
  }

  private Transaction open() {
    try {
      return source.get();
    } catch (TidecubeException failure) {
      if (failure.getCause() instanceof SQLException cause && Transaction.timedOut(cause)) {
        lastOutage = new Outage(System.nanoTime(), failure);
      }
      throw failure;
    }
  }

  private <T> T run(Transaction transaction, boolean pooled, Function<Transaction, T> work) {
    boolean reusable = false;
    transaction.reset();
    try {
      T result = work.apply(transaction);
      reusable = true;
      return result;
    } catch (TidecubeException failure) {
      if (failure.getCause() instanceof SQLException cause && Transaction.timedOut(cause)) {
        lastOutage = new Outage(System.nanoTime(), Transaction.unavailable(cause));
        closeIdle();
      }
      if (!pooled || !transaction.wasClosedWhileIdle()) {
        reusable = transaction.recover();
        throw failure;
      }
    } finally {
      if (reusable && idle.size() < MAX_IDLE) {
        idle.addFirst(transaction);
      } else {
        // This also rolls back whatever the work left open.
        transaction.close();
      }
      if (closed) {
        closeIdle();
      }
    }
    return run(open(), false, work);
  }

  private void closeIdle() {
    for (Transaction next = idle.poll(); next != null; next = idle.poll()) {
      next.close();
    }
  }

  @Override
  public void close() {
    closed = true;
    closeIdle();
  }
}
