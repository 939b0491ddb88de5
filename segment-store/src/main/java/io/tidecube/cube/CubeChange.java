package io.tidecube.cube;

import io.tidecube.column.Field;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The step from one definition of a cube to the next. */
public record CubeChange(Cube before, Cube after) {
  /** Whether segments written under the old definition are segments of the new one. */
  public boolean keepsSegmentsValid() {
    return conflicts().isEmpty();
  }

  public boolean keepsTopic() {
    return before.source().topic().equals(after.source().topic());
  }

  /** Refuses what a cube that holds data cannot take. */
  public void checkAgainstStoredData() {
    List<String> conflicts = conflicts();
    compare(conflicts, "topic", before.source().topic(), after.source().topic());
    if (!conflicts.isEmpty()) {
      throw new TidecubeException(
          ErrorCode.CONFLICT,
          "Cube %s holds data that does not fit the new file, which %s. Apply it under another name, or drop the cube first: it then reads its topic again."
              .formatted(before.name(), String.join("; ", conflicts)));
    }
  }

  private List<String> conflicts() {
    List<String> conflicts = new ArrayList<>();
    compare(conflicts, "time column", before.time().field(), after.time().field());
    compare(conflicts, "grain", before.time().grain(), after.time().grain());
    if (!before.time().zone().normalized().equals(after.time().zone().normalized())) {
      compare(conflicts, "zone", before.time().zone(), after.time().zone());
    }
    Set<Field> stored = new LinkedHashSet<>(before.storedFields());
    stored.addAll(before.distinctFields());
    for (Field old : stored) {
      after.columns().stream()
          .filter(field -> field.name().equalsIgnoreCase(old.name()))
          .forEach(field -> compare(conflicts, "type of " + old, old.type(), field.type()));
    }
    if (conflicts.isEmpty()) {
      compareAll(conflicts, "dimension", before.dimensions(), after.dimensions());
      compareAll(conflicts, "measure", before.measures(), after.measures());
    }
    if (conflicts.isEmpty() && !before.roots().equals(after.roots())) {
      conflicts.add("changes what is stored for top_n");
    }
    return conflicts;
  }

  private static void compare(List<String> conflicts, String what, Object old, Object now) {
    if (!old.equals(now)) {
      conflicts.add("changes the " + what + " from " + old + " to " + now);
    }
  }

  private static <T> void compareAll(
      List<String> conflicts, String what, List<T> old, List<T> now) {
    now.stream()
        .filter(item -> !old.contains(item))
        .forEach(item -> conflicts.add("adds the " + what + " " + item));
    old.stream()
        .filter(item -> !now.contains(item))
        .forEach(item -> conflicts.add("removes the " + what + " " + item));
  }
}
