package io.tidecube.sql.function;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import io.tidecube.sql.function.ScalarFunction.Trait;
import io.tidecube.sql.value.ValueErrors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** LIKE, SIMILAR TO and regular expressions. None of them backtracks exponentially. */
final class PatternFunctions {
  private static final int ANY_ONE = -1;
  private static final int ANY_RUN = -2;
  private static final long STEPS_PER_INSTRUCTION = 10;
  private static final long UNWATCHED_INSTRUCTIONS = 4096;

  private PatternFunctions() {}

  static void defineIn(Functions all) {
    all.define("like ~~(text,text,text?) bool", a -> like(a, c -> c));
    all.define("ilike ~~*(text,text,text?) bool", a -> like(a, Character::toLowerCase));
    all.define("!~~(text,text) bool", a -> !like(a, c -> c));
    all.define("!~~*(text,text) bool", a -> !like(a, Character::toLowerCase));
    all.define(
        "similar(text,text,text?) bool",
        a -> matcher(a, similar(a.text(1), escape(a)), "").matches());
    all.define("~ regexp_like(text,text,text?) bool", a -> matcher(a, flags(a, 2)).find());
    all.define("~*(text,text) bool", a -> matcher(a, "i").find());
    all.define("!~(text,text) bool", a -> !matcher(a, "").find());
    all.define("!~*(text,text) bool", a -> !matcher(a, "i").find());
    all.define(
        "substring(text,text) text",
        a -> {
          Matcher match = matcher(a, "");
          return match.find() ? match.group(Math.min(1, match.groupCount())) : null;
        });
    all.define("regexp_match(text,text,text?) text[]", PatternFunctions::groups);
    all.define("regexp_replace(text,text,text,text?) text", PatternFunctions::replace);
    all.define("regexp_split_to_array(text,text,text?) text[]", PatternFunctions::split);
    all.define(
        "regexp_split_to_table(text,text,text?) text", PatternFunctions::split, Trait.RETURNS_SET);
  }

  private static int escape(Arguments a) {
    String escape = a.size() > 2 ? a.text(2) : "\\";
    if (escape.codePointCount(0, escape.length()) > 1) {
      throw ValueErrors.invalid("invalid escape string: it must be empty or one character");
    }
    return escape.isEmpty() ? -1 : escape.codePointAt(0);
  }

  /** Only the latest % is ever retried, so the work is at most the product of the two lengths. */
  private static boolean like(Arguments a, IntUnaryOperator fold) {
    String text = a.text(0);
    int[] pattern = likePattern(a.text(1), escape(a), fold);
    TextFunctions.checkSearch(text, pattern.length);
    int next = 0;
    int retryPattern = -1;
    int retryText = 0;
    int retries = 0;
    for (int at = 0; at < text.length(); ) {
      int c = text.codePointAt(at);
      if (next < pattern.length && pattern[next] == ANY_RUN) {
        retryPattern = ++next;
        retryText = at;
      } else if (next < pattern.length
          && (pattern[next] == ANY_ONE || pattern[next] == fold.applyAsInt(c))) {
        next++;
        at += Character.charCount(c);
      } else if (retryPattern >= 0) {
        next = retryPattern;
        retryText += Character.charCount(text.codePointAt(retryText));
        at = retryText;
        a.step(++retries);
      } else {
        return false;
      }
    }
    while (next < pattern.length && pattern[next] == ANY_RUN) {
      next++;
    }
    return next == pattern.length;
  }

  private static int[] likePattern(String pattern, int escape, IntUnaryOperator fold) {
    Regexes.checkSize(pattern.length());
    int[] written = new int[pattern.length()];
    int size = 0;
    boolean escaped = false;
    for (int at = 0; at < pattern.length(); ) {
      int c = pattern.codePointAt(at);
      at += Character.charCount(c);
      if (escaped) {
        written[size++] = fold.applyAsInt(c);
      } else if (c != escape) {
        written[size++] = c == '%' ? ANY_RUN : c == '_' ? ANY_ONE : fold.applyAsInt(c);
      }
      escaped = !escaped && c == escape;
    }
    if (escaped) {
      throw ValueErrors.invalid("LIKE pattern must not end with escape character");
    }
    return Arrays.copyOf(written, size);
  }

