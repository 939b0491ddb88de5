package io.tidecube.sql.value;

import io.tidecube.error.TidecubeException;
import io.tidecube.sql.Session;
import io.tidecube.sql.SqlType;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads dates and times as PostgreSQL's casts do: ISO 8601 with a space or a T, month/day/year, or
 * with the month's name. Bad text gets a TidecubeException.
 */
public final class TimeInput {
  private static final String CLOCK =
      "(?<hour>\\d{1,2}):(?<minute>\\d{1,2})(?::(?<second>\\d{1,2})(?<fraction>\\.\\d*+)?)?"
          + "(?: *+(?<half>[ap]m)\\b)?";
  private static final String ZONE = " *+(?<zone>[a-z+-][\\w/+:-]*+)?";
  private static final Pattern TIME = Pattern.compile(CLOCK + ZONE);
  private static final List<Pattern> TIMESTAMPS =
      Stream.of(
              "(?<year>\\d{4})[-/.](?<month>\\d{1,2}|[a-z]{3,9})[-/.](?<day>\\d{1,2}+)",
              "(?<year>\\d{4})(?<month>\\d\\d)(?<day>\\d\\d)",
              "(?<month>\\d{1,2})[-/.](?<day>\\d{1,2})[-/.](?<year>\\d{4})",
              "(?<month>[a-z]{3,9})[ -](?<day>\\d{1,2})(?:, ?|[ -])(?<year>\\d{4})",
              "(?<day>\\d{1,2})[ -](?<month>[a-z]{3,9})(?:, ?|[ -])(?<year>\\d{4})")
          .map(date -> Pattern.compile(date + "(?:(?:t| ++)" + CLOCK + ")?" + ZONE))
          .toList();

  private record Written(LocalDate date, long micros, @Nullable ZoneId zone) {
    LocalDateTime local() {
      return date.atStartOfDay().plus(micros, ChronoUnit.MICROS);
    }
  }

  private TimeInput() {}

  /** Reads a timestamptz. A time with no offset is in the given zone. */
  public static Instant parseInstant(String text, ZoneId zone) {
    Written written = parse(text, SqlType.TIMESTAMPTZ);
    return Zones.instant(written.local(), written.zone == null ? zone : written.zone);
  }

  /** Reads a timestamp, ignoring any offset. */
  static LocalDateTime parseTimestamp(String text) {
    return parse(text, SqlType.TIMESTAMP).local();
  }

  /** Reads a date, ignoring any time. */
  public static LocalDate parseDate(String text) {
    return parse(text, SqlType.DATE).date;
  }

  static LocalTime parseTime(String text) {
    Matcher time = TIME.matcher(text.trim().toLowerCase(Locale.ROOT));
    long micros = time.matches() ? micros(time, text) : parse(text, SqlType.TIME).micros;
    if (micros >= Interval.DAY) {
      throw fieldOutOfRange(text);
    }
    return LocalTime.ofNanoOfDay(micros * 1000);
  }

  /** The instant that a word such as {@code today} stands for, or null for any other text. */
  static @Nullable Instant special(String text, Session session, ZoneId epochZone) {
    String word = text.trim().toLowerCase(Locale.ROOT);
    int days = List.of("yesterday", "today", "tomorrow").indexOf(word);
    if (days >= 0) {
      LocalDate today = LocalDate.ofInstant(session.now(), session.zone());
      return Zones.instant(today.plusDays(days - 1L).atStartOfDay(), session.zone());
    }
    if (word.equals("epoch")) {
      return Zones.instant(LocalDate.EPOCH.atStartOfDay(), epochZone);
    }
    return word.equals("now") ? session.now() : null;
  }

  private static Written parse(String text, SqlType type) {
    String lower = text.trim().toLowerCase(Locale.ROOT);
    for (Pattern pattern : TIMESTAMPS) {
      Matcher match = pattern.matcher(lower);
      if (match.matches()) {
        String zone = match.group("zone");
        return new Written(
            date(match, text),
            match.group("hour") == null ? 0 : micros(match, text),
            zone == null ? null : Zones.ofSuffix(zone));
      }
    }
    throw ValueErrors.badInput(type, text);
  }

  private static LocalDate date(Matcher match, String text) {
    try {
      return Times.checked(
          LocalDate.of(
              Integer.parseInt(match.group("year")),
              month(match.group("month")),
              Integer.parseInt(match.group("day"))));
    } catch (DateTimeException noSuchDay) {
      throw fieldOutOfRange(text);
    }
  }

  private static int month(String text) {
    String name = text.toUpperCase(Locale.ROOT);
    for (Month month : Month.values()) {
      if (month.name().startsWith(name)) {
        return month.getValue();
      }
    }
    return Character.isDigit(text.charAt(0)) ? Integer.parseInt(text) : 0;
  }

  private static long micros(Matcher match, String text) {
    int hour = Zones.number(match.group("hour"));
    int minute = Zones.number(match.group("minute"));
    int second = Zones.number(match.group("second"));
    String half = match.group("half");
    if (minute > 59 || second > 60 || (half != null && hour > 12)) {
      throw fieldOutOfRange(text);
    }
    if (half != null) {
      hour = hour % 12 + (half.equals("pm") ? 12 : 0);
    }
    long micros = hour * Interval.HOUR + minute * Interval.MINUTE + second * Interval.SECOND;
    String fraction = match.group("fraction");
    if (fraction != null) {
      micros += (long) Math.rint(Double.parseDouble(fraction + "0") * Interval.SECOND);
    }
    if (micros > Interval.DAY) {
      throw fieldOutOfRange(text);
    }
    return micros;
  }

  private static TidecubeException fieldOutOfRange(String text) {
    return ValueErrors.invalid("date/time field value out of range: " + ValueErrors.quote(text));
  }
}
