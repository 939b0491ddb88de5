package io.tidecube.sql;

import io.tidecube.sql.value.ValueOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** A query's result, with values boxed as {@link SqlType} says. */
public record Answer(List<SqlColumn> columns, List<List<Object>> rows) {
  private static final double TOLERANCE = 1e-11;

  public static Answer of(List<SqlColumn> columns, List<Object[]> rows) {
    return new Answer(columns, rows.stream().map(Arrays::asList).toList());
  }

  /** The same rows in a fixed order, for a query that sets none. */
  public Answer sorted() {
    return new Answer(columns, rows.stream().sorted(ValueOrder::compare).toList());
  }

  /**
   * The first difference in names, types or rows. Numerics must have the same scale; doubles may
   * differ in their last digits.
   */
  public Optional<String> differenceFrom(Answer expected) {
    if (!columns.equals(expected.columns)) {
      return Optional.of("expected " + expected.columns + " but got " + columns);
    }
    if (rows.size() != expected.rows.size()) {
      return Optional.of("expected " + expected.rows.size() + " rows but got " + rows.size());
    }
    return IntStream.range(0, rows.size())
        .filter(i -> !same(expected.rows.get(i), rows.get(i)))
        .mapToObj(
            i -> "row " + i + ": expected " + expected.rows.get(i) + " but got " + rows.get(i))
        .findFirst();
  }

  private static boolean same(Object expected, Object actual) {
    if (expected instanceof List<?> left && actual instanceof List<?> right) {
      return left.size() == right.size()
          && IntStream.range(0, left.size()).allMatch(i -> same(left.get(i), right.get(i)));
    }
    return Objects.equals(expected, actual)
        || (expected instanceof Double left
            && actual instanceof Double right
            && Math.abs(left - right) <= TOLERANCE * Math.min(Math.abs(left), Math.abs(right)));
  }
}
