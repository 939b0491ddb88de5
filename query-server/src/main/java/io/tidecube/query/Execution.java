package io.tidecube.query;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One query from its arrival to its end: its clock, its cancellation and its place in a lane. */
final class Execution {
  private final long id;
  private final QueryRequest request;
  private final Cancellation cancellation;
  private final Duration timeLimit;
  private final long started = System.nanoTime();
  private volatile Admission.@Nullable Place place;

  Execution(long id, QueryRequest request, Cancellation cancellation, Duration timeLimit) {
    this.id = id;
    this.request = request;
    this.cancellation = cancellation;
    this.timeLimit = timeLimit;
  }

  QueryRequest request() {
    return request;
  }

  Cancellation cancellation() {
    return cancellation;
  }

  Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - started);
  }

  /** Does work once there is room for it. The work must often call the check that it is given. */
  <T> T admitted(Admission admission, Function<Runnable, T> work) {
    try (Admission.Place held = admission.enter(this::checkCancelled)) {
      place = held;
      return work.apply(
          () -> {
            checkCancelled();
            held.yieldIfHeavy();
          });
    }
  }

  void checkCancelled() {
    cancellation.check();
    if (System.nanoTime() - started > timeLimit.toNanos()) {
      throw new TidecubeException(
          ErrorCode.CANCELLED,
          "The query was stopped at its time limit of "
              + timeLimit.toMillis() / 1000.0
              + " s. Narrow it, or run tidecube optimize.");
    }
  }

  RunningQuery describe() {
    Admission.Place held = place;
    return new RunningQuery(
        id, request.caller().name(), request.sql(), elapsed(), held == null || held.isWaiting());
  }
}
