package io.tidecube.query;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Stops one query from any thread, before or while it runs. */
public final class Cancellation {
  private static final long POLL_MILLIS = 20;

  private volatile @Nullable String reason;

  /** The reason becomes the query's error message. */
  public void cancel(String why) {
    reason = why;
  }

  /** Waits for a future that never fails, calling a check meanwhile that throws to give up. */
  static <T> T await(CompletableFuture<T> future, Runnable checkCancelled) {
    while (true) {
      try {
        return future.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException notYet) {
        checkCancelled.run();
      } catch (InterruptedException interrupted) {
        Thread.currentThread().interrupt();
        throw new TidecubeException(ErrorCode.CANCELLED, "The server is stopping.", interrupted);
      } catch (ExecutionException impossible) {
        throw new IllegalStateException(impossible);
      }
    }
  }

  /** Throws once the query is cancelled. */
  public void check() {
    String why = reason;
    if (why != null) {
      throw new TidecubeException(ErrorCode.CANCELLED, why);
    }
  }
}
