package io.tidecube.compactor.planner;

import io.tidecube.cube.Cube;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.files.FileStore;
import io.tidecube.segment.Reshaping;
import io.tidecube.segment.Segment;
import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Picks cuboids greedily by benefit per byte (Harinarayan, Rajaraman and Ullman, 1996).
 *
 * <p>The benefit of a cuboid is the factor, not the number of rows, by which it speeds each query
 * up, so that a cheap panel is tuned as keenly as a heavy report. Only the cuboids that fit some
 * query or pair of queries are candidates, so the lattice is never listed.
 */
public final class CuboidPlanner {
  static final long MIN_BUDGET_BYTES = 64 << 20;
  static final int MAX_CUBOIDS = 32;
  private static final double HISTORY_SHARE = 0.9;
  private static final int MAX_PAIRED_NEEDS = 24;

  /** The fixed cost of a query, in rows. Nothing is gained by reading fewer. */
  private static final double QUERY_OVERHEAD_ROWS = 300;

  /** Until a query is asked, room is better spent on others than on its last millisecond. */
  private static final double LIKELY_QUERY_OVERHEAD_ROWS = 100_000;

  /** A cuboid must speed the whole workload up by about this fraction. */
  private static final double MIN_BENEFIT = 0.004;

  /** Favours cuboids that are built already, so that a plan does not flap. */
  private static final double INCUMBENT_ADVANTAGE = 1.5;

  /** A cuboid with the demands that it covers, and the logarithm of the cost of each. */
  private record Candidate(Cuboid cuboid, Size size, IntArrayList demands, DoubleArrayList costs) {}

  private final Cube cube;
  private final Lattice lattice;
  private final SizeEstimator sizes;
  private final List<Demand> demands = new ArrayList<>();
  private final int askedDemands;
  private final double likelyOverhead;
  private final Set<Cuboid> incumbents;

  /**
   * Reads a sample of the segments, and writes nothing.
   *
   * @param current the plan in force, which is kept where the new one would gain little
   */
  public static CuboidPlan plan(
      Cube cube,
      List<Segment> segments,
      FileStore files,
      List<Demand> history,
      List<Cuboid> current) {
    List<Segment> complete = segments.stream().filter(new Reshaping(cube)::isComplete).toList();
    return complete.isEmpty()
        ? new CuboidPlan(List.of(), MIN_BUDGET_BYTES)
        : new CuboidPlanner(cube, complete, files, history, current).choose();
  }

  private CuboidPlanner(
      Cube cube,
      List<Segment> segments,
      FileStore files,
      List<Demand> history,
      List<Cuboid> current) {
    this.cube = cube;
    lattice = new Lattice(cube);
    sizes = new SizeEstimator(cube, segments, lattice, files);
    incumbents = new LinkedHashSet<>(current);
    List<Demand> asked =
        history.stream()
            .filter(demand -> lattice.rootOf(demand.need()).isPresent())
            .sorted(Comparator.comparingDouble(Demand::weight).reversed())
            .toList();
    // The square root keeps one panel that refreshes every second from drowning out all else.
    double total = asked.stream().mapToDouble(demand -> Math.sqrt(demand.weight())).sum();
    asked.forEach(
        demand ->
            demands.add(
                new Demand(demand.need(), HISTORY_SHARE * Math.sqrt(demand.weight()) / total)));
    askedDemands = demands.size();
    likelyOverhead =
        Math.min(
            LIKELY_QUERY_OVERHEAD_ROWS,
            QUERY_OVERHEAD_ROWS + sizes.sizeOf(cube.rollups().get(0)).rows() / 100.0);
    double rest = asked.isEmpty() ? 1 : 1 - HISTORY_SHARE;
    LikelyQueries.of(cube)
        .forEach(demand -> demands.add(new Demand(demand.need(), rest * demand.weight())));
  }

