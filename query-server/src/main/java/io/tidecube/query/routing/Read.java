package io.tidecube.query.routing;

import io.tidecube.column.CodedColumn;
import io.tidecube.column.LongColumn;
import io.tidecube.column.PlainColumn;
import io.tidecube.column.Selection;
import io.tidecube.cuboid.CuboidRows;
import io.tidecube.cuboid.TimeLevel;
import io.tidecube.segment.RowGroup;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.time.ZoneId;
import java.util.Arrays;

/**
 * Rows to read from one row group. A row's time is the start of its bucket, which can precede the
 * segment; it then stands for {@code minTime}.
 *
 * @param ranges pairs of times {@code [from, to)}, in ascending order
 * @param cost about how much work they are, in rows
 * @param level the query treats all the times in one of its buckets alike
 */
public record Read(
    RowGroup rowGroup,
    long minTime,
    LongArrayList ranges,
    long cost,
    TimeLevel level,
    ZoneId zone) {
  /** The rows' times, with one time standing for all that the query treats alike. */
  public CodedColumn times(CuboidRows rows) {
    CodedColumn stored = rows.time();
    if (level == rows.cuboid().level()) {
      return stored.longAt(0) >= minTime
          ? stored
          : stored.withDictionary(clamped(stored.dictionary()));
    }
    LongColumn.Builder buckets = new LongColumn.Builder(32);
    IntArrayList ends = new IntArrayList();
    for (int row = 0; row < rows.size(); row = ends.topInt()) {
      buckets.add(level.floor(stored.longAt(row), zone));
      ends.add(rows.firstRowFrom(level.next(stored.longAt(row), zone)));
    }
    if (ends.size() == 1) {
      return CodedColumn.constant(rows.size(), clamped(buckets.build()));
    }
    int[] codes = new int[rows.size()];
    for (int bucket = 1; bucket < ends.size(); bucket++) {
      Arrays.fill(codes, ends.getInt(bucket - 1), ends.getInt(bucket), bucket);
    }
    return new CodedColumn(rows.size(), codes, clamped(buckets.build()));
  }

  private LongColumn clamped(PlainColumn times) {
    long[] values = Arrays.copyOf(((LongColumn) times).values(), times.size());
    for (int i = 0; i < values.length; i++) {
      values[i] = Math.max(values[i], minTime);
    }
    return new LongColumn(values);
  }

  public Selection select(CuboidRows rows) {
    if (ranges.getLong(0) <= rowGroup.minTime() && ranges.getLong(1) > rowGroup.maxTime()) {
      return Selection.all(rows.size());
    }
    IntArrayList selected = new IntArrayList();
    for (int i = 0; i < ranges.size(); i += 2) {
      int from = rows.firstRowFrom(ranges.getLong(i));
      int to = rows.firstRowFrom(ranges.getLong(i + 1));
      selected.addElements(selected.size(), Selection.all(to).rows(), from, to - from);
    }
    return new Selection(selected.elements(), selected.size());
  }
}
