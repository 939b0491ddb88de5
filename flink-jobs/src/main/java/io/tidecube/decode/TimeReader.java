package io.tidecube.decode;

import io.tidecube.column.ColumnType;
import io.tidecube.cube.Cube;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.value.Times;
import io.tidecube.sql.value.Zones;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads instants in the format of a cube's time column, as microseconds since 1970. */
final class TimeReader {
  private static final long FIRST = ColumnType.micros(Instant.parse("0001-01-01T00:00:00Z"));
  private static final long LAST = ColumnType.micros(Instant.parse("9999-12-31T23:59:59.999999Z"));
  private static final int MAX_PATTERNED_BYTES = 500;

  private final Cube.Time time;
  private final ZoneCalendar calendar;

  /** The decimal places between an epoch number and microseconds, or -1 for other formats. */
  private final int epochScale;

  private final long minEpoch;
  private final @Nullable DateTimeFormatter pattern;

  TimeReader(Cube.Time time) {
    this.time = time;
    calendar = new ZoneCalendar(time.zone());
    minEpoch = ColumnType.micros(time.minEpoch());
    epochScale =
        switch (time.format()) {
          case "epoch_seconds" -> 6;
          case "epoch_millis" -> 3;
          case "epoch_micros" -> 0;
          default -> -1;
        };
    pattern =
        epochScale >= 0 || time.format().equals("iso")
            ? null
            : new DateTimeFormatterBuilder()
                .parseCaseInsensitive()
                .appendPattern(time.format())
                .parseDefaulting(ChronoField.ERA, 1)
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
  }

  /** The time of an event. */
  long eventTime(Token token) {
    if (epochScale < 0 && pattern == null && token.kind == Token.Kind.NUMBER) {
      throw new Refusal(
          "is a number, but the format is iso. Set time.format to epoch_seconds, epoch_millis or"
              + " epoch_micros");
    }
    long micros = inFormat(token);
    if (epochScale >= 0 && micros >= 0 && micros < minEpoch) {
      throw new Refusal(
          "is %s as %s, so the unit is probably wrong. Check time.format"
              .formatted(ColumnType.instant(micros), time.format()));
    }
    return micros;
  }

  /** A value of any other timestamp column: in the time column's format, or else in ISO 8601. */
  long timestamp(Token token) {
    boolean looksIso = looksIso(token);
    try {
      return epochScale >= 0 && looksIso ? IsoTimes.instant(token, calendar) : inFormat(token);
    } catch (Refusal notInFormat) {
      if (pattern != null && looksIso) {
        return IsoTimes.instant(token, calendar);
      }
      throw notInFormat;
    }
  }

  static boolean looksIso(Token token) {
    return token.length() > 4 && token.bytes[token.from + 4] == '-';
  }

  long floor(long micros) {
    return calendar.floor(micros, time.grain());
  }

  private long inFormat(Token token) {
    if (token.kind == Token.Kind.TIME) {
      return IsoTimes.instant(token, calendar);
    }
    if (epochScale >= 0) {
      return epoch(token);
    }
    return pattern == null ? IsoTimes.instant(token, calendar) : patterned(token, pattern);
  }

  private long epoch(Token token) {
    long micros = Numbers.plain(token, epochScale, false);
    if (micros == Numbers.NOT_PLAIN) {
      BigInteger exact =
          Numbers.exact(token)
              .movePointRight(epochScale)
              .setScale(0, RoundingMode.FLOOR)
              .unscaledValue();
      micros = exact.bitLength() < Long.SIZE ? exact.longValue() : Long.MAX_VALUE;
    }
    if (micros < FIRST || micros > LAST) {
      throw new Refusal(
          "is outside the years 1 to 9999 as %s, so the unit is probably wrong. Check time.format"
              .formatted(time.format()));
    }
    return micros;
  }

  private long patterned(Token token, DateTimeFormatter format) {
    try {
      TemporalAccessor parsed =
          format.parse(token.length() <= MAX_PATTERNED_BYTES ? token.text().trim() : "");
      LocalTime clock = parsed.query(TemporalQueries.localTime());
      ZoneId offset = parsed.query(TemporalQueries.offset());
      ZoneId zone = offset != null ? offset : parsed.query(TemporalQueries.zone());
      LocalDateTime local = LocalDate.from(parsed).atTime(clock == null ? LocalTime.MIN : clock);
      return ColumnType.micros(
          Zones.instant(Times.checked(local), zone == null ? time.zone() : zone));
    } catch (DateTimeException | TidecubeException invalid) {
      throw new Refusal("is not a valid time in the pattern " + time.format());
    }
  }
}
