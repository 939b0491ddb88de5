package io.tidecube.compactor.planner;

import static java.util.Objects.requireNonNull;

import io.tidecube.column.CodedColumn;
import io.tidecube.column.Column;
import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.column.Selection;
import io.tidecube.column.ValueDictionary;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.cuboid.CuboidRows;
import io.tidecube.kernel.GroupedRows;
import io.tidecube.kernel.Grouper;
import io.tidecube.measure.Accumulator;
import io.tidecube.measure.IdSet;
import io.tidecube.measure.Measure;
import io.tidecube.segment.Part;
import io.tidecube.segment.PartReader;
import io.tidecube.segment.RowGroup;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;

/** A random sample of the events of one root cuboid, drawn from a few of its row groups. */
final class RootSample {
  private static final int EVENTS = 24_000;
  private static final int ROW_GROUPS = 8;

  private final Cuboid root;
  private final Map<Field, ValueDictionary> dictionaries = new HashMap<>();
  private final Map<Field, IntArrayList> codes = new HashMap<>();
  private final Map<Measure, Long> observed = new HashMap<>();
  private final Map<Set<Field>, KeyFrequencies> frequencies = new HashMap<>();
  private int size;

  RootSample(Cuboid root, List<Part> parts, PartReader reader) {
    this.root = root;
    Random random = new Random(0);
    List<Part> largest =
        parts.stream()
            .sorted(Comparator.comparingLong(Part::rows).reversed())
            .limit(ROW_GROUPS)
            .toList();
    List<RowGroup> groups =
        new ArrayList<>(largest.stream().flatMap(part -> reader.rowGroups(part).stream()).toList());
    Collections.shuffle(groups, random);
    List<RowGroup> chosen = groups.subList(0, Math.min(ROW_GROUPS, groups.size()));
    long rows = chosen.stream().mapToLong(RowGroup::size).sum();
    for (RowGroup group : chosen) {
      draw(group.open(), (double) EVENTS * group.size() / rows, random);
    }
  }

  private void draw(CuboidRows rows, double wanted, Random random) {
    // Totals per key hold no count, so each of their rows stands for one event.
    long[] counts =
        root.measures().contains(Measure.COUNT_ALL)
            ? ((LongColumn) rows.state(Measure.COUNT_ALL).get(0).plain()).values()
            : LongStream.generate(() -> 1).limit(rows.size()).toArray();
    double share = Math.min(1, wanted / (double) Arrays.stream(counts, 0, rows.size()).sum());
    IntArrayList drawn = new IntArrayList();
    long next = 0;
    for (int row = 0; row < rows.size(); row++) {
      for (;
          next < counts[row];
          next += 1 + (long) (Math.log1p(-random.nextDouble()) / Math.log1p(-share))) {
        drawn.add(row);
      }
      next -= counts[row];
    }
    Selection selection = new Selection(drawn.elements(), drawn.size());
    size += selection.count();
    for (Field key : root.keys()) {
      int[] coded =
          dictionaries
              .computeIfAbsent(key, field -> ValueDictionary.of(field.type()))
              .codesOf(rows.key(key), selection);
      codes.computeIfAbsent(key, field -> new IntArrayList()).addAll(IntArrayList.wrap(coded));
    }
    root.measures().forEach(measure -> observe(measure, rows, selection));
  }

  private void observe(Measure measure, CuboidRows rows, Selection selection) {
    if (measure.kind() == Measure.Kind.COUNT_DISTINCT) {
      Accumulator ids = measure.newAccumulator();
      rows.mergeInto(ids, measure, new GroupedRows(selection, new int[selection.count()], 1));
      IdSet seen = (IdSet) requireNonNull(ids.finish(0));
      observed.merge(measure, seen.count() == 0 ? 0L : seen.toBitmap().last(), Math::max);
    } else if (measure.kind() == Measure.Kind.SUM) {
      Column sums = rows.state(measure).get(0);
      observed.merge(
          measure,
          Arrays.stream(selection.rows(), 0, selection.count()).filter(sums::isNull).count(),
          Long::sum);
    }
  }

  /** The size of an exact distinct count's dictionary, whose ids are dense. */
  double distinctValues(Measure measure) {
    return observed.getOrDefault(measure, 0L) + 1.0;
  }

  /** The share of events in which a sum is not NULL. */
  double valuedShare(Measure total) {
    return 1 - (double) observed.getOrDefault(total, 0L) / size;
  }

  KeyFrequencies frequencies(List<Field> keys) {
    return frequencies.computeIfAbsent(
        Set.copyOf(keys),
        unused -> {
          Grouper grouper = new Grouper(keys.stream().map(Field::type).toList());
          int[] groups =
              grouper.assign(keys.stream().map(this::column).toList(), Selection.all(size));
          return new KeyFrequencies(groups, grouper.groupCount());
        });
  }

  private Column column(Field key) {
    return new CodedColumn(
        size,
        requireNonNull(codes.get(key)).elements(),
        requireNonNull(dictionaries.get(key)).values());
  }
}
