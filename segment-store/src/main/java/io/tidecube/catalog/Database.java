package io.tidecube.catalog;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.time.Clock;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs transactions on pooled connections. Writes are serial, in every process together. */
final class Database implements AutoCloseable {
  private static final int MAX_IDLE_CONNECTIONS = 8;

  private final ConnectionSource source;
  private final Clock clock;
  private final Deque<Transaction> idle = new ConcurrentLinkedDeque<>();
  private final ReentrantLock writing = new ReentrantLock(true);
  private final String storeId;
  private volatile boolean closed;

  Database(ConnectionSource source, Clock clock) {
    this.source = source;
    this.clock = clock;
    try (Transaction first = new Transaction(source, clock)) {
      storeId = Schema.prepare(first);
    }
  }

  String storeId() {
    return storeId;
  }

  Clock clock() {
    return clock;
  }

  /** Runs work that is a single statement. */
  <T> T lookUp(Function<Transaction, T> work) {
    if (closed) {
      throw new TidecubeException(
          ErrorCode.UNAVAILABLE, "The server is stopping. Try again once it is back.");
    }
    Transaction pooled = idle.pollFirst();
    Transaction transaction = pooled == null ? new Transaction(source, clock) : pooled;
    boolean reusable = false;
    try {
      T result = work.apply(transaction);
      reusable = idle.size() < MAX_IDLE_CONNECTIONS;
      return result;
    } finally {
      if (reusable) {
        idle.addFirst(transaction);
      } else {
        // This also rolls back whatever the work left open.
        transaction.close();
      }
      if (closed) {
        close();
      }
    }
  }

  /** Runs work that sees one state of the catalog throughout. */
  <T> T read(Function<Transaction, T> work) {
    return lookUp(
        transaction -> {
          transaction.beginRead();
          T result = work.apply(transaction);
          transaction.execute("ROLLBACK");
          return result;
        });
  }

  /** Commits all of the work or, if it throws, none. */
  <T> T write(Function<Transaction, T> work) {
    return write(work, Transaction::commit);
  }

  /** Runs work as {@link #write} does, and keeps none of it. */
  <T> T rehearse(Function<Transaction, T> work) {
    return write(work, transaction -> transaction.execute("ROLLBACK"));
  }

  private <T> T write(Function<Transaction, T> work, Consumer<Transaction> ending) {
    writing.lock();
    try {
      return lookUp(
          transaction -> {
            transaction.beginWrite();
            // On a database that locks rows, this is what makes writers wait for each other.
            if (transaction.update("UPDATE store SET version = version WHERE id = ?", storeId)
                != 1) {
              throw new StopWritingException(
                  "The store was replaced by another. Restart this process.");
            }
            T result = work.apply(transaction);
            ending.accept(transaction);
            return result;
          });
    } finally {
      writing.unlock();
    }
  }

  /** As {@link #write}, for work with no result. */
  void change(Consumer<Transaction> work) {
    write(
        transaction -> {
          work.accept(transaction);
          return true;
        });
  }

  @Override
  public void close() {
    closed = true;
    for (Transaction next = idle.poll(); next != null; next = idle.poll()) {
      next.close();
    }
  }
}
