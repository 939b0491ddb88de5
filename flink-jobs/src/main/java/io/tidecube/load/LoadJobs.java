package io.tidecube.load;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.Job;
import io.tidecube.catalog.Leases;
import io.tidecube.catalog.StopWritingException;
import io.tidecube.environment.Daemons;
import io.tidecube.job.BatchJobs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs jobs whose input only this process has, oldest first and one at a time, since each uses
 * every core. They are listed, followed and cancelled like any in the catalog, and never hold up
 * compaction. A job that a crash interrupts fails once its lease has expired.
 */
public final class LoadJobs implements AutoCloseable {
  /** What a job does. It fails by throwing. */
  public interface Work {
    void run(RunningJob job) throws Exception;
  }

  private static final Logger LOG = LoggerFactory.getLogger(LoadJobs.class);
  private static final long STOP_SECONDS = 10;

  private final Catalog catalog;
  private final Path scratch;
  private final Leases terms;
  private final @Nullable BatchJobs batches;
  private final Set<String> leases = ConcurrentHashMap.newKeySet();
  private final ExecutorService runner =
      Executors.newSingleThreadExecutor(Daemons.named("tidecube-load-jobs"));
  private final ScheduledExecutorService heartbeat =
      Executors.newSingleThreadScheduledExecutor(Daemons.named("tidecube-load-leases"));

  public LoadJobs(Catalog catalog, Path scratch) {
    this(catalog, scratch, Leases.TERM, null);
  }

  /**
   * Empties the scratch folder, which is its alone.
   *
   * @param batches takes all {@link PortableWork}, or is null to do that here too
   */
  @SuppressWarnings("FutureReturnValueIgnored") // Renewing logs its own failures.
  public LoadJobs(Catalog catalog, Path scratch, Duration lease, @Nullable BatchJobs batches) {
    this.batches = batches;
    terms = catalog.leases(lease);
    this.scratch = scratch;
    FileUtils.deleteQuietly(scratch.toFile());
    this.catalog = catalog;
    long period = terms.heartbeat().toMillis();
    heartbeat.scheduleWithFixedDelay(this::renew, period, period, TimeUnit.MILLISECONDS);
  }

  /** Where {@link SentFiles} wait for their jobs. */
  public Path scratch() {
    return scratch;
  }

  /** Whether a job would start at once, and in this process. */
  public boolean isIdle() {
    return batches == null && leases.isEmpty();
  }

  public Job submit(String cubeName, Job.Request request, Work work) {
    return submit(cubeName, request, work, () -> {});
  }

  /**
   * Queues work. The clean-up runs once the job has ended or been refused, even if it never ran.
   */
  public Job submit(String cubeName, Job.Request request, Work work, Runnable cleanUp) {
    boolean queued = false;
    try {
      String lease = terms.take();
      Job job = catalog.jobs().submitUnder(lease, cubeName, request);
      leases.add(lease);
      runner.execute(
          () -> {
            try {
              run(job, lease, work);
            } catch (RuntimeException failure) {
              LOG.warn("Could not record the end of job {}", job.id(), failure);
            } finally {
              end(lease);
              cleanUp.run();
            }
          });
      queued = true;
      return job;
    } finally {
      if (!queued) {
        cleanUp.run();
      }
    }
  }

  private void run(Job job, String lease, Work work) {
    RunningJob running = new RunningJob(catalog, job, lease);
    if (batches == null || !(work instanceof PortableWork portable)) {
      running.carryOut(work);
      return;
    }
    running.carryOut(
        unused -> {
          RemoteLoad.send(batches, job, running, portable);
          throw new StopWritingException(
              "The task has recorded how the job ended, unless it was stopped.");
        });
  }

  private void renew() {
    try {
      if (!leases.isEmpty()) {
        terms.renew(List.copyOf(leases));
      }
    } catch (RuntimeException failure) {
      LOG.warn("Could not renew the leases of jobs", failure);
    }
  }

  private void end(String lease) {
    leases.remove(lease);
    terms.giveUp(lease);
  }

  /** Fails the jobs that have not ended. */
  @Override
  public void close() {
    heartbeat.shutdownNow();
    List.copyOf(leases).forEach(this::end);
    runner.shutdownNow();
    try {
      if (!runner.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS)) {
        LOG.warn("A job did not stop in time. It can no longer commit.");
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
