package io.tidecube.sql.aggregate;

import io.tidecube.sql.function.ArrayFunctions;
import io.tidecube.sql.function.TextFunctions;
import io.tidecube.sql.value.ValueOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.RelFieldCollation;
import org.jspecify.annotations.Nullable;

/** {@code string_agg} and {@code array_agg}. With DISTINCT and no ORDER BY, the values ascend. */
final class Listing implements Aggregator {
  private final boolean asText;
  private final Comparator<Object[]> order;
  private final List<Object[]> rows = new ArrayList<>();

  Listing(
      AggregateFunction function,
      List<RelFieldCollation> keys,
      boolean distinct,
      Runnable checkCancelled) {
    asText = function == AggregateFunction.STRING_AGG;
    order =
        ValueOrder.checked(
            ValueOrder.rows(keys.isEmpty() && distinct ? List.of(new RelFieldCollation(0)) : keys),
            checkCancelled);
  }

  @Override
  public void add(@Nullable Object[] arguments, long times) {
    if (arguments[0] != null || !asText) {
      ArrayFunctions.checkSize(rows.size() + times);
      rows.addAll(Collections.nCopies((int) times, arguments.clone()));
    }
  }

  @Override
  public @Nullable Object result() {
    if (rows.isEmpty()) {
      return null;
    }
    rows.sort(order);
    if (!asText) {
      return rows.stream().map(row -> row[0]).toList();
    }
    StringBuilder text = new StringBuilder((String) rows.get(0)[0]);
    for (Object[] row : rows.subList(1, rows.size())) {
      TextFunctions.checkLength(text.append(Objects.toString(row[1], "")).append(row[0]).length());
    }
    return text.toString();
  }
}
