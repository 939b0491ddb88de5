package io.tidecube.cuboid;

import io.tidecube.column.Field;
import io.tidecube.measure.Measure;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/**
 * A roll-up of a cube: one row per time bucket and combination of keys. It also describes what a
 * query needs. Its columns are the time, then the keys, then each measure's state.
 *
 * @param keys dimensions, and perhaps the key of a top-N
 */
public record Cuboid(TimeLevel level, List<Field> keys, List<Measure> measures)
    implements Serializable {
  public Cuboid {
    keys = List.copyOf(keys);
    measures = List.copyOf(measures);
  }

  /** Whether rolling this cuboid up gives the other. */
  public boolean covers(Cuboid other) {
    return level.compareTo(other.level) <= 0
        && keys.containsAll(other.keys)
        && other.measures.stream().allMatch(this::provides);
  }

  /** Whether this has the measure, or for a counter, the totals per key that it is made from. */
  public boolean provides(Measure measure) {
    return measures.contains(measure)
        || (measure.counter()
            && keys.containsAll(measure.counterKey())
            && measures.contains(measure.counterTotal()));
  }

  public Cuboid withLevel(TimeLevel other) {
    return new Cuboid(other, keys, measures);
  }

  /** The same with each counter replaced by the totals per key that it is made from. */
  public Cuboid withTotals() {
    Stream<Field> counterKeys =
        measures.stream()
            .filter(Measure::counter)
            .flatMap(measure -> measure.counterKey().stream());
    return new Cuboid(
        level,
        Stream.concat(keys.stream(), counterKeys).distinct().toList(),
        measures.stream()
            .map(measure -> measure.counter() ? measure.counterTotal() : measure)
            .toList());
  }

  public int columnOf(Field key) {
    return 1 + keys.indexOf(key);
  }

  /** The first column of a measure's state. */
  public int columnOf(Measure measure) {
    return columnsBefore(measures.indexOf(measure));
  }

  /** Whether a column counts the values of a field, beside one that counts all events. */
  public boolean isCountOfValues(int column) {
    int first = 1 + keys.size();
    for (Measure measure : measures) {
      if (first == column) {
        return measure.kind() == Measure.Kind.COUNT
            && !measure.inputs().isEmpty()
            && measures.contains(Measure.COUNT_ALL);
      }
      first += measure.state().size();
    }
    return false;
  }

  public int columnCount() {
    return columnsBefore(measures.size());
  }

  private int columnsBefore(int measure) {
    int column = 1 + keys.size();
    for (Measure earlier : measures.subList(0, measure)) {
      column += earlier.state().size();
    }
    return column;
  }

  @Override
  public String toString() {
    return level + " by " + keys + " with " + measures;
  }
}
