package io.tidecube.query;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;

/**
 * A few places, given out first come, first served, to queries that may give up while they wait.
 */
final class Lane {
  static final int MAX_WAITING = 128;

  private record Turn(CompletableFuture<Boolean> comes) {}

  private final Deque<Turn> waiting = new ArrayDeque<>();
  private int free;

  Lane(int places) {
    free = places;
  }

  void enter(Runnable checkCancelled) {
    Turn turn = new Turn(new CompletableFuture<>());
    synchronized (this) {
      if (free > 0) {
        free--;
        return;
      }
      if (waiting.size() >= MAX_WAITING) {
        throw new TidecubeException(
            ErrorCode.UNAVAILABLE,
            MAX_WAITING + " queries are waiting already. Try again later, or refresh less often.");
      }
      waiting.add(turn);
    }
    try {
      Cancellation.await(turn.comes, checkCancelled);
    } catch (RuntimeException gaveUp) {
      synchronized (this) {
        if (!waiting.remove(turn)) {
          leave();
        }
      }
      throw gaveUp;
    }
  }

  synchronized void leave() {
    Turn next = waiting.poll();
    if (next == null) {
      free++;
    } else {
      next.comes.complete(true);
    }
  }
}