  private static String similar(String pattern, int escape) {
    Regexes.checkSize(pattern.length());
    StringBuilder regex = new StringBuilder();
    boolean escaped = false;
    int classStart = -1;
    for (int c : pattern.codePoints().toArray()) {
      String character = Character.toString(c);
      if (escaped) {
        regex.append(
            Character.isLetter(c) && c < 128 ? "\\" + character : Pattern.quote(character));
        escaped = false;
      } else if (c == escape) {
        escaped = true;
      } else if (classStart >= 0 || c == '[') {
        classStart = classStart < 0 ? regex.length() : classStart;
        regex.append(c == '\\' ? "\\\\" : character);
        if (c == ']' && Regexes.isWholeClass(regex.substring(classStart))) {
          classStart = -1;
        }
      } else {
        regex.append(
            switch (c) {
              case '%' -> ".*";
              case '_' -> ".";
              case '.', '^', '$', '\\' -> "\\" + character;
              default -> character;
            });
      }
    }
    return regex.toString();
  }

  private static String flags(Arguments a, int index) {
    return a.size() > index ? a.text(index) : "";
  }

  private static Matcher matcher(Arguments a, String flags) {
    return matcher(a, a.text(1), flags);
  }

  private static Matcher matcher(Arguments a, String regex, String flags) {
    String text = a.text(0);
    Pattern pattern = Regexes.compile(regex, flags);
    TextFunctions.checkSearch(text, STEPS_PER_INSTRUCTION * pattern.programSize());
    boolean quick = (long) text.length() * pattern.programSize() < UNWATCHED_INSTRUCTIONS;
    return pattern.matcher(quick ? text : new Watched(text, a.checkCancelled()));
  }

  /** Text that checks for cancellation as a match moves through it. */
  private record Watched(String text, Runnable checkCancelled) implements CharSequence {
    @Override
    public char charAt(int index) {
      if (index % 64 == 0) {
        checkCancelled.run();
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.substring(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }

  private static @Nullable List<String> groups(Arguments a) {
    Matcher match = matcher(a, flags(a, 2));
    return match.find()
        ? IntStream.rangeClosed(Math.min(1, match.groupCount()), match.groupCount())
            .mapToObj(match::group)
            .toList()
        : null;
  }

  private static String replace(Arguments a) {
    String text = a.text(0);
    String replacement = a.text(2);
    String flags = flags(a, 3);
    Matcher match = matcher(a, flags.replace("g", ""));
    StringBuilder result = new StringBuilder();
    int from = 0;
    for (int found = 0; (found == 0 || flags.contains("g")) && match.find(); found++) {
      // Finding each match can take a pass over all the rest.
      TextFunctions.checkSearch(text, found);
      result.append(text, from, match.start());
      from = match.end();
      for (int at = 0; at < replacement.length(); at++) {
        char c = replacement.charAt(at);
        char next = c == '\\' && at + 1 < replacement.length() ? replacement.charAt(at + 1) : ' ';
        int group = "&123456789".indexOf(next);
        if (group < 0) {
          result.append(c);
        } else if (group <= match.groupCount() && match.group(group) != null) {
          result.append(match.group(group));
        }
        at += group >= 0 || next == '\\' ? 1 : 0;
        TextFunctions.checkLength(result.length());
      }
    }
    return result.append(text, from, text.length()).toString();
  }

  private static List<String> split(Arguments a) {
    String text = a.text(0);
    Matcher match = matcher(a, flags(a, 2));
    List<String> parts = new ArrayList<>();
    int from = 0;
    for (int found = 0; match.find(); found++) {
      TextFunctions.checkSearch(text, found);
      if (match.start() < text.length() && match.end() > from) {
        parts.add(text.substring(from, match.start()));
        from = match.end();
      }
    }
    parts.add(text.substring(from));
    return parts;
  }
}
