package io.tidecube.sql.run;

import io.tidecube.sql.value.ValueOrder;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A hashed set of rows that answers IN with SQL's three values. */
final class Membership {
  private final Set<List<?>> complete = new HashSet<>();
  private final Set<List<?>> withNulls = new HashSet<>();

  private final Interpreter interpreter;

  Membership(List<Object[]> rows, Interpreter interpreter) {
    this.interpreter = interpreter;
    for (Object[] row : interpreter.checked(rows)) {
      List<?> key = ValueOrder.rowKey(row);
      (key.contains(null) ? withNulls : complete).add(key);
    }
  }

  /** NULL if no row is equal, but NULLs leave some row possibly so. */
  @Nullable Boolean contains(@Nullable Object[] row) {
    List<?> key = ValueOrder.rowKey(row);
    if (complete.contains(key)) {
      return true;
    }
    boolean unknown = mayHold(withNulls, key) || (key.contains(null) && mayHold(complete, key));
    return unknown ? null : false;
  }

  private boolean mayHold(Set<List<?>> rows, List<?> key) {
    long steps = 0;
    for (List<?> row : rows) {
      interpreter.step(++steps);
      if (IntStream.range(0, key.size())
          .allMatch(
              i -> key.get(i) == null || row.get(i) == null || key.get(i).equals(row.get(i)))) {
        return true;
      }
    }
    return false;
  }
}
