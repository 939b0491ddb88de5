package io.tidecube.cube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.Names;
import io.tidecube.error.TidecubeException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One value of a cube file or a {@link SettingsFile}, which knows its line. A scalar is text until
 * it is asked for as something else, so {@code no}, {@code on} and {@code 007} can be names.
 *
 * @param key the key that it stands under; an item has its list's
 * @param children the entries of a map, or the items of a list
 */
public record Setting(int line, String key, Shape shape, String scalar, List<Setting> children) {
  /** The kinds of value. */
  public enum Shape {
    ABSENT,
    SCALAR,
    LIST,
    MAP
  }

  private static final int MAX_QUOTED_LENGTH = 200;
  private static final Pattern QUANTITY = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?) *([a-z%]*)");
  private static final Map<String, Long> SECONDS =
      units(
          Map.of(
              "s second seconds", 1L,
              "m min minute minutes", 60L,
              "h hour hours", 3_600L,
              "d day days", 86_400L,
              "w week weeks", 7 * 86_400L,
              "y year years", 366 * 86_400L));
  private static final Map<String, Long> BYTES =
      units(Map.of("kb kib", 1L << 10, "mb mib", 1L << 20, "gb gib", 1L << 30));
  private static final Duration MAX_DURATION = Duration.ofDays(366_000);

  private static Map<String, Long> units(Map<String, Long> bySpellings) {
    Map<String, Long> units = new HashMap<>();
    bySpellings.forEach(
        (spellings, size) ->
            Pattern.compile(" ").splitAsStream(spellings).forEach(unit -> units.put(unit, size)));
    return units;
  }

  /** The form in which names are compared. */
  static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /** The start of a user's text, in quotes and with its control characters escaped. */
  static String quoted(String text) {
    String start =
        text.length() > MAX_QUOTED_LENGTH ? text.substring(0, MAX_QUOTED_LENGTH) + "..." : text;
    return JsonNodeFactory.instance.textNode(start).toString();
  }

  public TidecubeException error(String message) {
    return error(ErrorCode.INVALID_DEFINITION, line, message);
  }

  static TidecubeException error(ErrorCode code, int line, String message) {
    return new TidecubeException(code, "Cube file, line " + line + ": " + message);
  }

  /** An error that says what the value should have been. */
  public TidecubeException mustBe(String wanted) {
    return error(
        switch (shape) {
          case ABSENT -> key + " is missing. Set it to " + wanted + ".";
          case SCALAR -> key + " must be " + wanted + ", not " + quoted(scalar) + ".";
          case LIST, MAP -> key + " must be " + wanted + ", not a " + fold(shape.name()) + ".";
        });
  }

  public boolean present() {
    return shape != Shape.ABSENT;
  }

  public <T> T orElse(T fallback, Function<Setting, T> read) {
    return present() ? read.apply(this) : fallback;
  }

  /** The entry under a key, which is absent if there is none. */
  public Setting get(String name) {
    return children.stream()
        .filter(entry -> fold(entry.key).equals(name))
        .findFirst()
        .orElseGet(() -> new Setting(line, name, Shape.ABSENT, "", List.of()));
  }

  /** This, having checked that it is absent or a map with no other keys. */
  public Setting withKeys(String... allowed) {
    List<String> keys = List.of(allowed);
    for (Setting entry : entries("a map with the keys " + String.join(", ", keys))) {
      if (!keys.contains(fold(entry.key))) {
        throw entry.error(
            "unknown key %s in %s.%s The keys are %s."
                .formatted(
                    quoted(entry.key),
                    key,
                    Names.didYouMean(entry.key, keys),
                    String.join(", ", keys)));
      }
    }
    return this;
  }

  public List<Setting> entries(String wanted) {
    if (present() && shape != Shape.MAP) {
      throw mustBe(wanted);
    }
    return children;
  }

  /** The items of a list. A lone scalar is a list of one. */
  public List<Setting> items() {
    if (shape == Shape.MAP) {
      throw mustBe("a list");
    }
    return shape == Shape.SCALAR ? List.of(this) : children;
  }

  public String text(String wanted) {
    if (shape != Shape.SCALAR || scalar.isBlank()) {
      throw mustBe(wanted);
    }
    return scalar;
  }

  public boolean is(String word) {
    return shape == Shape.SCALAR && fold(scalar.strip()).equals(word);
  }

  public <E extends Enum<E>> E oneOf(List<E> choices) {
    List<String> words = choices.stream().map(choice -> fold(choice.name())).toList();
    String wanted = "one of " + String.join(", ", words);
    int index = words.indexOf(fold(text(wanted).strip()));
    if (index < 0) {
      throw error(
          key
              + " must be "
              + wanted
              + ", not "
              + quoted(scalar)
              + "."
              + Names.didYouMean(scalar, words));
    }
    return choices.get(index);
  }

  public boolean flag() {
    if (Stream.of("true", "yes", "on", "false", "no", "off").noneMatch(this::is)) {
      throw mustBe("true or false");
    }
    return is("true") || is("yes") || is("on");
  }

  public int integer(int min, int max) {
    String wanted = "a whole number from " + min + " to " + max;
    String digits = text(wanted).strip();
    int value = digits.matches("\\d{1,9}") ? Integer.parseInt(digits) : -1;
    if (value < min || value > max) {
      throw mustBe(wanted);
    }
    return value;
  }

  public Duration duration() {
    String wanted = "a length of time such as 90s, 15m, 12h or 400d, up to 1000y";
    Duration duration = Duration.ofSeconds(is("0") ? 0 : (long) quantity(SECONDS, wanted));
    if (duration.compareTo(MAX_DURATION) > 0) {
      throw mustBe(wanted);
    }
    return duration;
  }

  public long bytes() {
    return (long) quantity(BYTES, "a size such as 512KB, 64MB or 2GB");
  }

  double share() {
    return is("0") ? 0 : quantity(Map.of("%", 1L), "a percentage such as 50%") / 100;
  }

  private double quantity(Map<String, Long> units, String wanted) {
    Matcher quantity = QUANTITY.matcher(fold(text(wanted).strip()));
    Long unit = quantity.matches() ? units.get(quantity.group(2)) : null;
    if (unit == null) {
      throw mustBe(wanted);
    }
    return Double.parseDouble(quantity.group(1)) * unit;
  }

  JsonNode toJson() {
    JsonNodeFactory json = JsonNodeFactory.instance;
    return switch (shape) {
      case ABSENT -> json.nullNode();
      case SCALAR -> {
        if (scalar.matches("0|[1-9]\\d{0,8}")) {
          yield json.numberNode(Integer.parseInt(scalar));
        }
        yield scalar.matches("true|false") ? json.booleanNode(is("true")) : json.textNode(scalar);
      }
      case LIST -> {
        ArrayNode array = json.arrayNode();
        children.forEach(item -> array.add(item.toJson()));
        yield array;
      }
      case MAP -> {
        ObjectNode object = json.objectNode();
        children.forEach(entry -> object.set(entry.key, entry.toJson()));
        yield object;
      }
    };
  }
}
