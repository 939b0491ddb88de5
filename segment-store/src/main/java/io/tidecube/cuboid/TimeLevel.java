package io.tidecube.cuboid;

import io.tidecube.column.ColumnType;
import io.tidecube.column.LongColumn;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.Arrays;
import java.util.Locale;

/**
 * How finely a cuboid keeps time, finest first. Each level's buckets nest in the next's, on the
 * calendar of a zone. Times are microseconds since 1970.
 */
public enum TimeLevel {
  MILLISECOND(1_000L),
  SECOND(1_000_000L),
  MINUTE(60_000_000L),
  HOUR(3_600_000_000L),
  DAY(86_400_000_000L),
  MONTH(31 * 86_400_000_000L);

  private final long micros;

  TimeLevel(long micros) {
    this.micros = micros;
  }

  /** The usual length of a bucket; for a month, the longest. */
  public long micros() {
    return micros;
  }

  /** The start of the bucket that holds a time. A clock change starts a new hour. */
  public long floor(long time, ZoneId zone) {
    if (compareTo(SECOND) <= 0) {
      return time - Math.floorMod(time, micros);
    }
    if (compareTo(DAY) >= 0) {
      LocalDate date = dateOf(time, zone);
      return startOf(this == MONTH ? date.withDayOfMonth(1) : date, zone);
    }
    Instant instant = ColumnType.instant(time);
    long start = time - Math.floorMod(time + offset(instant, zone), micros);
    ZoneOffsetTransition change = zone.getRules().previousTransition(instant.plusNanos(1));
    return change == null ? start : Math.max(start, ColumnType.micros(change.getInstant()));
  }

  /** The same for many times, of which neighbours mostly share a bucket. */
  public LongColumn floor(LongColumn times, ZoneId zone) {
    long[] floors = Arrays.copyOf(times.values(), times.size());
    long start = 0;
    long end = 0;
    for (int i = 0; i < floors.length; i++) {
      if (floors[i] < start || floors[i] >= end) {
        start = floor(floors[i], zone);
        end = next(start, zone);
      }
      floors[i] = start;
    }
    return new LongColumn(floors);
  }

  /** The start of the bucket after the one that holds a time. */
  public long next(long time, ZoneId zone) {
    if (compareTo(SECOND) <= 0) {
      return floor(time, zone) + micros;
    }
    if (compareTo(DAY) >= 0) {
      LocalDate date = dateOf(time, zone);
      return startOf(this == MONTH ? date.withDayOfMonth(1).plusMonths(1) : date.plusDays(1), zone);
    }
    Instant instant = ColumnType.instant(time);
    long end = time - Math.floorMod(time + offset(instant, zone), micros) + micros;
    ZoneOffsetTransition change = zone.getRules().nextTransition(instant);
    return change == null ? end : Math.min(end, ColumnType.micros(change.getInstant()));
  }

  /** The last day to have begun, even where a clock was set back across midnight. */
  public static LocalDate dateOf(long time, ZoneId zone) {
    LocalDate date = LocalDate.ofInstant(ColumnType.instant(time), zone);
    return startOf(date.plusDays(1), zone) <= time ? date.plusDays(1) : date;
  }

  public static long startOf(LocalDate date, ZoneId zone) {
    return ColumnType.micros(date.atStartOfDay(zone).toInstant());
  }

  private static long offset(Instant instant, ZoneId zone) {
    return zone.getRules().getOffset(instant).getTotalSeconds() * SECOND.micros;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
