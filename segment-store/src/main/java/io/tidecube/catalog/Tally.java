package io.tidecube.catalog;

import java.io.Serializable;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a decoder has seen since it was last asked: enough to notice a field that was renamed.
 *
 * @param rejects by the column at fault, or {@link #UNREADABLE}
 * @param nulls by column, among the accepted events
 */
public record Tally(long accepted, Map<String, Long> rejects, Map<String, Long> nulls)
    implements Serializable {
  public static final String UNREADABLE = "(unreadable)";
  public static final Tally NONE = new Tally(0, Map.of(), Map.of());

  public Tally plus(Tally other) {
    return new Tally(
        accepted + other.accepted, sum(rejects, other.rejects), sum(nulls, other.nulls));
  }

  public double nullRate(String column) {
    return accepted == 0 ? 0 : (double) nulls.getOrDefault(column, 0L) / (double) accepted;
  }

  static Map<String, Long> sum(Map<String, Long> first, Map<String, Long> second) {
    Map<String, Long> sum = new TreeMap<>(first);
    second.forEach((key, count) -> sum.merge(key, count, Long::sum));
    return sum;
  }
}
