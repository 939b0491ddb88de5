package io.tidecube.query.pushdown;

import io.tidecube.cube.Cube;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.query.routing.Route;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one execution read, and what its reply must say besides the rows. Thread-safe. */
public final class Trace {
  /** The range in which a key's true total lies, when a ranking could not be proven. */
  public record Bounds(List<@Nullable Object> key, Object atLeast, Object atMost) {}

  private final List<Route> routes = new ArrayList<>();
  private final Map<String, Set<Cuboid>> needs = new HashMap<>();
  private final Set<String> warnings = new LinkedHashSet<>();
  private final List<Bounds> bounds = new ArrayList<>();
  private boolean exact = true;

  synchronized void read(Cube cube, List<Route> taken, List<Cuboid> needed) {
    routes.addAll(taken);
    needs.computeIfAbsent(cube.name(), unused -> new HashSet<>()).addAll(needed);
  }

  public synchronized void warn(String warning) {
    warnings.add(warning);
  }

  synchronized void approximate(List<Bounds> known) {
    exact = false;
    bounds.addAll(known);
  }

  public synchronized List<Route> routes() {
    return List.copyOf(routes);
  }

  /** The cuboids that would have served the query best. */
  public synchronized Set<Cuboid> needs(Cube cube) {
    return Set.copyOf(needs.getOrDefault(cube.name(), Set.of()));
  }

  public synchronized List<String> warnings() {
    return List.copyOf(warnings);
  }

  public synchronized List<Bounds> bounds() {
    return List.copyOf(bounds);
  }

  public synchronized boolean exact() {
    return exact;
  }
}
