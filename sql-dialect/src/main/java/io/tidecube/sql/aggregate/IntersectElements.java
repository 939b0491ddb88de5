package io.tidecube.sql.aggregate;

import io.tidecube.sql.Session;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.value.Casts;
import io.tidecube.sql.value.ValueOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The elements of one {@code INTERSECT_COUNT}, which counts the values that occur with every
 * element. An element with no rows, or a NULL one, makes the count 0. So does an empty array.
 */
public final class IntersectElements {
  private final int size;
  private final Map<@Nullable Object, List<Integer>> byValue = new HashMap<>();

  /**
   * @param thirdArgument the value of the call's third argument: for each element, the list of its
   *     alternatives, already of the expression's type
   */
  IntersectElements(@Nullable Object thirdArgument) {
    List<?> elements = thirdArgument == null ? List.of() : (List<?>) thirdArgument;
    size = elements.size();
    for (int i = 0; i < size; i++) {
      for (Object alternative : (List<?>) elements.get(i)) {
        byValue.computeIfAbsent(ValueOrder.key(alternative), unused -> new ArrayList<>()).add(i);
      }
    }
  }

  /** Makes that argument from the array as it was written, where {@code 'a|b'} means either. */
  public static List<List<?>> alternatives(List<?> array, SqlType type, Session session) {
    List<List<?>> elements = new ArrayList<>();
    for (Object element : array) {
      Stream<?> values =
          element instanceof String text
              ? Stream.of(text.split("\\|", -1))
              : Stream.ofNullable(element);
      elements.add(values.map(value -> Casts.cast(value, type, session)).distinct().toList());
    }
    return elements;
  }

  int size() {
    return size;
  }

  /** The positions of the elements that a value of the expression matches. */
  List<Integer> matching(@Nullable Object value) {
    return byValue.getOrDefault(ValueOrder.key(value), List.of());
  }
}
