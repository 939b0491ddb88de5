package io.tidecube.segment;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;

/**
 * The versions of a lookup from which one column of some events was filled.
 *
 * @param version the oldest
 * @param unmatchedVersion the oldest that had no row for an event's key, or {@link #NEVER}
 */
public record LookupUse(long version, long unmatchedVersion) implements Serializable {
  public static final long NEVER = Long.MAX_VALUE;

  /** The uses of two sets of events together. What only one of them has says nothing of both. */
  public static Map<String, LookupUse> merge(
      Map<String, LookupUse> first, Map<String, LookupUse> second) {
    Map<String, LookupUse> both = new HashMap<>();
    first.forEach(
        (mapping, one) -> {
          LookupUse other = second.get(mapping);
          if (other != null) {
            both.put(
                mapping,
                new LookupUse(
                    Math.min(one.version, other.version),
                    Math.min(one.unmatchedVersion, other.unmatchedVersion)));
          }
        });
    return Map.copyOf(both);
  }
}
