package io.tidecube.ingestion;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.Writer;
import io.tidecube.environment.Daemons;
import io.tidecube.flink.Flink;
import io.tidecube.flink.SessionCluster;
import io.tidecube.job.StreamJob;
import io.tidecube.kafka.Topic;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts and cancels jobs, in order, on a thread of its own. No caller waits for Flink. */
final class JobLauncher implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(JobLauncher.class);
  private static final long CLOSE_LIMIT_SECONDS = 20;

  private final Ingestion.Settings settings;
  private final Catalog catalog;
  private final Runnable onFailure;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(Daemons.named("tidecube-flink"));
  private volatile boolean closed;

  JobLauncher(Ingestion.Settings settings, Catalog catalog, Runnable onFailure) {
    this.settings = settings;
    this.catalog = catalog;
    this.onFailure = onFailure;
    if (settings.leadership().stands()) {
      thread.execute(this::warmUp);
    }
  }

  /** A job that has been asked for. */
  final class Handle {
    private volatile @Nullable Throwable failure;
    private volatile boolean cancelled;
    private volatile Flink.@Nullable Submitted submitted;

    /** Why the job has ended, or null while it has not. */
    @Nullable Throwable failure() {
      return failure;
    }

    boolean waitsForSlots() {
      Flink.Submitted job = submitted;
      return job != null && job.waitsForSlots().getAsBoolean();
    }

    void cancel() {
      cancelled = true;
      thread.execute(() -> Optional.ofNullable(submitted).ifPresent(job -> job.cancel().run()));
    }

    private void end(Throwable cause) {
      failure = cause;
      onFailure.run();
    }
  }

  /** Why no job can be started now, if none can. */
  Optional<String> outage() {
    return settings.flink().outage();
  }

  Handle launch(Writer.Ingestion writer, Topic topic) {
    Handle handle = new Handle();
    thread.execute(() -> submit(new StreamJob(settings.address(), writer, topic), handle));
    return handle;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The handle takes every outcome.
  private void submit(StreamJob job, Handle handle) {
    if (closed || handle.cancelled) {
      return;
    }
    try {
      StreamGraph graph = job.graph(settings.parallelism(), settings.flink().isOneProcess());
      graph.setJobName(SessionCluster.nameOf(graph.getJobName(), catalog.sink(job.writer())));
      Flink.Submitted submitted = settings.flink().submit(graph);
      handle.submitted = submitted;
      submitted
          .ending()
          .whenComplete(
              (unused, cause) -> handle.end(cause != null ? cause : new CancellationException()));
    } catch (Exception | LinkageError | OutOfMemoryError failure) {
      handle.end(failure);
    }
  }

  private void warmUp() {
    try {
      settings.flink().warmUp();
    } catch (Exception failure) {
      LOG.warn("Flink did not start. It is tried again for each job.", failure);
    }
  }

  @Override
  public void close() {
    closed = true;
    Future<?> stopped =
        thread.submit(
            () -> {
              settings.flink().stop();
              return true;
            });
    thread.shutdown();
    try {
      stopped.get(CLOSE_LIMIT_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException failure) {
      LOG.warn("Flink did not stop cleanly. Nothing is lost.", failure);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
