package io.tidecube.ingestion;

import io.tidecube.job.JobServices;
import io.tidecube.job.StreamJob;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts and cancels jobs on a {@link LocalCluster}, in order, on a thread of its own. No caller
 * waits for Flink, which starts in the background.
 */
final class JobLauncher implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(JobLauncher.class);
  private static final long CLOSE_LIMIT_SECONDS = 20;

  private final JobServices.Key key;
  private final Path scratch;
  private final int parallelism;
  private final Runnable onFailure;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(Ingestion.daemon("tidecube-flink"));
  private volatile boolean closed;
  private @Nullable LocalCluster cluster;

  JobLauncher(JobServices services, Path scratch, int parallelism, Runnable onFailure) {
    key = services.offer();
    this.scratch = scratch;
    this.parallelism = parallelism;
    this.onFailure = onFailure;
    thread.execute(this::warmUp);
  }

  /** A job that has been asked for. */
  final class Handle {
    private volatile @Nullable Throwable failure;
    private volatile boolean cancelled;
    private @Nullable Runnable stop;

    /** Why the job has ended, or null while it has not. */
    @Nullable Throwable failure() {
      return failure;
    }

    void cancel() {
      cancelled = true;
      thread.execute(() -> Optional.ofNullable(stop).ifPresent(Runnable::run));
    }

    private void end(Throwable cause) {
      failure = cause;
      onFailure.run();
    }
  }

  JobServices.Key key() {
    return key;
  }

  Handle launch(StreamJob job) {
    Handle handle = new Handle();
    thread.execute(() -> submit(job, handle));
    return handle;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Cancelling fails only if the job has ended.
  private void submit(StreamJob job, Handle handle) {
    if (closed || handle.cancelled) {
      return;
    }
    try {
      LocalCluster flink = cluster();
      JobGraph graph = job.graph(parallelism);
      flink
          .run(graph)
          .whenComplete(
              (cause, lost) ->
                  handle.end(lost != null ? lost : cause.orElseGet(CancellationException::new)));
      handle.stop = () -> flink.cancelJob(graph.getJobID());
    } catch (Exception | LinkageError | OutOfMemoryError failure) {
      handle.end(failure);
    }
  }

  private void warmUp() {
    try {
      cluster();
    } catch (Exception failure) {
      LOG.warn("Flink did not start. It is tried again for each job.", failure);
    }
  }

  private LocalCluster cluster() throws Exception {
    if (cluster == null || !cluster.isRunning()) {
      cluster = LocalCluster.start(scratch, parallelism);
    }
    return cluster;
  }

  @Override
  public void close() {
    closed = true;
    Future<?> stopped =
        thread.submit(
            () -> {
              if (cluster != null) {
                cluster.close();
              }
              return true;
            });
    thread.shutdown();
    try (key) {
      stopped.get(CLOSE_LIMIT_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException failure) {
      LOG.warn("Flink did not stop cleanly. Nothing is lost.", failure);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
