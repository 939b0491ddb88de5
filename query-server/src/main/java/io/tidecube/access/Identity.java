package io.tidecube.access;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.Tables;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A caller whose credentials have been checked, and what they could do at that moment. Take a new
 * one from {@link Access} for each request.
 *
 * @param cubeUuids the cubes and lookups that they may read, or null for all
 */
public record Identity(String name, boolean operator, @Nullable Set<String> cubeUuids) {
  /** Whoever reaches a server that has no users, which listens on loopback only. */
  public static final Identity LOCAL = new Identity("local", true, null);

  public boolean mayRead(CubeSnapshot cube) {
    return cubeUuids == null || cubeUuids.contains(cube.uuid());
  }

  /** All the cubes and lookups that this caller may know of, at one moment. */
  public Tables tables(Catalog catalog) {
    Tables all = catalog.tables();
    return new Tables(
        all.cubes().stream().filter(this::mayRead).toList(),
        all.lookups().stream()
            .filter(lookup -> cubeUuids == null || cubeUuids.contains(lookup.uuid()))
            .toList());
  }

  /** All the cubes that this caller may know of, by name. */
  public List<CubeSnapshot> cubes(Catalog catalog) {
    return catalog.snapshots().stream().filter(this::mayRead).toList();
  }
}
