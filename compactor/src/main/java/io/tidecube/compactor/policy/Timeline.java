package io.tidecube.compactor.policy;

import io.tidecube.catalog.Expiry;
import io.tidecube.column.ColumnType;
import io.tidecube.cube.Cube;
import io.tidecube.segment.Level;
import io.tidecube.segment.Period;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;

/**
 * A cube's calendar at one moment. Times are in microseconds.
 *
 * @param horizon events before this are past retention
 * @param closedUpTo periods that end by this time are closed
 * @param top the coarsest level that compaction goes to by itself
 */
public record Timeline(ZoneId zone, long horizon, long closedUpTo, long now, Level top) {
  private static final List<Level> COARSEST_FIRST =
      List.of(Level.YEAR, Level.MONTH, Level.WEEK, Level.DAY);

  public static Timeline of(Cube cube, Instant now) {
    return new Timeline(
        cube.time().zone(),
        Expiry.horizon(cube, now),
        ColumnType.micros(now.minus(cube.compaction().volatileRange())),
        ColumnType.micros(now),
        Expiry.step(cube));
  }

  /** Where a day's rows belong: among the expired, in the coarsest closed period, or live. */
  Period periodOf(long day) {
    if (day < horizon) {
      return new Period(Level.LIVE, Long.MIN_VALUE, horizon);
    }
    for (Level level : COARSEST_FIRST) {
      if (level.compareTo(top) <= 0) {
        Period period = Period.of(level, day, zone);
        if (period.to() <= closedUpTo) {
          return period;
        }
      }
    }
    return new Period(Level.LIVE, openFrom(), Long.MAX_VALUE);
  }

  /** The start of the first day that is not closed. */
  long openFrom() {
    return Period.of(Level.DAY, closedUpTo, zone).from();
  }
}
