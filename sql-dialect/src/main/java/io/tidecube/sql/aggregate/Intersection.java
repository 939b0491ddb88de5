package io.tidecube.sql.aggregate;

import io.tidecube.sql.value.ValueOrder;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code INTERSECT_COUNT} over plain rows. */
final class Intersection implements Aggregator {
  private final Map<@Nullable Object, BitSet> matched = new HashMap<>();
  private @Nullable IntersectElements elements;

  @Override
  public void add(@Nullable Object[] arguments, long times) {
    if (elements == null) {
      elements = new IntersectElements(arguments[2]);
    }
    if (arguments[0] != null) {
      for (int element : elements.matching(arguments[1])) {
        matched.computeIfAbsent(ValueOrder.key(arguments[0]), unused -> new BitSet()).set(element);
      }
    }
  }

  @Override
  public Object result() {
    int needed = elements == null ? 0 : elements.size();
    return matched.values().stream().filter(bits -> bits.cardinality() == needed).count();
  }
}
