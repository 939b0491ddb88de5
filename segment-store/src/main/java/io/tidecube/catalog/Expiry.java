package io.tidecube.catalog;

import io.tidecube.column.ColumnType;
import io.tidecube.cube.Cube;
import io.tidecube.segment.Level;
import io.tidecube.segment.Period;
import java.time.Duration;
import java.time.Instant;

/**
 * Where retention cuts a cube. The cut moves a whole period at a time, so that it seldom has to
 * rewrite a segment, and it does not depend on how far compaction has got.
 */
public final class Expiry {
  private Expiry() {}

  /** The time before which a whole grain's raw events are past keep_raw. */
  public static long rawHorizon(Cube cube, Instant now) {
    Duration kept = cube.retention().raw();
    return kept == null
        ? Long.MIN_VALUE
        : cube.time().grain().floor(ColumnType.micros(now.minus(kept)), cube.time().zone());
  }

  /** The coarsest level whose periods are at most a tenth of the retention, and at least DAY. */
  public static Level step(Cube cube) {
    Duration retention = cube.retention().events();
    long days = retention == null ? Long.MAX_VALUE : retention.toDays() / 10;
    if (days >= 31) {
      return days >= 366 && cube.compaction().yearLevel() ? Level.YEAR : Level.MONTH;
    }
    return days >= 7 ? Level.WEEK : Level.DAY;
  }

  /**
   * The time, in microseconds, before which events are past retention, for ingestion and compaction
   * alike. Long.MIN_VALUE if they are kept forever.
   */
  public static long horizon(Cube cube, Instant now) {
    Duration retention = cube.retention().events();
    return retention == null
        ? Long.MIN_VALUE
        : Period.of(step(cube), ColumnType.micros(now.minus(retention)), cube.time().zone()).from();
  }
}
