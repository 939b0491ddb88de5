package io.tidecube.cube;

import io.tidecube.column.Field;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.measure.Measure;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The step from one definition of a cube to the next. */
public record CubeChange(Cube before, Cube after) {
  /** Whether both store the same cuboids. */
  public boolean keepsSegmentsValid() {
    return timeChanges().isEmpty() && before.roots().equals(after.roots());
  }

  public boolean keepsTopic() {
    return before.source().topic().equals(after.source().topic());
  }

  /**
   * Refuses what a cube that holds data cannot take, and unless forced, what would destroy some.
   */
  public void checkAgainstStoredData(boolean force) {
    List<String> conflicts = timeChanges();
    compare(conflicts, "topic", before.source().topic(), after.source().topic());
    if (!conflicts.isEmpty()) {
      throw new TidecubeException(
          ErrorCode.CONFLICT,
          "Cube %s holds data that does not fit the new file, which %s. Apply it under another name, or drop the cube first: it then reads its topic again."
              .formatted(before.name(), String.join("; ", conflicts)));
    }
    if (!force && !losses().isEmpty()) {
      throw new TidecubeException(
          ErrorCode.CONFLICT,
          "The new file would destroy data of cube %s: it %s. If that is meant, apply it with --force."
              .formatted(before.name(), String.join("; ", losses())));
    }
  }

  private List<String> timeChanges() {
    List<String> changes = new ArrayList<>();
    compare(changes, "time column", before.time().field(), after.time().field());
    compare(changes, "grain", before.time().grain(), after.time().grain());
    if (!before.time().zone().normalized().equals(after.time().zone().normalized())) {
      compare(changes, "zone", before.time().zone(), after.time().zone());
    }
    return changes;
  }

  /** What is stored now and would be no longer. */
  public List<String> losses() {
    List<String> losses = new ArrayList<>();
    Set<Field> stored = new LinkedHashSet<>(before.storedFields());
    stored.addAll(before.distinctFields());
    for (Field old : stored) {
      after.columns().stream()
          .filter(field -> field.name().equalsIgnoreCase(old.name()))
          .forEach(field -> compare(losses, "type of " + old, old.type(), field.type()));
    }
    if (losses.isEmpty()) {
      removed(losses, "dimension", before.dimensions(), after.dimensions());
      removed(losses, "measure", before.measures(), after.measures());
      removed(losses, "measure", storedTopNs(before), storedTopNs(after));
    }
    if (before.retention().keepsRaw()) {
      if (after.retention().keepsRaw()) {
        removed(losses, "raw column", before.columns(), after.columns());
      } else {
        losses.add("removes the raw events");
      }
    }
    return losses;
  }

  /** An exact top-N stores the same totals whatever its capacity. */
  private static List<Measure> storedTopNs(Cube cube) {
    return cube.topNs().stream()
        .map(top -> top.approximate() ? top.counter() : top.counter().uncapped())
        .toList();
  }

  private static void compare(List<String> changes, String what, Object old, Object now) {
    if (!old.equals(now)) {
      changes.add("changes the " + what + " from " + old + " to " + now);
    }
  }

  private static <T> void removed(List<String> losses, String what, List<T> old, List<T> now) {
    old.stream()
        .filter(item -> !now.contains(item))
        .forEach(item -> losses.add("removes the " + what + " " + item));
  }
}
