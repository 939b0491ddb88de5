package io.tidecube.propose;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.hash.Hashing;
import io.tidecube.column.ColumnType;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the values of one field have looked like. A type is taken if nearly all values fit it. */
final class FieldProfile {
  static final int MAX_COUNTED_VALUES = 20_000;
  private static final double NEARLY_ALL = 0.99;
  private static final int MAX_DECIMAL_PLACES = 4;
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(0|[1-9]\\d*)(?:\\.(\\d+))?([eE][-+]?\\d+)?");
  private static final Pattern COMMA_NUMBER = Pattern.compile("[-+]?\\d[\\d.,]*");

  /** A number as a spreadsheet shows it: with a currency, in groups, or negative in brackets. */
  private static final Pattern DRESSED_NUMBER =
      Pattern.compile(
          "[-−(]?\\p{Sc}?\\h?(0|[1-9]\\d*+)([\\h']\\d{3})*+([.,]\\d++)?\\h?[\\p{Sc}%)-]?");

  private static final int EXAMPLE_LETTERS = 30;
  private static final Pattern ISO =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\d([T ]\\d\\d:\\d\\d.{0,25})?");
  private static final Pattern TIME_NAME =
      Pattern.compile(
          "(?i)(.*[^a-z])?(ts|time|timestamp|datetime|date|epoch|at|created)([^a-z].*)?|.*(?-i:Time|At|Date|Timestamp)");
  private static final Set<String> NULL_WORDS =
      Set.of("", "na", "n/a", "nan", "null", "none", "\\n", "-");
  private static final Map<String, DateTimeFormatter> PATTERNS = new LinkedHashMap<>();

  static {
    for (String date :
        List.of(
            "yyyy/M/d",
            "d/M/yyyy",
            "M/d/yyyy",
            "d.M.yyyy",
            "d-M-yyyy",
            "d-MMM-yyyy",
            "d MMM yyyy")) {
      for (String time : List.of("", " H:mm", " H:mm:ss", " h:mm a", " h:mm:ss a")) {
        PATTERNS.put(
            date + time,
            DateTimeFormatter.ofPattern(date.replace('y', 'u') + time, Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT));
      }
    }
  }

  final List<String> path;
  final WholeNumbers wholes = new WholeNumbers();
  private final Set<Long> hashes = new HashSet<>();
  private final Set<String> patterns = new LinkedHashSet<>(PATTERNS.keySet());
  private long values;
  private long valuesWhenUncountable;
  private long nullWords;
  private long booleans;
  private long numbers;
  private long commaNumbers;
  private long dressedNumbers;
  private String firstText = "";
  private long dates;
  private long instants;
  private int digits;
  private int places;
  private boolean exponents;
  private long plausibleSeconds;
  private long plausibleMillis;
  private long plausibleMicros;

  FieldProfile(List<String> path) {
    this.path = path;
  }

  String name() {
    return path.get(path.size() - 1);
  }

  boolean hasNameOfTime() {
    return TIME_NAME.matcher(name()).matches();
  }

  void add(String text) {
    values++;
    if (hashes.size() < MAX_COUNTED_VALUES) {
      hashes.add(Hashing.farmHashFingerprint64().hashUnencodedChars(text).asLong());
      valuesWhenUncountable = values;
    }
    if (text.length() <= 4 && NULL_WORDS.contains(text.toLowerCase(Locale.ROOT))) {
      nullWords++;
      return;
    }
    commaNumbers += text.indexOf(',') > 0 && COMMA_NUMBER.matcher(text).matches() ? 1 : 0;
    Matcher number = NUMBER.matcher(text);
    if (number.matches()) {
      addNumber(number);
    } else if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      booleans++;
    } else if (ISO.matcher(text).matches()) {
      dates += text.length() == 10 ? 1 : 0;
      instants++;
    } else {
      dressedNumbers += DRESSED_NUMBER.matcher(text).matches() ? 1 : 0;
      firstText = firstText.isEmpty() ? text : firstText;
    }
    patterns.removeIf(pattern -> !fits(text, pattern));
  }

  private void addNumber(Matcher number) {
    numbers++;
    digits = Math.max(digits, number.group(1).length());
    places = Math.max(places, number.group(2) == null ? 0 : number.group(2).length());
    exponents |= number.group(3) != null;
    if (places == 0 && !exponents && digits <= 18) {
      wholes.add(Long.parseLong(number.group()));
    }
    // From 2001 to 2065.
    int length =
        number.group().charAt(0) == '1' || number.group().charAt(0) == '2'
            ? number.group(1).length()
            : 0;
    plausibleSeconds += length == 10 ? 1 : 0;
    plausibleMillis += length == 13 ? 1 : 0;
    plausibleMicros += length == 16 ? 1 : 0;
  }

  private static boolean fits(String text, String pattern) {
    try {
      requireNonNull(PATTERNS.get(pattern)).parse(text);
      return true;
    } catch (DateTimeParseException other) {
      return false;
    }
  }

  private boolean nearlyAll(long count) {
    return count > 0 && (double) count >= (double) (values - nullWords) * NEARLY_ALL;
  }

  ColumnType type() {
    if (nearlyAll(numbers) && (digits <= 18 || places > 0 || exponents)) {
      if (exponents || places > MAX_DECIMAL_PLACES || digits + MAX_DECIMAL_PLACES > 18) {
        return places == 0 && !exponents ? ColumnType.BIGINT : ColumnType.DOUBLE;
      }
      return places == 0 ? ColumnType.BIGINT : ColumnType.decimal(18, Math.max(2, places));
    }
    if (nearlyAll(instants)) {
      return dates == instants ? ColumnType.DATE : ColumnType.TIMESTAMP;
    }
    return nearlyAll(booleans) ? ColumnType.BOOLEAN : ColumnType.VARCHAR;
  }

  /** Where most values are numbers or times and yet the type is text, one that is in the way. */
  Optional<String> spoiler() {
    boolean mostlyTyped = 2 * Math.max(numbers + dressedNumbers, instants) > values - nullWords;
    return type().equals(ColumnType.VARCHAR) && mostlyTyped && !firstText.isEmpty()
        ? Optional.of(
            Ascii.truncate(firstText, EXAMPLE_LETTERS, "...")
                .replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", "?"))
        : Optional.empty();
  }

  /** How many values, such as NA, do not fit {@link #type}. */
  long misfits() {
    return type().equals(ColumnType.VARCHAR)
        ? 0
        : values - Math.max(numbers, Math.max(instants, booleans));
  }

  /**
   * The formats in which this could be the event's time. There are two if day and month could swap.
   */
  List<String> timeFormats() {
    if (nearlyAll(instants)) {
      return List.of("iso");
    }
    if (nearlyAll(numbers)) {
      return nearlyAll(plausibleSeconds)
          ? List.of("epoch_seconds")
          : nearlyAll(plausibleMillis)
              ? List.of("epoch_millis")
              : nearlyAll(plausibleMicros) ? List.of("epoch_micros") : List.of();
    }
    return values > nullWords ? List.copyOf(patterns) : List.of();
  }

  /** Whether these are numbers with commas, which could mark decimals or thousands. */
  boolean hasCommaNumbers() {
    return commaNumbers > 0 && nearlyAll(numbers + commaNumbers);
  }

  long values() {
    return values;
  }

  /** At most {@link #MAX_COUNTED_VALUES}. */
  int distinct() {
    return hashes.size();
  }

  boolean nearlyUnique() {
    return distinct() >= 1000 && (double) distinct() >= (double) valuesWhenUncountable * 0.999;
  }
}
