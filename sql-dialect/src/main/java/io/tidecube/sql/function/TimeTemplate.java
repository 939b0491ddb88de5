package io.tidecube.sql.function;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.value.Interval;
import io.tidecube.sql.value.TextOutput;
import io.tidecube.sql.value.TimeSpan;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A template of {@code to_char}, {@code to_timestamp} and {@code to_date}. */
public record TimeTemplate(List<Part> parts) {
  private static final int MAX_LENGTH = 1000;
  private static final Cache<String, TimeTemplate> PARSED =
      Caffeine.newBuilder().maximumSize(256).executor(Runnable::run).build();
  private static final DateTimeFormatter ZONE_NAME = DateTimeFormatter.ofPattern("zzz", Locale.US);
  private static final List<String> UNSUPPORTED =
      List.of("Y,YYY", "A.M.", "P.M.", "A.D.", "B.C.", "FX");
  private static final List<Code> LONGEST_FIRST =
      Stream.of(Code.values()).sorted(Comparator.comparing(code -> -code.name().length())).toList();

  /** A pattern, with its usual width and the unit throughout which it keeps one value. */
  enum Code {
    US(6, TimeSpan.MICROSECOND),
    MS(3, TimeSpan.MILLISECOND),
    FF1(1, TimeSpan.MILLISECOND),
    FF2(2, TimeSpan.MILLISECOND),
    FF3(3, TimeSpan.MILLISECOND),
    FF4(4, TimeSpan.MICROSECOND),
    FF5(5, TimeSpan.MICROSECOND),
    FF6(6, TimeSpan.MICROSECOND),
    SS(2, TimeSpan.SECOND),
    SSSS(0, TimeSpan.SECOND),
    SSSSS(0, TimeSpan.SECOND),
    MI(2, TimeSpan.MINUTE),
    HH(2, TimeSpan.HOUR),
    HH12(2, TimeSpan.HOUR),
    HH24(2, TimeSpan.HOUR),
    AM(0, TimeSpan.HOUR),
    PM(0, TimeSpan.HOUR),
    D(1, TimeSpan.DAY),
    ID(1, TimeSpan.DAY),
    DD(2, TimeSpan.DAY),
    DDD(3, TimeSpan.DAY),
    IDDD(3, TimeSpan.DAY),
    DY(3, TimeSpan.DAY),
    DAY(9, TimeSpan.DAY),
    J(0, TimeSpan.DAY),
    W(1, TimeSpan.DAY),
    WW(2, TimeSpan.DAY),
    IW(2, TimeSpan.WEEK),
    IYYY(4, TimeSpan.WEEK),
    IYY(3, TimeSpan.WEEK),
    IY(2, TimeSpan.WEEK),
    I(1, TimeSpan.WEEK),
    MM(2, TimeSpan.MONTH),
    MON(3, TimeSpan.MONTH),
    MONTH(9, TimeSpan.MONTH),
    RM(4, TimeSpan.MONTH),
    Q(1, TimeSpan.QUARTER),
    YYYY(4, TimeSpan.YEAR),
    YYY(3, TimeSpan.YEAR),
    YY(2, TimeSpan.YEAR),
    Y(1, TimeSpan.YEAR),
    CC(2, TimeSpan.YEAR),
    AD(0, TimeSpan.YEAR),
    BC(0, TimeSpan.YEAR),
    TZ(0, TimeSpan.YEAR),
    TZH(2, TimeSpan.YEAR),
    TZM(2, TimeSpan.YEAR),
    OF(0, TimeSpan.YEAR);

    final int width;
    final TimeSpan unit;

    Code(int width, TimeSpan unit) {
      this.width = width;
      this.unit = unit;
    }

    boolean isName() {
      return this == DY || this == DAY || this == MON || this == MONTH;
    }
  }

  /** A pattern as it was written, with its FM prefix and TH suffix; or one literal character. */
  record Part(@Nullable Code code, String text, boolean padded, String suffix) {}