  private CuboidPlan choose() {
    List<Candidate> roots = cube.rollups().stream().map(this::candidate).toList();
    long rootBytes = roots.stream().mapToLong(root -> root.size.bytes()).max().orElseThrow();
    long budget =
        cube.cuboids().budget() == 0
            ? 0
            : Math.max(MIN_BUDGET_BYTES, Math.round(cube.cuboids().budget() * (double) rootBytes));
    List<Candidate> candidates = candidates().stream().map(this::candidate).toList();
    // Each cuboid also costs a file in every segment and a pass in every merge.
    double overheadBytes = (double) Math.min(budget, rootBytes) / MAX_CUBOIDS;
    List<Candidate> chosen = new ArrayList<>();
    // A large cuboid that a real query needs must not find its room taken by small guesses.
    for (int served : List.of(askedDemands, demands.size())) {
      while (chosen.size() < MAX_CUBOIDS) {
        long room = budget - chosen.stream().mapToLong(candidate -> candidate.size.bytes()).sum();
        double[] costs = bestCosts(roots, chosen);
        Candidate best = null;
        double bestRatio = 0;
        for (Candidate candidate : candidates) {
          double benefit = benefit(candidate, costs, served);
          double ratio = benefit / (candidate.size.bytes() + overheadBytes);
          if (candidate.size.bytes() < room && benefit >= MIN_BENEFIT && ratio > bestRatio) {
            best = candidate;
            bestRatio = ratio;
          }
        }
        if (best == null) {
          break;
        }
        chosen.add(best);
        dropOutdone(roots, chosen);
      }
    }
    chosen.sort(Comparator.comparingLong(candidate -> -candidate.size.bytes()));
    double[] costs = bestCosts(roots, chosen);
    return new CuboidPlan(
        chosen.stream().map(candidate -> choice(candidate, costs)).toList(), budget);
  }

  private Set<Cuboid> candidates() {
    List<Cuboid> needs = new ArrayList<>(incumbents);
    for (Demand demand : demands) {
      Cuboid need = demand.need();
      needs.add(need);
      needs.add(union(need, new Cuboid(need.level(), cube.dimensions(), List.of())));
    }
    for (int first = 0; first < Math.min(askedDemands, MAX_PAIRED_NEEDS); first++) {
      for (int second = 0; second < first; second++) {
        needs.add(union(demands.get(first).need(), demands.get(second).need()));
      }
    }
    return needs.stream()
        .distinct()
        .flatMap(need -> lattice.smallestCovering(need).stream())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private static Cuboid union(Cuboid a, Cuboid b) {
    return new Cuboid(
        Collections.min(List.of(a.level(), b.level())),
        Stream.concat(a.keys().stream(), b.keys().stream()).distinct().toList(),
        Stream.concat(a.measures().stream(), b.measures().stream()).distinct().toList());
  }

  private Candidate candidate(Cuboid cuboid) {
    Candidate candidate =
        new Candidate(cuboid, sizes.sizeOf(cuboid), new IntArrayList(), new DoubleArrayList());
    for (int demand = 0; demand < demands.size(); demand++) {
      Cuboid need = demands.get(demand).need();
      if (cuboid.covers(need)) {
        candidate.demands.add(demand);
        double overhead = demand < askedDemands ? QUERY_OVERHEAD_ROWS : likelyOverhead;
        candidate.costs.add(Math.log(candidate.size.cost(need) + overhead));
      }
    }
    return candidate;
  }

  private double[] bestCosts(List<Candidate> roots, List<Candidate> chosen) {
    double[] costs = new double[demands.size()];
    Arrays.fill(costs, Double.POSITIVE_INFINITY);
    for (Candidate candidate : Stream.concat(roots.stream(), chosen.stream()).toList()) {
      for (int i = 0; i < candidate.demands.size(); i++) {
        int demand = candidate.demands.getInt(i);
        costs[demand] = Math.min(costs[demand], candidate.costs.getDouble(i));
      }
    }
    return costs;
  }

  /** To so many of the first demands. */
  private double benefit(Candidate candidate, double[] costs, int served) {
    double benefit = 0;
    for (int i = 0; i < candidate.demands.size() && candidate.demands.getInt(i) < served; i++) {
      int demand = candidate.demands.getInt(i);
      benefit +=
          demands.get(demand).weight() * Math.max(0, costs[demand] - candidate.costs.getDouble(i));
    }
    return benefit > 0 && incumbents.contains(candidate.cuboid)
        ? benefit * INCUMBENT_ADVANTAGE
        : benefit;
  }

  /** Frees the room of cuboids that later choices have left with next to nothing to do. */
  private void dropOutdone(List<Candidate> roots, List<Candidate> chosen) {
    for (int i = chosen.size() - 2; i >= 0; i--) {
      Candidate candidate = chosen.remove(i);
      if (benefit(candidate, bestCosts(roots, chosen), demands.size()) >= MIN_BENEFIT / 2) {
        chosen.add(i, candidate);
      }
    }
  }

  private CuboidPlan.Choice choice(Candidate candidate, double[] costs) {
    List<Cuboid> serves = new ArrayList<>();
    for (int i = 0; i < candidate.demands.size(); i++) {
      int demand = candidate.demands.getInt(i);
      if (demand < askedDemands && candidate.costs.getDouble(i) <= costs[demand]) {
        serves.add(demands.get(demand).need());
      }
    }
    return new CuboidPlan.Choice(
        candidate.cuboid, candidate.size.rows(), candidate.size.bytes(), serves);
  }
}
