package io.tidecube.decode;

import io.tidecube.column.ColumnType;
import io.tidecube.cuboid.TimeLevel;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.value.TimeInput;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;

/**
 * Reads ISO 8601 dates and times. The usual spellings take no object; the rest go to SQL's casts,
 * provided that the year comes first, since 01/02/2024 means two different days. Digits past the
 * microsecond are dropped, not rounded, so that no event moves into the next day.
 */
final class IsoTimes {
  private static final long UNUSUAL = Long.MIN_VALUE;
  private static final int DATE_BYTES = 10;
  private static final int MAX_BYTES = 100;
  private static final long SECOND = TimeLevel.SECOND.micros();
  private static final Pattern YEAR_FIRST = Pattern.compile("\\s*\\d{4}");
  private static final Pattern FRACTION = Pattern.compile("(:\\d\\d)[.,](\\d{1,6})\\d*");

  private IsoTimes() {}

  /** Microseconds since 1970. */
  static long instant(Token token, ZoneCalendar calendar) {
    long usual = usualInstant(token, calendar);
    return usual != UNUSUAL
        ? usual
        : cast(token, text -> ColumnType.micros(TimeInput.parseInstant(text, calendar.zone())));
  }

  /** Days since 1970. A time after the date is checked and ignored. */
  static long date(Token token) {
    long usual = token.length() == DATE_BYTES ? usualDate(token) : UNUSUAL;
    return usual != UNUSUAL ? usual : cast(token, text -> TimeInput.parseDate(text).toEpochDay());
  }

  private static long cast(Token token, ToLongFunction<String> cast) {
    String text = token.length() <= MAX_BYTES ? token.text() : "";
    if (!YEAR_FIRST.matcher(text).lookingAt()) {
      throw notIso();
    }
    try {
      return cast.applyAsLong(FRACTION.matcher(text).replaceFirst("$1.$2"));
    } catch (TidecubeException invalid) {
      throw notIso();
    }
  }

  private static Refusal notIso() {
    return new Refusal("is not a valid date or time in ISO 8601");
  }

  private static long usualInstant(Token token, ZoneCalendar calendar) {
    long day = usualDate(token);
    if (day == UNUSUAL) {
      return UNUSUAL;
    }
    long local = day * TimeLevel.DAY.micros();
    int at = token.from + DATE_BYTES;
    if (at == token.to) {
      return calendar.instantOf(local);
    }
    int hour = pair(token, at + 1, 23);
    int minute = pair(token, at + 4, 59);
    if ((hour | minute) < 0
        || !(is(token, at, 'T') || is(token, at, ' '))
        || !is(token, at + 3, ':')) {
      return UNUSUAL;
    }
    local += (hour * 60L + minute) * 60 * SECOND;
    at += 6;
    int second = is(token, at, ':') ? pair(token, at + 1, 59) : -1;
    if (second >= 0) {
      local += second * SECOND;
      at += 3;
      if (is(token, at, '.')) {
        at++;
        for (int unit = 100_000; at < token.to && Numbers.isDigit(token.bytes[at]); unit /= 10) {
          local += (long) (token.bytes[at++] - '0') * unit;
        }
      }
    }
    return at == token.to ? calendar.instantOf(local) : withOffset(local, token, at);
  }

  private static long withOffset(long local, Token token, int at) {
    int length = token.to - at;
    if (length == 1 && is(token, at, 'Z')) {
      return local;
    }
    int hours = pair(token, at + 1, 15);
    boolean hasMinutes = length == 5 || (length == 6 && is(token, at + 3, ':'));
    int minutes = hasMinutes ? pair(token, token.to - 2, 59) : length == 3 ? 0 : -1;
    if ((hours | minutes) < 0 || !(is(token, at, '+') || is(token, at, '-'))) {
      return UNUSUAL;
    }
    long offset = (hours * 60L + minutes) * 60 * SECOND;
    return is(token, at, '+') ? local - offset : local + offset;
  }

  private static long usualDate(Token token) {
    int at = token.from;
    int century = pair(token, at, 99);
    int years = pair(token, at + 2, 99);
    int month = pair(token, at + 5, 12);
    int day = pair(token, at + 8, 31);
    int year = century * 100 + years;
    boolean valid =
        century > 0
            && years >= 0
            && month > 0
            && day > 0
            && is(token, at + 4, '-')
            && is(token, at + 7, '-')
            && day <= Month.of(month).length(Year.isLeap(year));
    return valid ? LocalDate.of(year, month, day).toEpochDay() : UNUSUAL;
  }

  /** The value of two digits if it is at most a limit, or else -1. */
  private static int pair(Token token, int at, int limit) {
    byte[] bytes = token.bytes;
    if (at + 2 > token.to || !Numbers.isDigit(bytes[at]) || !Numbers.isDigit(bytes[at + 1])) {
      return -1;
    }
    int value = (bytes[at] - '0') * 10 + (bytes[at + 1] - '0');
    return value <= limit ? value : -1;
  }

  private static boolean is(Token token, int at, char expected) {
    return at < token.to && token.bytes[at] == expected;
  }
}
