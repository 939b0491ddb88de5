package io.tidecube.verify;

import static java.util.Objects.requireNonNull;

import io.tidecube.column.ColumnType;
import io.tidecube.column.Selection;
import io.tidecube.cuboid.CuboidRows;
import io.tidecube.cuboid.TimeLevel;
import io.tidecube.kernel.GroupedRows;
import io.tidecube.measure.Accumulator;
import io.tidecube.measure.Distribution;
import io.tidecube.measure.IdSet;
import io.tidecube.measure.Measure;
import io.tidecube.segment.Part;
import io.tidecube.segment.PartReader;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** The measures of one part over all its keys: by day, or by month where it keeps no days. */
final class Totals {
  private static final int PERCENTILES = 200;

  private final TimeLevel level;
  private final ZoneId zone;
  private final Map<Measure, Accumulator> accumulators = new LinkedHashMap<>();

  /** Each period's group, by its start. */
  private final Map<Long, Integer> groups = new HashMap<>();

  private long minTime = Long.MAX_VALUE;
  private long maxTime = Long.MIN_VALUE;

  private Totals(TimeLevel level, ZoneId zone, Collection<Measure> measures) {
    this.level = level;
    this.zone = zone;
    measures.forEach(measure -> accumulators.put(measure, measure.newAccumulator()));
  }

  /** Decodes every column of the part. */
  static Totals of(Part part, PartReader reader, ZoneId zone) {
    Totals totals =
        new Totals(
            part.cuboid().level() == TimeLevel.MONTH ? TimeLevel.MONTH : TimeLevel.DAY,
            zone,
            part.cuboid().measures().stream().filter(Totals::isExact).toList());
    reader.rowGroups(part).forEach(group -> totals.add(group.open()));
    return totals;
  }

  /** A counter drops keys, and a sum of doubles rounds, by the order in which rows were merged. */
  private static boolean isExact(Measure measure) {
    return !measure.counter()
        && !(measure.kind() == Measure.Kind.SUM
            && measure.inputs().get(0).type().equals(ColumnType.DOUBLE));
  }

  private void add(CuboidRows rows) {
    IntStream.range(0, rows.cuboid().columnCount()).forEach(rows::column);
    int[] groupOfRow = new int[rows.size()];
    for (int from = 0, to; from < rows.size(); from = to) {
      long time = rows.timeAt(from);
      to = Math.max(from + 1, rows.firstRowFrom(level.next(time, zone)));
      Arrays.fill(groupOfRow, from, to, groupOf(time));
    }
    minTime = Math.min(minTime, rows.timeAt(0));
    maxTime = Math.max(maxTime, rows.timeAt(rows.size() - 1));
    GroupedRows grouped = new GroupedRows(Selection.all(rows.size()), groupOfRow, groups.size());
    accumulators.forEach((measure, total) -> rows.mergeInto(total, measure, grouped));
  }

  private int groupOf(long time) {
    return groups.computeIfAbsent(level.floor(time, zone), start -> groups.size());
  }

  private Totals at(TimeLevel coarser) {
    if (coarser == level) {
      return this;
    }
    Totals rolled = new Totals(coarser, zone, accumulators.keySet());
    int[] targets = new int[groups.size()];
    groups.forEach((start, group) -> targets[group] = rolled.groupOf(start));
    Selection all = Selection.all(targets.length);
    GroupedRows grouped = new GroupedRows(all, targets, rolled.groups.size());
    accumulators.forEach(
        (measure, total) -> rolled.accumulator(measure).merge(total.write(all), grouped));
    return rolled;
  }

  /** The first measure that both have and that differs, with its period. */
  Optional<String> differenceFrom(Totals base) {
    Totals expected = base.at(level);
    for (Measure measure : accumulators.keySet()) {
      if (expected.accumulators.containsKey(measure)) {
        Map<Long, @Nullable Object> own = byPeriod(measure);
        Map<Long, @Nullable Object> other = expected.byPeriod(measure);
        Optional<Long> period =
            Stream.concat(own.keySet().stream(), other.keySet().stream())
                .filter(start -> !Objects.deepEquals(own.get(start), other.get(start)))
                .min(Comparator.naturalOrder());
        if (period.isPresent()) {
          return Optional.of(
              "%s for the %s from %s"
                  .formatted(measure, level, TimeLevel.dateOf(period.get(), zone)));
        }
      }
    }
    return Optional.empty();
  }

  /** A measure's results, as values that can be compared, by the start of their period. */
  Map<Long, @Nullable Object> byPeriod(Measure measure) {
    Map<Long, @Nullable Object> results = new HashMap<>();
    groups.forEach(
        (start, group) -> results.put(start, comparable(accumulator(measure).finish(group))));
    return results;
  }

  private static @Nullable Object comparable(@Nullable Object result) {
    if (result instanceof IdSet ids) {
      return ids.toBitmap();
    }
    if (result instanceof Distribution values) {
      return IntStream.rangeClosed(0, PERCENTILES)
          .mapToObj(step -> values.percentile((double) step / PERCENTILES))
          .toList();
    }
    return result;
  }

  /** Every dictionary id in an exact distinct count. */
  IntStream ids(Measure measure) {
    RoaringBitmap all = new RoaringBitmap();
    byPeriod(measure).values().forEach(ids -> all.or((RoaringBitmap) requireNonNull(ids)));
    return all.stream();
  }

  private Accumulator accumulator(Measure measure) {
    return requireNonNull(accumulators.get(measure));
  }

  long minTime() {
    return minTime;
  }

  long maxTime() {
    return maxTime;
  }
}
