package io.tidecube.http;

import static io.tidecube.sql.Keywords.quoted;

import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import io.tidecube.cube.Cube;
import io.tidecube.cube.TopN;
import io.tidecube.cuboid.TimeLevel;
import io.tidecube.measure.Measure;
import io.tidecube.sql.Keywords;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Queries to start from, made from a cube's own measures and dimensions, so that it can answer
 * each. Their times count back from the cube's latest event, or from now if that is recent.
 */
final class SampleQueries {
  record Sample(String title, String sql) {}

  private final Cube cube;
  private final String table;
  private final String time;
  private final String today;
  private final List<Sample> samples = new ArrayList<>();

  private SampleQueries(CubeSnapshot snapshot, Instant now) {
    cube = snapshot.cube();
    table = quoted(cube.name());
    time = quoted(cube.time().field().name());
    Instant latest =
        snapshot.segments().stream()
            .map(segment -> ColumnType.instant(segment.maxTime()))
            .max(Comparator.naturalOrder())
            .orElse(now);
    boolean current = latest.isAfter(now.minus(Duration.ofDays(1)));
    today = current ? "CURRENT_DATE" : "(SELECT MAX(%s)::date FROM %s)".formatted(time, table);
  }

  static List<Sample> of(CubeSnapshot cube, Instant now) {
    return new SampleQueries(cube, now).all();
  }

  private List<Sample> all() {
    cube.topNs().stream().findFirst().ifPresent(this::leaders);
    first(Measure.Kind.COUNT_DISTINCT).ifPresent(field -> uniques(field, "COUNT(DISTINCT %s)"));
    if (cube.time().declared()) {
      first(Measure.Kind.COUNT_DISTINCT).ifPresent(this::retention);
      traffic();
    }
    breakdown();
    first(Measure.Kind.PERCENTILE).ifPresent(this::percentiles);
    if (first(Measure.Kind.COUNT_DISTINCT).isEmpty()) {
      first(Measure.Kind.APPROX_COUNT_DISTINCT)
          .ifPresent(field -> uniques(field, "APPROX_COUNT_DISTINCT(%s)"));
    }
    return samples;
  }

  private Optional<Field> first(Measure.Kind kind) {
    return cube.measures().stream()
        .filter(measure -> measure.kind() == kind)
        .map(measure -> measure.inputs().get(0))
        .findFirst();
  }

  private void add(String title, String... lines) {
    samples.add(new Sample(title, String.join("\n", lines)));
  }

  private void leaders(TopN top) {
    List<String> key = top.counter().counterKey().stream().map(Field::name).toList();
    String columns = key.stream().map(Keywords::quoted).collect(Collectors.joining(", "));
    Optional<String> weight =
        top.counter().counterTotal().inputs().stream().map(Field::name).findFirst();
    add(
        "Top " + String.join(", ", key) + " by " + weight.orElse("events"),
        "SELECT " + columns + ", " + weight.map(SampleQueries::sum).orElse("COUNT(*) AS events"),
        "FROM " + table,
        "GROUP BY " + columns,
        "ORDER BY " + (key.size() + 1) + " DESC NULLS LAST",
        "LIMIT " + Math.min(10, top.n()));
  }

  private static String sum(String column) {
    return "SUM(%1$s) AS %1$s".formatted(quoted(column));
  }

  private void uniques(Field field, String aggregate) {
    byDay("Unique " + field.name(), aggregate.formatted(quoted(field.name())) + " AS uniques");
  }

  private void percentiles(Field field) {
    boolean whole = Set.of(ColumnType.INTEGER, ColumnType.BIGINT).contains(field.type());
    String form =
        (whole ? "ROUND(%s)" : "%s").formatted("APPROX_PERCENTILE(%s, 0.%s)") + " AS p%2$s";
    byDay(
        "Percentiles of " + field.name(),
        Stream.of(50, 90, 99)
            .map(rank -> form.formatted(quoted(field.name()), rank))
            .collect(Collectors.joining(",\n       ")));
  }

  private void byDay(String title, String aggregates) {
    if (!cube.time().declared()) {
      add(title, "SELECT " + aggregates, "FROM " + table);
      return;
    }
    add(
        title,
        "SELECT " + time + "::date AS day,",
        "       " + aggregates,
        "FROM " + table,
        "WHERE " + time + " >= " + today + " - 30",
        "GROUP BY 1",
        "ORDER BY 1");
  }

  /** A join on equal days is many times as fast as one on a range of them. */
  private void retention(Field field) {
    String count = "INTERSECT_COUNT(e." + quoted(field.name()) + ", c.later, ARRAY[";
    add(
        "Retention of " + field.name(),
        "-- Of those seen on a day, the percentage seen again 1 and 7 days later",
        "SELECT c.day,",
        "  ROUND(100.0 * " + count + "0, 1])",
        "    / NULLIF(" + count + "0]), 0), 1) AS day_1,",
        "  ROUND(100.0 * " + count + "0, 7])",
        "    / NULLIF(" + count + "0]), 0), 1) AS day_7",
        "FROM " + table + " e",
        "JOIN (SELECT " + today + " - ago AS day, later",
        "      FROM generate_series(8, 21) ago, unnest(ARRAY[0, 1, 7]) later) c",
        "  ON e." + time + "::date = c.day + c.later",
        "WHERE e." + time + " >= " + today + " - 21",
        "GROUP BY 1 ORDER BY 1");
  }

  private void traffic() {
    TimeLevel grain = cube.time().grain();
    if (grain == TimeLevel.DAY) {
      byDay("Events per day", "COUNT(*) AS events");
      return;
    }
    add(
        "Events per hour",
        "SELECT date_trunc('hour', " + time + ") AS hour, COUNT(*) AS events",
        "FROM " + table,
        "WHERE " + time + " >= " + today + " - 6",
        "GROUP BY 1",
        "ORDER BY 1");
  }

  private void breakdown() {
    Optional<String> summed = first(Measure.Kind.SUM).map(Field::name);
    String aggregate = summed.map(SampleQueries::sum).orElse("COUNT(*) AS events");
    String total = summed.map(name -> "Total " + name).orElse("Events");
    if (cube.dimensions().isEmpty()) {
      add(total, "SELECT " + aggregate, "FROM " + table);
      return;
    }
    String dimension = cube.dimensions().get(0).name();
    add(
        total + " by " + dimension,
        "SELECT " + quoted(dimension) + ", " + aggregate,
        "FROM " + table,
        "GROUP BY 1",
        "ORDER BY 2 DESC NULLS LAST",
        "LIMIT 15");
  }
}
