package io.tidecube.query.scan;

import io.tidecube.sql.value.ValueOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Numbers the values of a computed key, alike for all the threads of a scan. */
final class ValueCodes {
  private final Map<@Nullable Object, Integer> codes = new HashMap<>();
  private final List<@Nullable Object> values = new ArrayList<>();

  synchronized long codeOf(@Nullable Object value) {
    Integer known = codes.putIfAbsent(ValueOrder.key(value), values.size());
    if (known != null) {
      return known;
    }
    values.add(value);
    return values.size() - 1L;
  }

  synchronized @Nullable Object valueOf(long code) {
    return values.get((int) code);
  }
}
