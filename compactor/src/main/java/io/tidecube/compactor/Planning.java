package io.tidecube.compactor;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.QueryHistory;
import io.tidecube.compactor.merge.SegmentMerger;
import io.tidecube.compactor.planner.CuboidPlan;
import io.tidecube.compactor.planner.CuboidPlanner;
import io.tidecube.compactor.planner.Demand;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.error.TidecubeException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when a cube's cuboids are planned again, and records the plan. */
final class Planning {
  private static final Logger LOG = LoggerFactory.getLogger(Planning.class);
  private static final Duration MIN_INTERVAL = Duration.ofMinutes(1);

  /** A plan is stale once the queries, weighed anew, differ from its own by this share. */
  private static final double MAX_DRIFT = 0.2;

  /** What a plan was made from. Each need has its share of the queries' weight. */
  private record Basis(int definitionVersion, long rows, Map<Cuboid, Double> shares, Instant time) {
    boolean outgrownBy(Basis now) {
      double kept =
          now.shares.entrySet().stream()
              .mapToDouble(
                  need -> Math.min(need.getValue(), shares.getOrDefault(need.getKey(), 0.0)))
              .sum();
      return now.rows > 2 * rows
          || now.rows < rows / 2
          || (!now.shares.isEmpty() && kept < 1 - MAX_DRIFT);
    }
  }

  private final Catalog catalog;
  private final Map<String, Basis> bases = new ConcurrentHashMap<>();

  Planning(Catalog catalog) {
    this.catalog = catalog;
  }

  CuboidPlan plan(CubeSnapshot cube) {
    List<Demand> history =
        catalog.history().entries(cube.uuid()).stream()
            .map(entry -> new Demand(entry.need(), entry.weight()))
            .toList();
    return CuboidPlanner.plan(cube.cube(), cube.segments(), catalog.files(), history, cube.plan());
  }

  /** Plans now. False if the cube was dropped or redefined meanwhile. */
  synchronized boolean replan(String uuid) {
    Optional<CubeSnapshot> cube = catalog.findByUuid(uuid);
    if (cube.isEmpty()) {
      return false;
    }
    bases.put(uuid, basis(cube.get()));
    return catalog.cubes().setPlan(cube.get(), plan(cube.get()).cuboids());
  }

  /** Plans each cube whose definition, size or queries have changed enough. */
  void replanStale(Predicate<String> leads) {
    List<CubeSnapshot> cubes = catalog.snapshots();
    bases.keySet().retainAll(cubes.stream().map(CubeSnapshot::uuid).toList());
    Instant now = catalog.clock().instant();
    for (CubeSnapshot cube : cubes) {
      if (leads.test(cube.uuid()) && !Background.activity(cube, now, now).catchingUp()) {
        replanIfStale(cube, MIN_INTERVAL);
      }
    }
  }

  /** Keeps a plan of the same definition for at least so long. */
  synchronized void replanIfStale(CubeSnapshot cube, Duration minAge) {
    try {
      if (stale(cube, minAge)) {
        replan(cube.uuid());
      }
    } catch (TidecubeException | UncheckedIOException failure) {
      LOG.warn("Could not plan the cuboids of cube {}", cube.name(), failure);
      bases.remove(cube.uuid());
    }
  }

  private boolean stale(CubeSnapshot cube, Duration minAge) {
    Instant now = catalog.clock().instant();
    if (rows(cube) < SegmentMerger.MIN_ROWS_FOR_CUBOIDS) {
      return false;
    }
    Basis last = bases.get(cube.uuid());
    return last == null
        || last.definitionVersion != cube.definitionVersion()
        || (!last.time.plus(minAge).isAfter(now) && last.outgrownBy(basis(cube)));
  }

  private Basis basis(CubeSnapshot cube) {
    List<QueryHistory.Entry> history = catalog.history().entries(cube.uuid());
    // The square root lets a new panel count beside one that has been refreshing for days.
    double total = history.stream().mapToDouble(entry -> Math.sqrt(entry.weight())).sum();
    return new Basis(
        cube.definitionVersion(),
        rows(cube),
        history.stream()
            .collect(
                Collectors.toMap(
                    QueryHistory.Entry::need, entry -> Math.sqrt(entry.weight()) / total)),
        catalog.clock().instant());
  }

  private static long rows(CubeSnapshot cube) {
    return cube.segments().stream().mapToLong(segment -> segment.base().rows()).sum();
  }
}
