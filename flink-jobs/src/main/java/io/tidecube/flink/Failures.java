package io.tidecube.flink;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.runtime.client.JobExecutionException;
import org.apache.flink.runtime.jobmanager.scheduler.NoResourceAvailableException;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.util.SerializedThrowable;
import org.jspecify.annotations.Nullable;

/** Finds the cause of a job's failure among Flink's wrappers, in whichever process it arose. */
public final class Failures {
  public static final String NO_SLOTS =
      "Flink has too few free slots. Add TaskManagers, or lower flink.parallelism.";

  private Failures() {}

  /** The error that Tidecube's own code threw, or else one of the kind UNAVAILABLE. */
  public static TidecubeException explain(Throwable failure) {
    return find(failure, TidecubeException.class)
        .orElseGet(
            () ->
                new TidecubeException(
                    ErrorCode.UNAVAILABLE,
                    find(failure, NoResourceAvailableException.class).isPresent()
                        ? NO_SLOTS
                        : rootOf(failure).toString().replaceFirst("\\.?$", "."),
                    failure));
  }

  public static Throwable rootOf(Throwable failure) {
    return failure.getCause() == null ? failure : rootOf(failure.getCause());
  }

  private static <T extends Throwable> Optional<T> find(Throwable failure, Class<T> type) {
    // Flink's own search takes a plain Exception for a serialized one, and fails on it.
    Throwable cause = unpacked(failure);
    while (cause != null && !type.isInstance(cause)) {
      cause = unpacked(cause.getCause());
    }
    return Optional.ofNullable(type.cast(cause));
  }

  private static @Nullable Throwable unpacked(@Nullable Throwable failure) {
    return failure instanceof SerializedThrowable packed
        ? packed.deserializeError(Failures.class.getClassLoader())
        : failure;
  }

  static CompletableFuture<Map<String, Object>> outcomeOf(JobResult result) {
    try {
      return CompletableFuture.completedFuture(
          result.toJobExecutionResult(Failures.class.getClassLoader()).getAllAccumulatorResults());
    } catch (JobExecutionException | IOException | ClassNotFoundException failure) {
      return CompletableFuture.failedFuture(failure);
    }
  }
}
