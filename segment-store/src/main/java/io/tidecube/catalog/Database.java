package io.tidecube.catalog;

import java.time.Clock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs transactions on pooled connections. Writes are serial, in every process together. */
final class Database implements AutoCloseable {
  private final Connections connections;
  private final Clock clock;
  private final ReentrantLock writing = new ReentrantLock(true);
  private final String storeId;

  /** Without a clock, transactions take their time from the database. */
  Database(ConnectionSource source, @Nullable Clock clock) {
    this.clock = clock == null ? Clock.systemUTC() : clock;
    try (Transaction first = new Transaction(source, clock)) {
      storeId = Schema.prepare(first);
      connections =
          new Connections(() -> new Transaction(source, clock), first.dialect().maxConnections());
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
    return connections.run(System.nanoTime(), work);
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
    long asked = System.nanoTime();
    writing.lock();
    try {
      return connections.run(
          asked,
          transaction -> {
            transaction.beginWrite();
            if (transaction.texts("SELECT id FROM store WHERE id = ?", storeId).isEmpty()) {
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
    connections.close();
  }
}