  public static TimeTemplate of(String template) {
    if (template.length() > MAX_LENGTH) {
      throw new TidecubeException(
          ErrorCode.LIMIT_EXCEEDED,
          "a template cannot be longer than " + MAX_LENGTH + " characters");
    }
    return PARSED.get(template, TimeTemplate::parse);
  }

  private static TimeTemplate parse(String template) {
    List<Part> parts = new ArrayList<>();
    boolean quoted = false;
    for (int at = 0; at < template.length(); ) {
      boolean prefixed =
          !quoted && Stream.of("FM", "fm", "TM", "tm").anyMatch(template.substring(at)::startsWith);
      int start = prefixed ? at + 2 : at;
      Code code = quoted ? null : codeAt(template, start);
      if (code != null) {
        at = start + code.name().length();
        boolean ordinal = template.startsWith("TH", at) || template.startsWith("th", at);
        String suffix = ordinal ? template.substring(at, at + 2) : "";
        boolean bare =
            prefixed && (code.isName() || template.regionMatches(true, start - 2, "FM", 0, 2));
        parts.add(new Part(code, template.substring(start, at), !bare, suffix));
        // SP is a suffix that does nothing.
        at += ordinal || template.startsWith("SP", at) ? 2 : 0;
        continue;
      }
      // A prefix that no pattern follows is dropped, and what follows it is no prefix.
      at = start;
      if (at == template.length()) {
        break;
      } else if (template.charAt(at) == '"') {
        quoted = !quoted;
        at++;
      } else {
        at += template.startsWith("\\\"", at) ? 1 : 0;
        parts.add(new Part(null, template.substring(at, ++at), false, ""));
      }
    }
    return new TimeTemplate(List.copyOf(parts));
  }

  private static @Nullable Code codeAt(String template, int at) {
    for (String pattern : UNSUPPORTED) {
      if (template.startsWith(pattern, at)
          || template.startsWith(pattern.toLowerCase(Locale.ROOT), at)) {
        throw new TidecubeException(
            ErrorCode.NOT_SUPPORTED,
            "the pattern "
                + pattern
                + " is not supported. Use YYYY, AM or AD, and put plain text in double quotes");
      }
    }
    for (Code code : LONGEST_FIRST) {
      String upper = code.name();
      if (template.startsWith(upper, at)
          || template.startsWith(upper.toLowerCase(Locale.ROOT), at)
          || (code.isName() && template.startsWith(capitalized(upper), at))) {
        return code;
      }
    }
    return null;
  }

  private static String capitalized(String upper) {
    return upper.charAt(0) + upper.substring(1).toLowerCase(Locale.ROOT);
  }

  /** Whether all local times between two, at one offset, are written alike. */
  public boolean isConstant(LocalDateTime from, LocalDateTime to) {
    return parts.stream()
        .map(Part::code)
        .allMatch(code -> code == null || code.unit.truncate(from).equals(code.unit.truncate(to)));
  }

  String format(Object value, ZoneId zone) {
    StringBuilder text = new StringBuilder();
    for (Part part : parts) {
      Code code = part.code;
      if (code == null) {
        text.append(part.text);
        continue;
      }
      String word = word(code, value, zone);
      if (code == Code.OF && !part.padded) {
        text.append(TextOutput.offset(offset(value, zone)).replaceFirst("^(.)0", "$1"));
      } else if (word != null) {
        boolean lower = Character.isLowerCase(part.text.charAt(0));
        boolean mixed = Character.isLowerCase(part.text.charAt(1));
        text.append(lower ? word.toLowerCase(Locale.ROOT) : mixed ? capitalized(word) : word);
        text.append(" ".repeat(part.padded ? Math.max(0, code.width - word.length()) : 0));
      } else {
        long number = number(code, value, zone);
        boolean fixed = code.unit.compareTo(TimeSpan.SECOND) < 0 || code == Code.TZM;
        text.append(TextOutput.padded(number, part.padded || fixed ? code.width : 0));
        if (!part.suffix.isEmpty()) {
          String ordinal = ordinal(Math.abs(number));
          text.append(part.suffix.equals("th") ? ordinal : ordinal.toUpperCase(Locale.ROOT));
        }
      }
    }
    return text.toString();
  }

