package io.tidecube.column;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;

/**
 * A batch of accepted events.
 *
 * @param values columns by field id; the time column is floored to the cube's grain
 * @param ids for each field with an exact distinct count, its values' ids in the global dictionary
 */
public record Events(int size, Map<Integer, Column> values, Map<Integer, LongColumn> ids) {
  public Column values(int fieldId) {
    return requireNonNull(values.get(fieldId));
  }

  public LongColumn ids(int fieldId) {
    return requireNonNull(ids.get(fieldId));
  }

  /** Some of the rows. */
  public Events take(Selection rows) {
    Map<Integer, Column> someValues = new HashMap<>();
    Map<Integer, LongColumn> someIds = new HashMap<>();
    values.forEach((id, column) -> someValues.put(id, withoutWaste(column.take(rows))));
    ids.forEach((id, column) -> someIds.put(id, column.take(rows)));
    return new Events(rows.count(), someValues, someIds);
  }

  private static Column withoutWaste(Column column) {
    return column instanceof CodedColumn coded && coded.dictionary().size() > coded.size()
        ? coded.trimmed()
        : column;
  }
}
