package io.tidecube.cube;

import io.tidecube.column.Field;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.measure.Measure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The step from one definition of a cube to the next. */
public record CubeChange(Cube before, Cube after) {
  /** Whether both store the same cuboids. */
  public boolean keepsSegmentsValid() {
    return timeChanges().isEmpty() && before.roots().equals(after.roots());
  }

  /** Whether what has been read still counts. A cube fed by files may gain a topic. */
  public boolean keepsTopic() {
    return !before.source().hasTopic() || before.source().topic().equals(after.source().topic());
  }

  /** Whether none of the stored data fits the new definition. */
  public boolean startsAfresh() {
    return !conflicts().isEmpty();
  }

  private List<String> conflicts() {
    List<String> conflicts = timeChanges();
    if (!keepsTopic()) {
      compare(
          conflicts,
          "topic",
          before.source().topic(),
          after.source().hasTopic() ? after.source().topic() : "none");
    }
    return conflicts;
  }

  /** Unless forced, refuses what would destroy some of a cube's data. */
  public void checkAgainstStoredData(boolean force) {
    if (!force && !losses().isEmpty()) {
      throw new TidecubeException(
          ErrorCode.CONFLICT,
          "The new file would destroy data of cube %s: it %s. If that is meant, apply it with --force."
              .formatted(before.name(), String.join("; ", losses())));
    }
  }

  /** Every difference, each as a phrase that follows "it". */
  public List<String> describe() {
    List<String> changes = new ArrayList<>(conflicts());
    differ(changes, "column", typed(before), typed(after));
    differ(changes, "dimension", before.dimensions(), after.dimensions());
    differ(changes, "measure", declared(before), declared(after));
    after.fields().stream()
        .filter(
            field ->
                before.fields().contains(field)
                    && !(before.reading(field).equals(after.reading(field))
                        && before
                            .flat()
                            .derivationOf(field)
                            .equals(after.flat().derivationOf(field))))
        .forEach(field -> changes.add("changes how " + field + " is read from new events"));
    compare(
        changes, "retention", span(before.retention().events()), span(after.retention().events()));
    compare(changes, "keep_raw", span(before.retention().raw()), span(after.retention().raw()));
    compare(
        changes,
        "reject_retention",
        span(before.retention().rejects()),
        span(after.retention().rejects()));
    Map<String, Function<Cube, Object>> settings =
        new TreeMap<>(
            Map.of(
                "source",
                cube -> Arrays.asList(cube.source(), cube.flat().filter()),
                "time",
                Cube::time,
                "cuboids",
                Cube::cuboids,
                "compaction",
                Cube::compaction));
    settings.forEach(
        (name, of) -> {
          if (conflicts().isEmpty() && !of.apply(before).equals(of.apply(after))) {
            changes.add("changes the settings under " + name);
          }
        });
    return changes;
  }

  private static List<String> typed(Cube cube) {
    return cube.columns().stream().map(field -> field + " (" + field.type() + ")").toList();
  }

  private static List<Measure> declared(Cube cube) {
    return Stream.concat(cube.measures().stream(), cube.topNs().stream().map(TopN::counter))
        .toList();
  }

  private static <T> void differ(List<String> changes, String what, List<T> old, List<T> now) {
    removed(changes, what, old, now);
    now.stream()
        .filter(item -> !old.contains(item))
        .forEach(item -> changes.add("adds the " + what + " " + item));
  }

  private static String span(@Nullable Duration kept) {
    if (kept == null || kept.isZero()) {
      return kept == null ? "forever" : "none";
    }
    return kept.equals(Duration.ofDays(kept.toDays()))
        ? kept.toDays() + "d"
        : kept.toString().substring(2).toLowerCase(Locale.ROOT);
  }

  /** The fields whose values or ids were not stored before, and are now. */
  public Set<Field> newlyKept() {
    Set<Field> fields = after.keptFields();
    fields.removeAll(before.keptFields());
    return fields;
  }

  public boolean shortensRejects() {
    return shorter(before.retention().rejects(), after.retention().rejects());
  }

  private static boolean shorter(@Nullable Duration old, @Nullable Duration now) {
    return now != null && (old == null || now.compareTo(old) < 0);
  }

  private static void shortened(
      List<String> losses, String what, @Nullable Duration old, @Nullable Duration now) {
    if (shorter(old, now)) {
      losses.add("shortens " + what + " from " + span(old) + " to " + span(now));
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
    if (startsAfresh()) {
      return List.of(
          String.join(" and ", conflicts()) + ", which drops all its events and starts it afresh");
    }
    List<String> losses = new ArrayList<>();
    for (Field old : before.keptFields()) {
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
        shortened(losses, "keep_raw", before.retention().raw(), after.retention().raw());
      } else {
        losses.add("removes the raw events");
      }
    }
    shortened(losses, "retention", before.retention().events(), after.retention().events());
    shortened(
        losses, "reject_retention", before.retention().rejects(), after.retention().rejects());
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
