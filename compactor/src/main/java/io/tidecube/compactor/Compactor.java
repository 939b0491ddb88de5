package io.tidecube.compactor;

import io.micrometer.core.instrument.MeterRegistry;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.Job;
import io.tidecube.catalog.Leases;
import io.tidecube.compactor.planner.CuboidPlan;
import io.tidecube.compactor.policy.Policy;
import io.tidecube.compactor.policy.Task;
import io.tidecube.compactor.policy.Timeline;
import io.tidecube.environment.Daemons;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.segment.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks after the segments of every cube in a store, on threads of its own. Any number may run on
 * one store. The catalog must stay open until this is closed.
 */
public final class Compactor implements AutoCloseable {
  /**
   * How a compactor shares a store with others.
   *
   * @param lease how long its work stays its own after it has stopped without a word
   * @param leads takes a cube's UUID, and tells whether to compact it unasked
   * @param offload takes the large tasks, or is null
   */
  public record Settings(Duration lease, Predicate<String> leads, @Nullable Offload offload) {
    public static final Settings ALONE = new Settings(Leases.TERM, cube -> true, null);
  }

  /** The segments that the policy would merge now, and the size of their roots. */
  public record Backlog(long segments, long bytes) {}

  private static final Logger LOG = LoggerFactory.getLogger(Compactor.class);
  private static final Duration POLL = Duration.ofMillis(250);
  private static final Duration AFTER_FAILURE = Duration.ofSeconds(5);

  private static final Duration REPLAN = Duration.ofSeconds(10);
  private static final Duration SWEEP = Duration.ofSeconds(20);
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(10);
  private static final long AWAIT_POLL_MILLIS = 10;
  private static final long MAX_MERGE_BYTES = 256 << 20;

  /** Somebody waits for a job. Other merges leave the cores to ingestion and queries. */
  private static final int JOB_THREADS = Math.min(2, Runtime.getRuntime().availableProcessors());

  private final Catalog catalog;
  private final Leases leases;
  private final Planning planning;
  private final List<Worker> workers = new ArrayList<>();
  private final List<Loop> loops = new ArrayList<>();
  private final Loop jobs;
  private volatile boolean closed;

  private Compactor(Catalog catalog, MeterRegistry meters, Settings settings) {
    leases = catalog.leases(settings.lease);
    this.catalog = catalog;
    planning = new Planning(catalog);
    // The light lane's merges are many and small, and take less time than sending them would.
    workers.add(new Worker(catalog, meters, mergeBudget() / 2, 1, leases, null));
    workers.add(new Worker(catalog, meters, mergeBudget(), 1, leases, settings.offload));
    workers.add(new Worker(catalog, meters, mergeBudget(), JOB_THREADS, leases, settings.offload));
    Claims claims = new Claims(catalog);
    jobs = new Loop("jobs", POLL, new JobRunner(catalog, claims, workers.get(2), planning)::runOne);
    loops.add(jobs);
    loops.add(
        new Loop(
            "light",
            POLL,
            new Background(catalog, claims, workers.get(0), Background.Lane.LIGHT, settings.leads)
                ::runOne));
    loops.add(
        new Loop(
            "heavy",
            POLL,
            new Background(catalog, claims, workers.get(1), Background.Lane.HEAVY, settings.leads)
                ::runOne));
    loops.add(new Loop("leases", leases.heartbeat(), Executors.callable(this::renewLeases, false)));
    loops.add(
        new Loop(
            "planner",
            REPLAN,
            Executors.callable(() -> planning.replanStale(settings.leads), false)));
    loops.add(
        new Loop("sweeper", SWEEP, Executors.callable(new Sweeper(catalog, meters)::sweep, false)));
  }

  /** A merge needs three times this, so all the workers stay within a third of the heap. */
  public static long mergeBudget() {
    return Math.min(MAX_MERGE_BYTES, Runtime.getRuntime().maxMemory() / 32);
  }

  /** One that does no work. It queues, follows and cancels the jobs that others run. */
  public static Compactor idle(Catalog catalog, MeterRegistry meters) {
    return new Compactor(catalog, meters, Settings.ALONE);
  }

