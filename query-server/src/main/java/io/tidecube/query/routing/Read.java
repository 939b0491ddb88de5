package io.tidecube.query.routing;

import io.tidecube.column.CodedColumn;
import io.tidecube.column.LongColumn;
import io.tidecube.column.Selection;
import io.tidecube.cuboid.CuboidRows;
import io.tidecube.cuboid.TimeLevel;
import io.tidecube.segment.RowGroup;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.time.ZoneId;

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
    LongColumn entries = (LongColumn) stored.dictionary();
    long[] floors =
        (level == rows.cuboid().level() ? entries : level.floor(entries, zone)).values();
    long[] times = new long[entries.size()];
    for (int entry = 0; entry < times.length; entry++) {
      times[entry] = Math.max(floors[entry], minTime);
    }
    return stored.withDictionary(new LongColumn(times));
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
