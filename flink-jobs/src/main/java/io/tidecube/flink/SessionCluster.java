package io.tidecube.flink;

import io.tidecube.catalog.Catalog;
import io.tidecube.environment.Daemons;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.segment.FileSink;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.messages.webmonitor.JobDetails;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.util.concurrent.FutureUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A Flink session cluster, which others may use too. One thread watches it: it learns how this
 * process's jobs ended, and cancels every job of this store whose writer is fenced, whichever
 * process started it.
 */
public final class SessionCluster implements Flink {
  private static final Logger LOG = LoggerFactory.getLogger(SessionCluster.class);
  private static final Duration POLL = Duration.ofMillis(500);
  private static final Duration SLOT_PATIENCE = Duration.ofSeconds(5);
  private static final Duration STOP_LIMIT = Duration.ofSeconds(3);

  /** The end of a job's name, as {@link #nameOf} writes it. */
  private static final Pattern OWNER = Pattern.compile(".* \\[tidecube (\\S+)]");

  private static final class Watched {
    final CompletableFuture<Map<String, Object>> ending = new CompletableFuture<>();
    volatile boolean unwanted;
    volatile boolean waitsForSlots;
  }

  private final URI address;
  private final List<Path> jars;
  private final SavepointRestoreSettings savepoint;
  private final Catalog catalog;
  private final RestApi api;
  private final Map<JobID, Watched> watched = new ConcurrentHashMap<>();
  private final Semaphore nudges = new Semaphore(0);
  private final Thread watcher = Daemons.named("tidecube-flink-watcher").newThread(this::watch);
  private volatile @Nullable String outage;
  private volatile boolean stopping;

  private SessionCluster(
      URI address, List<Path> jars, Map<String, String> properties, Catalog catalog) {
    this.address = address;
    this.jars = jars;
    this.catalog = catalog;
    Configuration settings = Configuration.fromMap(properties);
    savepoint = SavepointRestoreSettings.fromConfiguration(settings);
    api = new RestApi(address, settings);
  }

  /**
   * Returns at once: the cluster need not be up.
   *
   * @param jars are sent with each job
   * @param properties Flink's settings for a client. They stay in this process.
   */
  public static SessionCluster at(
      URI address, List<Path> jars, Map<String, String> properties, Catalog catalog) {
    SessionCluster cluster = new SessionCluster(address, jars, properties, catalog);
    cluster.watcher.start();
    return cluster;
  }

  /** A job's name, from which any process can tell whether it may still write. */
  public static String nameOf(String title, FileSink sink) {
    return title + " [tidecube " + sink.prefix() + "]";
  }

  /** If this throws, the job may yet start. Fencing its writer ends it. */
  @Override
  public Submitted submit(StreamGraph job) throws InterruptedException {
    JobGraph graph = job.getJobGraph();
    if (graph.isCheckpointingEnabled()) {
      graph.setSavepointRestoreSettings(savepoint);
    }
    try {
      api.submit(graph, jars);
    } catch (IOException failure) {
      throw new TidecubeException(
          ErrorCode.UNAVAILABLE,
          "Flink at %s did not take the job (%s).".formatted(address, failure.getMessage()),
          failure);
    }
    Watched watch = new Watched();
    watched.put(graph.getJobID(), watch);
    return new Submitted(
        watch.ending,
        () -> {
          watch.unwanted = true;
          nudges.release();
        },
        () -> watch.waitsForSlots);
  }

  /** None if Flink does not say. */
  public int freeSlots() throws InterruptedException {
    try {
      return api.freeSlots();
    } catch (IOException failure) {
      return 0;
    }
  }

  @Override
  public Optional<String> outage() {
    return Optional.ofNullable(outage);
  }

  private void watch() {
    try {
      boolean last;
      do {
        last = stopping;
        nudges.drainPermits();
        look();
        boolean unused = last || nudges.tryAcquire(POLL.toMillis(), TimeUnit.MILLISECONDS);
      } while (!last);
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  private void look() throws InterruptedException {
    Map<JobID, Watched> mine = Map.copyOf(watched);
    Map<JobID, JobDetails> active = new HashMap<>();
    try {
      api.jobs().stream()
          .filter(job -> !job.getStatus().isGloballyTerminalState())
          .forEach(job -> active.put(job.getJobId(), job));
      for (var job : mine.entrySet()) {
        follow(job.getKey(), job.getValue(), active.get(job.getKey()));
      }
      outage = null;
      cancelFenced(active.values());
    } catch (IOException failure) {
      String why = "Flink at %s does not answer (%s).".formatted(address, failure.getMessage());
      if (outage == null) {
        LOG.warn("{}", why);
      }
      outage = why;
    } catch (RuntimeException | OutOfMemoryError failure) {
      LOG.debug("Could not check on Flink's jobs, and will try again", failure);
    }
  }

  private void follow(JobID id, Watched watch, @Nullable JobDetails active)
      throws IOException, InterruptedException {
    if (active != null) {
      watch.waitsForSlots =
          active.getTaskInfo().getOrDefault("scheduled", 0) > 0
              && active.getDuration() > SLOT_PATIENCE.toMillis();
      if (watch.unwanted) {
        cancel(id);
      }
      return;
    }
    try {
      api.resultOf(id)
          .ifPresent(result -> FutureUtils.forward(Failures.outcomeOf(result), watch.ending));
    } catch (FileNotFoundException forgotten) {
      watch.ending.completeExceptionally(
          new TidecubeException(
              ErrorCode.UNAVAILABLE, "Flink has lost the job, as when its JobManager restarts."));
    }
    if (watch.ending.isDone()) {
      watched.remove(id);
    }
  }

  /** The jobs were listed first, so a writer that the catalog lacks has ended, and is not new. */
  private void cancelFenced(Collection<JobDetails> active) throws InterruptedException {
    Map<JobID, String> owners = new HashMap<>();
    for (JobDetails job : active) {
      Matcher name = OWNER.matcher(job.getJobName());
      if (name.matches()) {
        owners.put(job.getJobId(), name.group(1));
      }
    }
    if (!owners.isEmpty()) {
      Set<String> fenced = catalog.committedFiles().ofFencedWriters(owners.values());
      for (var job : owners.entrySet()) {
        if (fenced.contains(job.getValue())) {
          cancel(job.getKey());
        }
      }
    }
  }

  private void cancel(JobID job) throws InterruptedException {
    try {
      api.cancel(job);
    } catch (IOException failure) {
      LOG.debug("Job {} has ended, or is cancelled at the next look", job, failure);
    }
  }

  /** Cancels this process's jobs, if Flink answers. If not, the next control process does. */
  @Override
  public synchronized void stop() throws InterruptedException {
    if (stopping) {
      return;
    }
    watched.values().forEach(watch -> watch.unwanted = true);
    stopping = true;
    nudges.release();
    watcher.join(STOP_LIMIT.toMillis());
    watcher.interrupt();
    api.close();
  }
}