  public static Compactor start(Catalog catalog, MeterRegistry meters) {
    return start(catalog, meters, Settings.ALONE);
  }

  public static Compactor start(Catalog catalog, MeterRegistry meters, Settings settings) {
    Compactor compactor = new Compactor(catalog, meters, settings);
    compactor.loops.forEach(loop -> loop.thread.start());
    return compactor;
  }

  /** Queues a job. See {@link io.tidecube.compactor.policy.Trigger} for what a compaction does. */
  public Job submit(String cubeName, Job.Request request) {
    if (request.kind() == Job.Kind.COMPACT
        && (request.level() == Level.LIVE || request.from() >= request.to())) {
      throw new TidecubeException(
          ErrorCode.INVALID_REQUEST,
          "Compact to day, week, month or year, over a range that starts before it ends.");
    }
    Job job = catalog.jobs().submit(cubeName, request);
    jobs.wakeUps.release();
    return job;
  }

  /** Waits until a job has ended, in whichever way and whichever process. */
  public Job await(String jobId) throws InterruptedException {
    Job job = catalog.jobs().get(jobId);
    while (!job.ended()) {
      if (closed) {
        throw new TidecubeException(
            ErrorCode.UNAVAILABLE,
            "The server is stopping. Job " + jobId + " goes on once it is back.");
      }
      Thread.sleep(AWAIT_POLL_MILLIS);
      job = catalog.jobs().get(jobId);
    }
    return job;
  }

  /** Ends a job. Its worker notices within a second, and the steps that it committed stay. */
  public Job cancel(String jobId) {
    return catalog.jobs().cancel(jobId);
  }

  /** The plan that optimizing would adopt now. Nothing is built. */
  public CuboidPlan plan(CubeSnapshot cube) {
    return planning.plan(cube);
  }

  /** It depends on the snapshot and the clock alone, so every process gives the same. */
  public Backlog backlog(CubeSnapshot cube) {
    Instant now = catalog.clock().instant();
    Policy policy =
        new Policy(
            cube.cube().compaction(),
            Timeline.of(cube.cube(), now),
            Background.activity(cube, now, Instant.EPOCH),
            Long.MAX_VALUE);
    List<Task> due = Tasks.byShape(cube.segments(), policy::plan);
    return new Backlog(
        due.stream().mapToLong(task -> task.inputs().size()).sum(),
        due.stream().mapToLong(Task::bytes).sum());
  }

  private void renewLeases() {
    leases.renew(workers.stream().flatMap(worker -> worker.heldLease().stream()).toList());
    leases.endExpired();
  }

  /** Abandons the work in hand. A job that was running is picked up by the next compactor. */
  @Override
  public void close() {
    closed = true;
    workers.forEach(Worker::stop);
    loops.forEach(loop -> loop.wakeUps.release());
    long deadline = System.nanoTime() + STOP_TIMEOUT.toNanos();
    try {
      for (Loop loop : loops) {
        TimeUnit.NANOSECONDS.timedJoin(loop.thread, deadline - System.nanoTime());
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
    workers.forEach(Worker::giveUpLease);
  }

  /** A thread that repeats a step, and rests whenever the step says that there is no more to do. */
  private final class Loop {
    final Semaphore wakeUps = new Semaphore(0);
    final Thread thread;

    Loop(String name, Duration rest, Callable<Boolean> step) {
      thread = Daemons.named("compactor-" + name).newThread(() -> repeat(rest, step));
    }

    private void repeat(Duration rest, Callable<Boolean> step) {
      try {
        while (!closed) {
          if (wakeUps.tryAcquire(once(rest, step).toMillis(), TimeUnit.MILLISECONDS)) {
            wakeUps.drainPermits();
          }
        }
      } catch (InterruptedException interrupted) {
        Thread.currentThread().interrupt();
      }
    }

    private Duration once(Duration rest, Callable<Boolean> step) throws InterruptedException {
      try {
        return step.call() ? Duration.ZERO : rest;
      } catch (InterruptedException interrupted) {
        throw interrupted;
      } catch (Exception | OutOfMemoryError failure) {
        LOG.warn("{} failed, and will try again", Thread.currentThread().getName(), failure);
        return AFTER_FAILURE;
      }
    }
  }
}
