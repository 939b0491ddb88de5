package io.tidecube.query.scan;

import io.tidecube.column.Column;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a scan made of one row group, in a form that later scans can merge. Immutable.
 *
 * @param computedValues for each computed key, the values that its column's dictionary stands for
 * @param states for each tally, its columns
 */
record Partial(
    int size,
    List<Column> keys,
    Map<Integer, List<@Nullable Object>> computedValues,
    List<List<Column>> states) {
  private static final int OVERHEAD_BYTES = 1024;
  private static final int VALUE_BYTES = 64;

  long retainedBytes() {
    return OVERHEAD_BYTES
        + Stream.concat(keys.stream(), states.stream().flatMap(List::stream))
            .mapToLong(Column::retainedBytes)
            .sum()
        + computedValues.values().stream()
            .flatMap(List::stream)
            .mapToLong(
                value -> VALUE_BYTES + (value instanceof String text ? text.length() * 2L : 0))
            .sum();
  }
}
