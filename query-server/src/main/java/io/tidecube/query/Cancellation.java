package io.tidecube.query;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Stops one query from any thread, before or while it runs. */
public final class Cancellation {
  private static final long POLL_MILLIS = 20;

  private final BooleanSupplier clientHasLeft;
  private volatile long nextLook = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS);
  private volatile @Nullable String reason;

  public Cancellation() {
    this(() -> false);
  }

  /** Also stops the query when its client has gone, which its threads ask every 20 ms or so. */
  public Cancellation(BooleanSupplier clientHasLeft) {
    this.clientHasLeft = clientHasLeft;
  }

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
    long now = System.nanoTime();
    if (now - nextLook > 0) {
      nextLook = now + TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS);
      if (reason == null && clientHasLeft.getAsBoolean()) {
        cancel("The query was stopped, because its client had disconnected.");
      }
    }
    String why = reason;
    if (why != null) {
      throw new TidecubeException(ErrorCode.CANCELLED, why);
    }
  }
}
