package io.tidecube.faults;

import static org.awaitility.Awaitility.await;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;

/** Waits that end as soon as any thread of the suite has found something wrong. */
final class Waiting {
  private static final Duration LIMIT = Duration.ofMinutes(3);

  private final AtomicReference<Throwable> found = new AtomicReference<>();

  void fail(Throwable failure) {
    found.compareAndSet(null, failure);
  }

  void check() {
    if (found.get() != null) {
      throw new AssertionError("The reader or the producer failed", found.get());
    }
  }

  /** A server that is unavailable counts as "not yet". */
  void until(String what, Callable<Boolean> condition) {
    await(what)
        .atMost(LIMIT)
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(100))
        .failFast(this::check)
        .ignoreExceptionsMatching(
            thrown ->
                thrown instanceof TidecubeException known && known.code() == ErrorCode.UNAVAILABLE)
        .until(condition);
  }

  <T> T value(String what, Future<T> future) throws ExecutionException, InterruptedException {
    until(what, future::isDone);
    return future.get();
  }

  /** The first answer of a server that may be unavailable. */
  <T> T answer(String what, Callable<T> question) {
    List<T> answers = new ArrayList<>();
    until(what, () -> answers.add(question.call()));
    return answers.get(0);
  }

  /** For the length or the moment of a fault. */
  static void sleep(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException interrupted) {
      throw new IllegalStateException(interrupted);
    }
  }
}
