package io.tidecube.query.routing;

import io.tidecube.column.CodedColumn;
import io.tidecube.column.LongColumn;
import io.tidecube.column.LongDictionary;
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
  private static final int MIN_TIMES_TO_BUCKET = 256;

  /** Gives times that the query treats alike one code, where that saves evaluating many. */
  public CodedColumn bucketed(CodedColumn times) {
    if (level == rowGroup.cuboid().level() || times.dictionary().size() < MIN_TIMES_TO_BUCKET) {
      return times;
    }
    LongDictionary buckets = new LongDictionary();
    int[] bucketOf =
        buckets.codesOf(
            level.floor((LongColumn) times.dictionary(), zone),
            Selection.all(times.dictionary().size()));
    return new CodedColumn(
        times.size(),
        new Selection(times.codes(), times.size()).gather(bucketOf),
        buckets.values());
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
