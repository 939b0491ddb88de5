package io.tidecube.compactor;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.compactor.policy.Piece;
import io.tidecube.compactor.policy.Task;
import io.tidecube.segment.Segment;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps one process's workers off each other's segments. This only saves work: between processes,
 * the catalog lets one replacement of a segment win.
 */
final class Claims {
  /** Tasks, with the snapshot that they were planned from. Closing it frees their inputs. */
  final class Claim implements AutoCloseable {
    final CubeSnapshot cube;
    final List<Task> tasks;
    private volatile boolean revoked;

    private Claim(CubeSnapshot cube, List<Task> tasks) {
      this.cube = cube;
      this.tasks = tasks;
    }

    /** Whether a job is waiting for these segments. */
    boolean revoked() {
      return revoked;
    }

    @Override
    public void close() {
      release(this);
    }
  }

  private final Catalog catalog;
  private final List<Claim> held = new ArrayList<>();
  private final Set<String> wanted = new HashSet<>();

  Claims(Catalog catalog) {
    this.catalog = catalog;
  }

  /** Claims what a planner makes of a cube's free segments above any open cut, if anything. */
  synchronized Optional<Claim> tryClaim(
      String uuid, BiFunction<CubeSnapshot, List<Segment>, List<Task>> planner) {
    Optional<CubeSnapshot> cube = catalog.findByUuid(uuid);
    if (wanted.contains(uuid) || cube.isEmpty()) {
      return Optional.empty();
    }
    Set<String> taken =
        heldIn(uuid)
            .flatMap(claim -> claim.tasks.stream())
            .flatMap(task -> task.inputs().stream())
            .map(Piece::id)
            .collect(Collectors.toSet());
    long cut = catalog.cuts().latest(uuid);
    List<Task> tasks =
        planner.apply(
            cube.get(),
            cube.get().segments().stream()
                .filter(
                    segment ->
                        !taken.contains(segment.id()) && segment.lineage().firstSequence() > cut)
                .toList());
    return tasks.isEmpty() ? Optional.empty() : Optional.of(hold(cube.get(), tasks));
  }

  /** Stops all other work on a cube, then claims what a planner makes of all its segments. */
  synchronized Claim seize(String uuid, Function<CubeSnapshot, List<Task>> planner)
      throws InterruptedException {
    wanted.add(uuid);
    try {
      heldIn(uuid).forEach(claim -> claim.revoked = true);
      while (heldIn(uuid).findAny().isPresent()) {
        wait();
      }
      CubeSnapshot cube = catalog.findByUuid(uuid).orElseThrow(WorkStoppedException::new);
      return hold(cube, planner.apply(cube));
    } finally {
      wanted.remove(uuid);
    }
  }

  /** Whether some worker of this process holds segments of the cube. */
  synchronized boolean anyIn(String uuid) {
    return heldIn(uuid).findAny().isPresent();
  }

  private Stream<Claim> heldIn(String uuid) {
    return held.stream().filter(claim -> claim.cube.uuid().equals(uuid));
  }

  private Claim hold(CubeSnapshot cube, List<Task> tasks) {
    Claim claim = new Claim(cube, tasks);
    held.add(claim);
    return claim;
  }

  private synchronized void release(Claim claim) {
    held.remove(claim);
    notifyAll();
  }
}
