package io.tidecube.segment;

import static java.util.Objects.requireNonNull;

import io.tidecube.column.Field;
import io.tidecube.cube.Cube;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.measure.Measure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Fits stored segments to a new definition of their cube without rewriting a file. What the
 * definition no longer has is hidden, and what it adds is filled in where a column declares a value
 * for the past. Anything else that it adds is simply missing from the segment.
 */
public final class Reshaping {
  private final Cube cube;

  /**
   * The definition must have the time column, grain and zone that the segments were written with.
   */
  public Reshaping(Cube cube) {
    this.cube = cube;
  }

  /** The same segment if nothing changes, and otherwise one with a new id. */
  public Segment apply(Segment segment) {
    List<Part> parts = new ArrayList<>();
    List<Part> unused = new ArrayList<>(segment.roots());
    for (Cuboid root : cube.roots()) {
      Optional<Part> source =
          parts.isEmpty()
              ? Optional.of(segment.base())
              : unused.stream().filter(part -> servesAs(part, root)).findFirst();
      source.ifPresent(
          part -> {
            unused.remove(part);
            parts.add(fit(segment, part, root));
          });
    }
    for (Part part : segment.parts()) {
      if (part.role() == Part.Role.DERIVED
          && cube.rollups().stream().anyMatch(root -> root.covers(part.cuboid()))) {
        parts.add(part);
      }
    }
    return parts.equals(segment.parts()) ? segment : segment.withParts(parts);
  }

  /** Whether the segment holds everything that the definition stores, raw events aside. */
  public boolean isComplete(Segment segment) {
    return cube.rollups().stream()
        .allMatch(root -> segment.roots().stream().anyMatch(part -> part.cuboid().equals(root)));
  }

  private boolean servesAs(Part part, Cuboid root) {
    if (cube.roleOf(root) == Part.Role.RAW) {
      return part.role() == Part.Role.RAW;
    }
    List<Field> topNKey =
        root.keys().stream().filter(key -> !cube.dimensions().contains(key)).toList();
    return part.role() == Part.Role.ROOT
        && part.cuboid().keys().containsAll(topNKey)
        && !Collections.disjoint(part.cuboid().measures(), root.measures());
  }

  private Part fit(Segment segment, Part part, Cuboid root) {
    Cuboid old = part.cuboid();
    Map<Integer, String> past =
        new HashMap<>(part.layout() == null ? Map.of() : part.layout().past());
    List<Integer> stored = new ArrayList<>(List.of(0));
    List<Field> keys = new ArrayList<>();
    for (Field key : root.keys()) {
      if (old.keys().contains(key) || fills(segment, List.of(key), past)) {
        keys.add(key);
        stored.add(old.keys().contains(key) ? part.storedColumn(old.columnOf(key)) : Layout.FILLED);
      }
    }
    List<Measure> measures = new ArrayList<>();
    List<Long> measureBytes = new ArrayList<>();
    for (Measure measure : root.measures()) {
      int index = old.measures().indexOf(measure);
      if (index >= 0 || (canFill(old, measure) && fills(segment, measure.inputs(), past))) {
        measures.add(measure);
        measureBytes.add(index >= 0 ? part.measureBytes().get(index) : part.rows());
        for (int column = 0; column < measure.state().size(); column++) {
          stored.add(
              index >= 0 ? part.storedColumn(old.columnOf(measure) + column) : Layout.FILLED);
        }
      }
    }
    Cuboid fitted = new Cuboid(old.level(), keys, measures);
    return fitted.equals(old)
        ? part
        : new Part(
            fitted, part.role(), part.file(), part.rows(), measureBytes, new Layout(stored, past));
  }

  /** A state is made from a row's count of events. An exact distinct value would need an id too. */
  private boolean canFill(Cuboid old, Measure measure) {
    if (!old.measures().contains(Measure.COUNT_ALL)) {
      return false;
    }
    Cube.Past past =
        measure.kind() == Measure.Kind.COUNT_DISTINCT
            ? cube.reading(measure.inputs().get(0)).before()
            : null;
    return past == null || past.value() == null;
  }

  /**
   * Notes the past values of fields, provided that all have one and that the segment never saw
   * them.
   */
  private boolean fills(Segment segment, List<Field> fields, Map<Integer, String> past) {
    if (fields.isEmpty() || !fields.stream().allMatch(field -> isNewTo(segment, field))) {
      return false;
    }
    for (Field field : fields) {
      String value = requireNonNull(cube.reading(field).before()).value();
      if (value != null) {
        past.putIfAbsent(field.id(), value);
      }
    }
    return true;
  }

  /** Where a segment holds real values of a field, a value for the past would contradict them. */
  private boolean isNewTo(Segment segment, Field field) {
    return cube.reading(field).before() != null
        && segment.roots().stream().noneMatch(part -> holdsValuesOf(part, field));
  }

  private static boolean holdsValuesOf(Part part, Field field) {
    Cuboid cuboid = part.cuboid();
    return (cuboid.keys().contains(field)
            && part.storedColumn(cuboid.columnOf(field)) != Layout.FILLED)
        || cuboid.measures().stream()
            .anyMatch(
                measure ->
                    measure.inputs().contains(field)
                        && part.storedColumn(cuboid.columnOf(measure)) != Layout.FILLED);
  }
}
