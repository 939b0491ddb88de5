package io.tidecube.query.pushdown;

import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import io.tidecube.cube.Cube;
import io.tidecube.cube.FlatTable;
import io.tidecube.cube.TopN;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.measure.Measure;
import io.tidecube.segment.Segment;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Collectors;

/** The errors for what a cube does not store. Each names what is missing, and the remedy. */
final class Refusals {
  private Refusals() {}

  /** Throws unless some root of the cube covers the need. */
  static void checkStored(Cube cube, Cuboid need) {
    List<Cuboid> roots = cube.roots();
    if (roots.stream().anyMatch(root -> root.covers(need))) {
      return;
    }
    List<Field> others =
        need.keys().stream().filter(key -> !cube.dimensions().contains(key)).toList();
    Field key =
        others.stream()
            .filter(field -> topNsOn(cube, field).isEmpty())
            .findFirst()
            .orElse(others.get(0));
    List<TopN> tops = topNsOn(cube, key);
    String cause = "cannot select, group or filter by " + key + " here: it is not a dimension. ";
    if (tops.isEmpty()) {
      throw refusal(cube, cause + "Add it to dimensions, or set keep_raw.");
    }
    Measure counter = tops.get(0).counter();
    if (tops.stream().allMatch(TopN::approximate)) {
      throw onlyLeaders(cube, counter);
    }
    String wanted = need.measures().isEmpty() ? "" : " This query needs " + need.measures() + ".";
    throw refusal(
        cube,
        cause
            + "As the key of "
            + counter
            + ", it serves for "
            + counter.counterTotal()
            + " alone."
            + wanted
            + " Add it to dimensions, or add a top_n for each aggregate.");
  }

  private static List<TopN> topNsOn(Cube cube, Field field) {
    return cube.topNs().stream().filter(top -> top.counter().counterKey().contains(field)).toList();
  }

  static TidecubeException onlyLeaders(Cube cube, Measure counter) {
    return refusal(
        cube,
        "keeps only the leading keys of "
            + counter
            + ", which is approximate, and "
            + counter.counterKey()
            + " is not a dimension. GROUP BY the whole key with ORDER BY "
            + counter.counterTotal()
            + " DESC and a LIMIT of at most "
            + counter.parameter()
            + ", or declare the top_n without approximate.");
  }

  static TidecubeException overflow(Cube cube, Measure counter) {
    return refusal(
        cube,
        "cannot rank "
            + counter
            + ": a total does not fit 64 bits. Declare the top_n without approximate.");
  }

  static TidecubeException missingMeasure(Cube cube, String aggregate, Object measure) {
    return refusal(
        cube,
        "cannot compute "
            + aggregate
            + ": it has no measure "
            + measure
            + ". Add that to measures.");
  }

  static TidecubeException needsEvents(Cube cube, String aggregate, List<Field> others) {
    return refusal(
        cube,
        "cannot compute "
            + aggregate
            + ": it needs each event's "
            + others.stream().map(Field::name).collect(Collectors.joining(" and "))
            + ", which is not a dimension. Do the arithmetic outside the aggregate, as in SUM(a) - SUM(b), or set keep_raw.");
  }

  private static TidecubeException refusal(Cube cube, String rest) {
    return new TidecubeException(ErrorCode.CANNOT_ANSWER, "Cube " + cube.name() + " " + rest);
  }

  /** Names the whole days that hold the stale segments. */
  static TidecubeException staleLookup(
      Cube cube, Field field, FlatTable.Join join, List<Segment> stale) {
    ZoneId zone = cube.time().zone();
    long first = stale.stream().mapToLong(Segment::minTime).min().orElseThrow();
    long last = stale.stream().mapToLong(Segment::maxTime).max().orElseThrow();
    return refusal(
        cube,
        "cannot join %s on %s, which is not a dimension: %s.%s has changed since the column %s was filled from it. Run: tidecube refresh %s%s. Or select %s itself, for the values as they were."
            .formatted(
                join.lookup(),
                join.by(),
                join.lookup(),
                join.column(),
                field,
                cube.name(),
                cube.time().declared()
                    ? " --from "
                        + LocalDate.ofInstant(ColumnType.instant(first), zone)
                        + " --to "
                        + LocalDate.ofInstant(ColumnType.instant(last), zone).plusDays(1)
                    : "",
                field));
  }
}
