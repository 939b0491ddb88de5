package io.tidecube.sql.function;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.function.TimeTemplate.Code;
import io.tidecube.sql.function.TimeTemplate.Part;
import io.tidecube.sql.value.TimeSpan;
import io.tidecube.sql.value.Times;
import io.tidecube.sql.value.ValueErrors;
import io.tidecube.sql.value.Zones;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Reads one text by a template. Blanks and separators are matched loosely, as in PostgreSQL. */
final class TemplateReader {
  private static final int MAX_DIGITS = 9;

  /** PostgreSQL counts from here, and rounds a half away from it. */
  private static final Instant ORIGIN = Instant.parse("2000-01-01T00:00:00Z");

  private final String text;
  private final Map<Code, Integer> fields = new EnumMap<>(Code.class);
  private int at;
  private int offsetSign = 1;

  /** What FF1 to FF5 round the result to. */
  private long stepMicros = 1;

  TemplateReader(String text, TimeTemplate template) {
    this.text = text;
    List<Part> parts = template.parts();
    for (int i = 0; i < parts.size(); i++) {
      Part part = parts.get(i);
      Code code = part.code();
      while ((code != null || i == 0) && text.startsWith(" ", at)) {
        at++;
      }
      if (at >= text.length()) {
        break;
      }
      if (code != null) {
        read(code, i + 1 < parts.size() && parts.get(i + 1).code() != null && part.padded());
        at += part.suffix().length();
      } else if (Character.isLetterOrDigit(part.text().charAt(0))
          || !Character.isLetterOrDigit(text.charAt(at))) {
        at++;
      }
    }
  }

  private void read(Code code, boolean fixedWidth) {
    switch (code) {
      case MON, MONTH -> put(Code.MM, name(code, Month.values()) + 1);
      case DY, DAY -> put(Code.ID, name(code, DayOfWeek.values()) + 1);
      case AM, PM -> put(Code.PM, name(code, new Code[] {Code.AM, Code.PM}));
      case MS -> put(code, fraction(code, fixedWidth, 3));
      case US, FF1, FF2, FF3, FF4, FF5, FF6 -> {
        put(Code.US, fraction(code, fixedWidth, 6));
        stepMicros = TimeTemplate.powerOfTen(6 - code.width);
      }
      case YY -> {
        int from = at;
        int year = number(code, fixedWidth);
        put(Code.YYYY, at - from < 4 ? nearestTo2020(year) : year);
      }
      case TZH -> {
        at += text.charAt(at) == '+' || text.charAt(at) == '-' ? 1 : 0;
        offsetSign = text.startsWith("-", at - 1) ? -1 : 1;
        put(code, number(code, fixedWidth));
      }
      case HH, HH12 -> put(Code.HH12, number(code, fixedWidth));
      case YYYY, MM, DD, DDD, HH24, MI, SS, IYYY, IW, ID, TZM, Q, D ->
          put(code, number(code, fixedWidth));
      default ->
          throw new TidecubeException(
              ErrorCode.NOT_SUPPORTED, "the pattern " + code + " is only supported in to_char");
    }
  }

  private void put(Code field, int value) {
    Integer earlier = fields.put(field, value);
    if (earlier != null && earlier != 0 && earlier != value) {
      throw ValueErrors.invalid(
          "conflicting values for \"" + field + "\" in " + ValueErrors.quote(text));
    }
  }

  private static int nearestTo2020(int year) {
    return year + (year < 70 ? 2000 : year < 100 ? 1900 : year < 520 ? 2000 : 1000);
  }

  /** In units of the last of so many places. More digits than that are a count of those units. */
  private int fraction(Code code, boolean fixedWidth, int places) {
    int from = at;
    long units =
        number(code, fixedWidth) * TimeTemplate.powerOfTen(Math.max(0, places - (at - from)));
    if (units >= TimeTemplate.powerOfTen(places)) {
      throw invalid(code);
    }
    return (int) units;
  }

  private int name(Code code, Enum<?>[] values) {
    for (int i = 0; i < values.length; i++) {
      String name = values[i].name();
      int length = code.width == 3 ? 3 : name.length();
      if (text.regionMatches(true, at, name, 0, length)) {
        at += length;
        return i;
      }
    }
    throw invalid(code);
  }

  private int number(Code code, boolean fixedWidth) {
    int from = at;
    int end = Math.min(text.length(), from + (fixedWidth ? code.width : MAX_DIGITS));
    while (at < end && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
      at++;
    }
    if (at == from) {
      throw invalid(code);
    }
    return Integer.parseInt(text, from, at, 10);
  }

  private TidecubeException invalid(Code code) {
    return ValueErrors.invalid("invalid value for \"" + code + "\" in " + ValueErrors.quote(text));
  }

  private int get(Code code, int absent) {
    return fields.getOrDefault(code, absent);
  }

  LocalDate date() {
    if (fields.containsKey(Code.IYYY) || fields.containsKey(Code.IW)) {
      if (fields.containsKey(Code.YYYY)) {
        throw ValueErrors.invalid("invalid combination of date conventions: use IYYY with IW");
      }
      LocalDateTime fourth = LocalDateTime.of(get(Code.IYYY, 1), 1, 4, 0, 0);
      return Times.checked(
          TimeSpan.WEEK
              .truncate(fourth)
              .toLocalDate()
              .plusWeeks(get(Code.IW, 1) - 1L)
              .plusDays(get(Code.ID, 1) - 1L));
    }
    int year = get(Code.YYYY, 0);
    return Times.checked(
        fields.containsKey(Code.DDD)
            ? LocalDate.ofYearDay(year, get(Code.DDD, 1))
            : LocalDate.of(year, get(Code.MM, 1), get(Code.DD, 1)));
  }

  Instant instant(ZoneId zone) {
    int hour = get(Code.HH12, get(Code.HH24, 0));
    if (fields.containsKey(Code.HH12) || fields.containsKey(Code.PM)) {
      if (hour < 1 || hour > 12) {
        throw ValueErrors.invalid("hour " + hour + " is invalid for the 12-hour clock. Use HH24");
      }
      hour = hour % 12 + 12 * get(Code.PM, 0);
    }
    LocalDateTime local =
        date()
            .atTime(
                hour,
                get(Code.MI, 0),
                get(Code.SS, 0),
                get(Code.MS, 0) * 1_000_000 + get(Code.US, 0) * 1000);
    Instant exact =
        Zones.instant(
            local,
            fields.containsKey(Code.TZH)
                ? ZoneOffset.ofHoursMinutes(
                    offsetSign * get(Code.TZH, 0), offsetSign * get(Code.TZM, 0))
                : zone);
    long half = exact.isBefore(ORIGIN) ? (stepMicros - 1) / 2 : stepMicros / 2;
    Instant raised = exact.plus(half, ChronoUnit.MICROS);
    return raised.minus(
        raised.getLong(ChronoField.MICRO_OF_SECOND) % stepMicros, ChronoUnit.MICROS);
  }
}
