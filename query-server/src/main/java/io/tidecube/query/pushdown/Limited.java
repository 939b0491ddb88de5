package io.tidecube.query.pushdown;

import io.tidecube.query.scan.First;
import io.tidecube.sql.run.Interpreter;
import io.tidecube.sql.value.ValueOrder;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.Sort;
import org.jspecify.annotations.Nullable;

/** A Sort with a LIMIT, applied to rows that were computed with that limit in mind. */
record Limited(List<RelFieldCollation> order, int offset, int end) {
  /** Null unless the limit is a usable number; the interpreter reports any other. */
  static @Nullable Limited of(Sort sort, Interpreter interpreter) {
    Object offset = sort.offset == null ? (Object) 0L : interpreter.constant(sort.offset);
    if (sort.fetch != null
        && interpreter.constant(sort.fetch) instanceof Long limit
        && offset instanceof Long skipped
        && limit > 0
        && skipped >= 0
        && limit < Integer.MAX_VALUE - skipped) {
      return new Limited(
          sort.getCollation().getFieldCollations(), skipped.intValue(), (int) (skipped + limit));
    }
    return null;
  }

  /** What this keeps by its first key, which it must have. */
  First first() {
    RelFieldCollation key = order.get(0);
    return new First(
        end,
        key.direction.isDescending(),
        key.nullDirection == RelFieldCollation.NullDirection.FIRST);
  }

  <T> List<T> apply(List<T> items, Function<T, Object[]> rowOf) {
    Stream<T> sorted =
        order.isEmpty()
            ? items.stream()
            : items.stream().sorted(Comparator.comparing(rowOf, ValueOrder.rows(order)));
    return sorted.limit(end).skip(offset).toList();
  }
}
