package io.tidecube.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The rows of one run of a query, as text with NULL as the empty string, and how long it took. */
record Answer(List<List<String>> rows, boolean exact, double millis) {
  /** Allows for averages computed in floating point. */
  private static final double EXACT_TOLERANCE = 1e-13;

  private static final double APPROXIMATE_TOLERANCE = 0.02;
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");
  private static final Pattern UTC_TIME =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\d)[T ](\\d\\d:\\d\\d)(:\\d\\d)?(?:\\.0+)?(?:Z|\\+00(?::00)?)?");

  /** Timed until the result is ready. */
  static Answer of(Connection connection, String sql) throws SQLException {
    long start = System.nanoTime();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      double millis = 1000 * Benchmarks.secondsSince(start);
      int columns = result.getMetaData().getColumnCount();
      List<List<String>> rows = new ArrayList<>();
      while (result.next()) {
        List<String> row = new ArrayList<>(columns);
        for (int column = 1; column <= columns; column++) {
          row.add(Objects.requireNonNullElse(result.getString(column), ""));
        }
        rows.add(row);
      }
      return new Answer(rows, true, millis);
    }
  }

  /** Timed until every value has been read. */
  static Answer fetched(Connection connection, String sql) throws SQLException {
    long start = System.nanoTime();
    List<List<String>> rows = of(connection, sql).rows;
    return new Answer(rows, true, 1000 * Benchmarks.secondsSince(start));
  }

  static List<List<String>> rowsOf(JsonNode rows) {
    return rows.valueStream()
        .map(row -> row.valueStream().map(value -> value.isNull() ? "" : value.asText()).toList())
        .toList();
  }

  /**
   * The first difference from other rows. Numbers may be 2% apart only if this answer is not exact.
   */
  Optional<String> differenceFrom(List<List<String>> others) {
    if (rows.size() != others.size()) {
      return Optional.of(rows.size() + " rows against " + others.size());
    }
    return IntStream.range(0, rows.size())
        .filter(row -> !same(rows.get(row), others.get(row)))
        .mapToObj(
            row -> "row " + (row + 1) + " is " + rows.get(row) + " against " + others.get(row))
        .findFirst();
  }

  private boolean same(List<String> row, List<String> other) {
    return row.size() == other.size()
        && IntStream.range(0, row.size())
            .allMatch(column -> same(row.get(column), other.get(column)));
  }

  private boolean same(String value, String other) {
    if (NUMBER.matcher(value).matches() && NUMBER.matcher(other).matches()) {
      BigDecimal number = new BigDecimal(other);
      return new BigDecimal(value).subtract(number).abs().doubleValue()
          <= number.abs().doubleValue() * (exact ? EXACT_TOLERANCE : APPROXIMATE_TOLERANCE);
    }
    return comparable(value).equals(comparable(other));
  }

  private static String comparable(String value) {
    Matcher time = UTC_TIME.matcher(value);
    return time.matches()
        ? time.group(1) + " " + time.group(2) + Objects.requireNonNullElse(time.group(3), ":00")
        : value;
  }
}