  private static @Nullable String word(Code code, Object value, ZoneId zone) {
    return switch (code) {
      case AM, PM -> field(TimeField.HOUR, value, zone) % 24 >= 12 ? "PM" : "AM";
      case DAY -> DayOfWeek.of((int) field(TimeField.ISODOW, value, zone)).name();
      case DY -> DayOfWeek.of((int) field(TimeField.ISODOW, value, zone)).name().substring(0, 3);
      case MONTH -> Month.of((int) field(TimeField.MONTH, value, zone)).name();
      case MON -> Month.of((int) field(TimeField.MONTH, value, zone)).name().substring(0, 3);
      case RM ->
          List.of("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII")
              .get((int) Math.abs(field(TimeField.MONTH, value, zone)));
      case AD, BC -> "AD";
      case TZ ->
          value instanceof Instant instant
              ? zone.equals(ZoneOffset.UTC) ? "UTC" : ZONE_NAME.format(instant.atZone(zone))
              : "";
      case OF -> TextOutput.offset(offset(value, zone));
      case TZH -> TextOutput.offset(offset(value, zone)).substring(0, 3);
      default -> null;
    };
  }

  private static long number(Code code, Object value, ZoneId zone) {
    ToLongFunction<TimeField> get = field -> field(field, value, zone);
    return switch (code) {
      case US, MS, FF1, FF2, FF3, FF4, FF5, FF6 ->
          get.applyAsLong(TimeField.MICROSECOND) % Interval.SECOND / powerOfTen(6 - code.width);
      case SS -> get.applyAsLong(TimeField.SECOND);
      case SSSS, SSSSS ->
          get.applyAsLong(TimeField.HOUR) * 3600
              + get.applyAsLong(TimeField.MINUTE) * 60
              + get.applyAsLong(TimeField.SECOND);
      case MI -> get.applyAsLong(TimeField.MINUTE);
      case HH, HH12 -> (get.applyAsLong(TimeField.HOUR) + 11) % 12 + 1;
      case HH24 -> get.applyAsLong(TimeField.HOUR);
      case D -> get.applyAsLong(TimeField.DOW) + 1;
      case ID -> get.applyAsLong(TimeField.ISODOW);
      case DD -> get.applyAsLong(TimeField.DAY);
      case DDD -> get.applyAsLong(TimeField.DOY);
      case IDDD -> (get.applyAsLong(TimeField.WEEK) - 1) * 7 + get.applyAsLong(TimeField.ISODOW);
      case J -> get.applyAsLong(TimeField.JULIAN);
      case W -> (get.applyAsLong(TimeField.DAY) + 6) / 7;
      case WW -> (get.applyAsLong(TimeField.DOY) + 6) / 7;
      case IW -> get.applyAsLong(TimeField.WEEK);
      case IYYY, IYY, IY, I -> get.applyAsLong(TimeField.ISOYEAR) % powerOfTen(code.width);
      case MM -> get.applyAsLong(TimeField.MONTH);
      case Q -> get.applyAsLong(TimeField.QUARTER);
      case CC -> get.applyAsLong(TimeField.CENTURY);
      case TZM -> Math.abs(offset(value, zone).getTotalSeconds()) / 60 % 60;
      default -> get.applyAsLong(TimeField.YEAR) % powerOfTen(code.width);
    };
  }

  static long powerOfTen(int exponent) {
    return (long) Math.pow(10, exponent);
  }

  private static long field(TimeField field, Object value, ZoneId zone) {
    return field.of(value, zone).longValue();
  }

  private static ZoneOffset offset(Object value, ZoneId zone) {
    return value instanceof Instant instant ? zone.getRules().getOffset(instant) : ZoneOffset.UTC;
  }

  private static String ordinal(long number) {
    int last = number / 10 % 10 == 1 ? 0 : (int) (number % 10);
    return last == 1 ? "st" : last == 2 ? "nd" : last == 3 ? "rd" : "th";
  }
}
