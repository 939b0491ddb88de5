package io.tidecube.decode;

import io.tidecube.column.ColumnType;
import io.tidecube.cuboid.TimeLevel;
import io.tidecube.sql.value.Times;
import io.tidecube.sql.value.Zones;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/**
 * Does a zone's arithmetic without its rules, for as long as times stay clear of a clock change.
 * Times are microseconds since 1970.
 */
final class ZoneCalendar {
  private static final long MARGIN = 3 * TimeLevel.DAY.micros();

  private final ZoneId zone;

  /** The offset holds from {@link #steadyFrom} to {@link #steadyTo}, and for a margin around. */
  private long offset;

  private long steadyFrom;
  private long steadyTo;

  ZoneCalendar(ZoneId zone) {
    this.zone = zone;
  }

  ZoneId zone() {
    return zone;
  }

  /** The instant of a local time, as SQL reads it. */
  long instantOf(long local) {
    return steadyAt(local)
        ? local - offset
        : ColumnType.micros(Zones.instant(Times.local(local), zone));
  }

  /** The start of the bucket that holds a time, for a grain of at most a day. */
  long floor(long time, TimeLevel grain) {
    return steadyAt(time)
        ? time - Math.floorMod(time + offset, grain.micros())
        : grain.floor(time, zone);
  }

  private boolean steadyAt(long time) {
    if (time < steadyFrom || time >= steadyTo) {
      Instant instant = ColumnType.instant(time);
      ZoneRules rules = zone.getRules();
      ZoneOffsetTransition before = rules.previousTransition(instant.plusNanos(1));
      ZoneOffsetTransition after = rules.nextTransition(instant);
      offset = rules.getOffset(instant).getTotalSeconds() * TimeLevel.SECOND.micros();
      steadyFrom =
          before == null ? Long.MIN_VALUE : ColumnType.micros(before.getInstant()) + MARGIN;
      steadyTo = after == null ? Long.MAX_VALUE : ColumnType.micros(after.getInstant()) - MARGIN;
    }
    return time >= steadyFrom && time < steadyTo;
  }
}
