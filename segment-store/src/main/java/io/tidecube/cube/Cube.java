package io.tidecube.cube;

import io.tidecube.column.Field;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.cuboid.TimeLevel;
import io.tidecube.measure.Measure;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A valid cube definition, with its names resolved to fields.
 *
 * @param columns every declared column but the time
 * @param measures the stored measures, COUNT_ALL first, with the total of each top-N but no counter
 */
public record Cube(
    String name,
    Source source,
    Time time,
    List<Field> columns,
    List<Field> dimensions,
    List<Measure> measures,
    List<TopN> topNs,
    CuboidRules cuboids)
    implements Serializable {
  /** Where events come from. */
  public record Source(String topic) implements Serializable {}

  /**
   * The time column.
   *
   * @param format iso, epoch_seconds, epoch_millis, epoch_micros, or a DateTimeFormatter pattern
   */
  public record Time(Field field, String format, TimeLevel grain, ZoneId zone)
      implements Serializable {}

  /**
   * The cuboids that ingestion writes, from which all others derive: first the base, then the
   * totals per key for the exact top-Ns.
   */
  public List<Cuboid> roots() {
    List<Measure> baseMeasures = new ArrayList<>(measures);
    Map<List<Field>, Set<Measure>> totals = new LinkedHashMap<>();
    for (TopN top : topNs) {
      List<Field> keys =
          Stream.concat(dimensions.stream(), top.counter().counterKey().stream())
              .distinct()
              .toList();
      if (keys.size() == dimensions.size()) {
        continue;
      }
      if (top.approximate()) {
        baseMeasures.add(top.counter());
      } else {
        totals
            .computeIfAbsent(keys, unused -> new LinkedHashSet<>())
            .add(top.counter().counterTotal());
      }
    }
    List<Cuboid> roots = new ArrayList<>();
    roots.add(new Cuboid(time.grain(), dimensions, baseMeasures));
    totals.forEach(
        (keys, summed) -> roots.add(new Cuboid(time.grain(), keys, List.copyOf(summed))));
    return roots;
  }

  /** The fields, time aside, whose values some root needs. Exact distinct counts need only ids. */
  public Set<Field> storedFields() {
    Set<Field> fields = new LinkedHashSet<>();
    for (Cuboid root : roots()) {
      fields.addAll(root.keys());
      root.measures().stream()
          .filter(measure -> measure.kind() != Measure.Kind.COUNT_DISTINCT)
          .forEach(measure -> fields.addAll(measure.inputs()));
    }
    return fields;
  }

  /** The fields that have a global dictionary. */
  public List<Field> distinctFields() {
    return measures.stream()
        .filter(measure -> measure.kind() == Measure.Kind.COUNT_DISTINCT)
        .map(measure -> measure.inputs().get(0))
        .toList();
  }
}
