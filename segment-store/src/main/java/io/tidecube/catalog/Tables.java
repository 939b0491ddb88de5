package io.tidecube.catalog;

import java.util.List;
import java.util.Optional;

/** Cubes and lookups at one moment, each by name. */
public record Tables(List<CubeSnapshot> cubes, List<LookupSnapshot> lookups) {

  /** The lookup of a name, in any letter case. */
  public Optional<LookupSnapshot> lookup(String name) {
    return lookups.stream().filter(lookup -> lookup.name().equalsIgnoreCase(name)).findFirst();
  }
}
