package io.tidecube.compactor;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CommitOutcomeUnknownException;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.InputsAlreadyReplacedException;
import io.tidecube.catalog.Job;
import io.tidecube.catalog.StopWritingException;
import io.tidecube.compactor.merge.Progress;
import io.tidecube.compactor.policy.Task;
import io.tidecube.compactor.policy.Trigger;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.segment.Part;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the operator's jobs, oldest first. A job keeps no state but the steps that it has committed,
 * so one that is picked up again plans what is left.
 */
final class JobRunner {
  private static final Logger LOG = LoggerFactory.getLogger(JobRunner.class);
  private static final long REPORT_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /** A job fails once the store or Flink has cut it short this often. */
  private static final int MAX_OUTAGES = 10;

  private final Catalog catalog;
  private final Claims claims;
  private final Worker worker;
  private final Planning planning;
  private String jobInTrouble = "";
  private int outages;

  JobRunner(Catalog catalog, Claims claims, Worker worker, Planning planning) {
    this.catalog = catalog;
    this.claims = claims;
    this.worker = worker;
    this.planning = planning;
  }

  /** Works on one job, and tells whether there was any. */
  boolean runOne() throws InterruptedException {
    if (!catalog.jobs().anyFree()) {
      return false;
    }
    boolean clean = false;
    try {
      String lease = worker.lease();
      Optional<Job> job = catalog.jobs().claim(lease);
      clean = job.isEmpty() || attempt(job.get(), lease);
    } catch (StopWritingException leaseEnded) {
      LOG.debug("Taking a new lease", leaseEnded);
    } finally {
      if (!clean) {
        worker.giveUpLease();
      }
    }
    return true;
  }

  /** Whether the job was done. If it has neither failed nor been cancelled, it is tried again. */
  private boolean attempt(Job job, String lease) throws InterruptedException {
    try {
      run(job, lease);
    } catch (WorkStoppedException
        | InputsAlreadyReplacedException
        | StopWritingException
        | CommitOutcomeUnknownException unfinished) {
      return false;
    } catch (RuntimeException | OutOfMemoryError failure) {
      if (failure instanceof TidecubeException known
          && known.code() == ErrorCode.UNAVAILABLE
          && mayRetry(job)) {
        throw known;
      }
      LOG.warn("Job {} on cube {} failed", job.id(), job.cubeName(), failure);
      catalog.jobs().finish(job.id(), lease, failure, null);
      return false;
    }
    catalog.jobs().finish(job.id(), lease, null, null);
    return true;
  }

  private boolean mayRetry(Job job) {
    outages = job.id().equals(jobInTrouble) ? outages + 1 : 1;
    jobInTrouble = job.id();
    return outages < MAX_OUTAGES;
  }

  private void run(Job job, String lease) throws InterruptedException {
    Job.Request request = job.request();
    if (request.kind() == Job.Kind.OPTIMIZE && !planning.replan(job.cubeUuid())) {
      throw new WorkStoppedException();
    }
    if (request.kind() == Job.Kind.COMPACT) {
      catalog
          .findByUuid(job.cubeUuid())
          .ifPresent(cube -> planning.replanIfStale(cube, Duration.ZERO));
    }
    try (Claims.Claim claim = claims.seize(job.cubeUuid(), cube -> tasks(request, cube))) {
      Meter meter =
          new Meter(
              job, lease, claim.tasks.stream().mapToLong(task -> rows(claim.cube, task)).sum());
      Map<Boolean, List<Task>> offloaded =
          claim.tasks.stream().collect(Collectors.partitioningBy(worker::offloads));
      for (Task task : offloaded.getOrDefault(false, List.of())) {
        meter.startTask(rows(claim.cube, task), claim.cube.plan().size());
        worker.run(claim.cube, task, claim.cube.plan(), meter);
      }
      List<Task> large = offloaded.getOrDefault(true, List.of());
      if (!large.isEmpty()) {
        worker.offload(
            claim.cube, large, claim.cube.plan(), () -> meter.leave(rowsLeft(job, large)));
      }
    }
  }

  /** Those of the tasks' inputs that have not been replaced yet. */
  private long rowsLeft(Job job, List<Task> tasks) {
    CubeSnapshot now = catalog.findByUuid(job.cubeUuid()).orElseThrow(WorkStoppedException::new);
    return tasks.stream().mapToLong(task -> rows(now, task)).sum();
  }

  private static List<Task> tasks(Job.Request request, CubeSnapshot cube) {
    return switch (request.kind()) {
      case COMPACT ->
          Tasks.byShape(
              cube.segments(),
              new Trigger(request.level(), request.from(), request.to(), cube.cube().time().zone())
                  ::plan);
      case OPTIMIZE -> Tasks.cuboids(cube, cube.segments());
      default -> throw new IllegalArgumentException(request.kind() + " is not a compactor's job");
    };
  }

  private static long rows(CubeSnapshot cube, Task task) {
    return Tasks.inputs(cube, task).stream()
        .flatMap(segment -> segment.parts().stream())
        .mapToLong(Part::rows)
        .sum();
  }

  /** Reports a job's progress now and then, and stops the job once it is cancelled. */
  private final class Meter implements Progress {
    private final Job job;
    private final String lease;
    private final long totalRows;
    private long earlierRows;
    private long taskRows;
    private double expectedReads;
    private long reads;
    private long reportedAt = System.nanoTime() - REPORT_NANOS;

    Meter(Job job, String lease, long totalRows) {
      this.job = job;
      this.lease = lease;
      this.totalRows = totalRows;
    }

    /** Rows are read again for cuboids, though mostly from smaller parents, so this is a guess. */
    void startTask(long rows, int cuboids) {
      earlierRows += taskRows;
      taskRows = rows;
      expectedReads = (double) rows * Math.sqrt(1.0 + cuboids);
      reads = 0;
    }

    /** Counts all but some rows as done. */
    void leave(long rows) {
      earlierRows = totalRows - rows;
      taskRows = 0;
      expectedReads = 1;
      advance(0);
    }

    @Override
    public void advance(long rows) {
      reads += rows;
      if (System.nanoTime() - reportedAt >= REPORT_NANOS) {
        reportedAt = System.nanoTime();
        double done =
            (double) earlierRows
                + (double) taskRows * Math.min(0.99, (double) reads / expectedReads);
        if (!catalog.jobs().report(job.id(), lease, done / (double) totalRows)) {
          throw new WorkStoppedException();
        }
      }
    }
  }
}
