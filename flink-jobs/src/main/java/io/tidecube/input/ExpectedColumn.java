package io.tidecube.input;

import io.tidecube.column.Field;
import io.tidecube.cube.Cube;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * A column that the reader of a table will look for. A header that differs from its name only in
 * letter case, spaces or hyphens is given this name.
 */
public record ExpectedColumn(String name, boolean numeric, boolean required) {
  /** The column that a name in a file's header stands for. */
  static Optional<ExpectedColumn> named(
      String name, List<String> header, List<ExpectedColumn> expected) {
    return expected.stream()
        .filter(column -> column.name.equals(name))
        .findFirst()
        .or(
            () ->
                expected.stream()
                    .filter(
                        column ->
                            !header.contains(column.name) && key(column.name).equals(key(name)))
                    .findFirst());
  }

  /** What is compared of two names. */
  public static String key(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[\\s\\h_-]+", "");
  }

  /** The outermost fields that a cube reads. Only its time is required. */
  public static List<ExpectedColumn> of(Cube cube) {
    Map<String, ExpectedColumn> columns = new LinkedHashMap<>();
    for (Field field : cube.visibleFields()) {
      if (cube.flat().derivationOf(field).isEmpty()) {
        String name = cube.reading(field).path().get(0);
        columns.putIfAbsent(
            name, new ExpectedColumn(name, field.type().numeric(), field.id() == Field.TIME_ID));
      }
    }
    return List.copyOf(columns.values());
  }
}
