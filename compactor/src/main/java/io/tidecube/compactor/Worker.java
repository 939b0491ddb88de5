package io.tidecube.compactor;

import io.micrometer.core.instrument.MeterRegistry;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.InputsAlreadyReplacedException;
import io.tidecube.catalog.Leases;
import io.tidecube.catalog.StopWritingException;
import io.tidecube.compactor.merge.Progress;
import io.tidecube.compactor.policy.Task;
import io.tidecube.cuboid.Cuboid;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Carries out one task at a time, under a lease of its own. After any failure it gives the lease
 * up, which leaves it to the sweeper to tell which of the files were committed.
 */
final class Worker {
  private final Catalog catalog;
  private final MeterRegistry meters;
  private final long memoryBytes;
  private final int threads;
  private final Leases leases;
  private final @Nullable Offload offload;
  private volatile @Nullable String lease;
  private volatile boolean stopped;

  Worker(
      Catalog catalog,
      MeterRegistry meters,
      long memoryBytes,
      int threads,
      Leases leases,
      @Nullable Offload offload) {
    this.leases = leases;
    this.offload = offload;
    this.catalog = catalog;
    this.meters = meters;
    this.memoryBytes = memoryBytes;
    this.threads = threads;
  }

  String lease() {
    String held = lease;
    if (held == null) {
      held = leases.take();
      lease = held;
    }
    return held;
  }

  Optional<String> heldLease() {
    return Optional.ofNullable(lease);
  }

  void giveUpLease() {
    String held = lease;
    lease = null;
    if (held != null) {
      leases.giveUp(held);
    }
  }

  /** Makes the task in hand, and any later one, end in {@link WorkStoppedException}. */
  void stop() {
    stopped = true;
  }

  /** Whether a task would be sent to another process. */
  boolean offloads(Task task) {
    return offload != null && offload.takes(task.bytes());
  }

  /** Writes and commits a task's outputs. If this throws, the caller must give up the lease. */
  void run(CubeSnapshot cube, Task task, List<Cuboid> plan, Progress progress) {
    if (offloads(task)) {
      offload(cube, List.of(task), plan, () -> progress.advance(0));
      return;
    }
    Progress checked =
        rows -> {
          checkNotStopped();
          progress.advance(rows);
        };
    measure(
        cube,
        task,
        () -> {
          checked.advance(0);
          return Rewrite.of(cube, task, plan, lease())
              .carryOut(catalog, memoryBytes, threads, checked);
        });
  }

  /** As {@link #run}, for tasks that it {@link #offloads}, which may then run side by side. */
  void offload(CubeSnapshot cube, List<Task> tasks, List<Cuboid> plan, Runnable whileWaiting) {
    Runnable checked =
        () -> {
          checkNotStopped();
          whileWaiting.run();
        };
    measure(
        cube,
        tasks.get(0),
        () -> {
          checked.run();
          return Objects.requireNonNull(offload)
              .run(
                  tasks.stream().map(task -> Rewrite.of(cube, task, plan, lease())).toList(),
                  checked);
        });
  }

  private void checkNotStopped() {
    if (stopped) {
      throw new WorkStoppedException();
    }
  }

  private void measure(CubeSnapshot cube, Task task, LongSupplier writing) {
    long start = System.nanoTime();
    String outcome = "failed";
    try {
      long bytes = writing.getAsLong();
      meters
          .counter("tidecube.compaction.written.bytes", "cube", cube.name())
          .increment((double) bytes);
      outcome = "done";
    } catch (WorkStoppedException | InputsAlreadyReplacedException | StopWritingException dropped) {
      outcome = "abandoned";
      throw dropped;
    } finally {
      meters
          .timer(
              "tidecube.compaction",
              "cube",
              cube.name(),
              "reason",
              task.reason().toString(),
              "outcome",
              outcome)
          .record(System.nanoTime() - start, TimeUnit.NANOSECONDS);
    }
  }
}
