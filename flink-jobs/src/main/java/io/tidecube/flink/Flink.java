package io.tidecube.flink;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** A cluster that runs jobs. Any thread may use it. */
public interface Flink {
  /**
   * A job that Flink has accepted.
   *
   * @param ending gives its accumulators, or fails if it failed, was cancelled or was lost
   * @param cancel returns at once, and does nothing if the job has ended
   * @param waitsForSlots whether some of its tasks have long had nowhere to run
   */
  record Submitted(
      CompletableFuture<Map<String, Object>> ending,
      Runnable cancel,
      BooleanSupplier waitsForSlots) {}

  /** Does what it can ahead of the first job. */
  default void warmUp() throws Exception {}

  /** Whether all tasks of a job run in one JVM, and so can share memory. */
  default boolean isOneProcess() {
    return false;
  }

  Submitted submit(StreamGraph job) throws Exception;

  /** Why no job can be started now, if none can. It asks nothing of the cluster. */
  default Optional<String> outage() {
    return Optional.empty();
  }

  void stop() throws Exception;
}
