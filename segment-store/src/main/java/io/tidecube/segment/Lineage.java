package io.tidecube.segment;

import java.io.Serializable;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where a segment's events came from.
 *
 * @param firstSequence the first commit that contributed, or 0 until the segment is committed
 * @param definitionVersion the oldest version of the cube's definition that decoded any of them
 * @param lookups how each lookup column that all of them have was filled, by its mapping's name
 */
public record Lineage(
    long firstSequence,
    long lastSequence,
    Set<Origin> origins,
    int definitionVersion,
    Map<String, LookupUse> lookups)
    implements Serializable {
  /** The ways in which events enter a cube. */
  public enum Origin {
    STREAM,
    BACKFILL,
    REFRESH
  }

  public Lineage {
    origins = Collections.unmodifiableSet(EnumSet.copyOf(origins));
    lookups = Map.copyOf(lookups);
  }

  public static Lineage uncommitted(Origin origin, int definitionVersion) {
    return new Lineage(0, 0, Set.of(origin), definitionVersion, Map.of());
  }

  public Lineage committedAs(long sequence) {
    return new Lineage(sequence, sequence, origins, definitionVersion, lookups);
  }

  public Lineage withLookups(Map<String, LookupUse> uses) {
    return new Lineage(firstSequence, lastSequence, origins, definitionVersion, uses);
  }

  public Lineage mergedWith(Lineage other) {
    return new Lineage(
        Math.min(firstSequence, other.firstSequence),
        Math.max(lastSequence, other.lastSequence),
        Stream.concat(origins.stream(), other.origins.stream()).collect(Collectors.toSet()),
        Math.min(definitionVersion, other.definitionVersion),
        LookupUse.merge(lookups, other.lookups));
  }
}
