package io.tidecube.sql.function;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.value.ValueErrors;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** Compiles PostgreSQL's regular expressions for RE2, which matches in linear time. */
final class Regexes {
  private static final int MAX_SIZE = 10_000;
  private static final Cache<List<String>, Pattern> COMPILED =
      Caffeine.newBuilder().maximumSize(256).executor(Runnable::run).build();

  /**
   * A class in brackets, short of its last. It can start with a bracket, and hold named classes.
   */
  private static final String OPEN_CLASS = "\\[\\^?+\\]?+(?:\\[:\\w++:\\]|\\\\.|[^\\]])*+";

  private static final java.util.regex.Pattern WHOLE_CLASS =
      java.util.regex.Pattern.compile("(?s)" + OPEN_CLASS + "\\]");

  private static final java.util.regex.Pattern NAMED_CLASS =
      java.util.regex.Pattern.compile("\\[:\\w++:\\]");

  private Regexes() {}

  static boolean isWholeClass(String regex) {
    return WHOLE_CLASS.matcher(regex).matches();
  }

  static Pattern compile(String regex, String flags) {
    return COMPILED.get(List.of(regex, flags), unused -> build(regex, flags));
  }

  static void checkSize(long size) {
    if (size > MAX_SIZE) {
      throw tooComplex();
    }
  }

  private static TidecubeException tooComplex() {
    return new TidecubeException(
        ErrorCode.LIMIT_EXCEEDED,
        "pattern is too complex: with its repeats written out, the limit is %s characters"
            .formatted(MAX_SIZE));
  }

  private static Pattern build(String regex, String flags) {
    checkSize(regex.length());
    // PostgreSQL takes the longest match, unless a quantifier asks for the shortest.
    String operators = regex.replaceAll("(?s)\\\\.|" + OPEN_CLASS, "x");
    boolean lazy = Stream.of("*?", "+?", "??", "}?").anyMatch(operators::contains);
    int options = Pattern.DOTALL | (lazy ? 0 : Pattern.LONGEST_MATCH);
    for (int i = 0; i < flags.length(); i++) {
      options =
          switch (flags.charAt(i)) {
            case 'i' -> options | Pattern.CASE_INSENSITIVE;
            case 'c' -> options & ~Pattern.CASE_INSENSITIVE;
            case 'n', 'm' -> (options & ~Pattern.DOTALL) | Pattern.MULTILINE;
            default ->
                throw ValueErrors.invalid("invalid regular expression option: " + flags.charAt(i));
          };
    }
    try {
      return Pattern.compile(translate(regex), options);
    } catch (PatternSyntaxException bad) {
      throw ValueErrors.invalid("invalid regular expression: " + bad.getDescription());
    }
  }

  /** Respells escapes, and refuses nesting and counted repeats that multiply beyond the limit. */
  private static String translate(String regex) {
    StringBuilder translated = new StringBuilder();
    Deque<Long> outerSizes = new ArrayDeque<>();
    java.util.regex.Matcher named = NAMED_CLASS.matcher(regex);
    long size = 0;
    long last = 0;
    // Where the members of the open class in brackets begin, or -1 outside one.
    int members = -1;
    for (int at = 0; at < regex.length(); at++) {
      char c = regex.charAt(at);
      if (c == '\\' && at + 1 < regex.length()) {
        translated.append(escape(regex.charAt(++at), members >= 0));
        last = 1;
      } else if (members >= 0 && named.region(at, regex.length()).lookingAt()) {
        translated.append(named.group());
        at = named.end() - 1;
      } else {
        translated.append(c);
        if (members >= 0) {
          members = c == ']' && at > members ? -1 : members;
          last = 1;
        } else if (c == '[') {
          members = regex.startsWith("[^", at) ? at + 2 : at + 1;
          last = 1;
        } else if (c == '(') {
          outerSizes.push(size);
          checkSize(outerSizes.size() * 100L);
          size = 0;
          last = 0;
        } else if (c == ')' && !outerSizes.isEmpty()) {
          last = Math.max(1, size);
          size = outerSizes.pop();
        } else {
          last = c == '{' ? last * repeats(regex, at + 1) : 1;
        }
      }
      size += last;
      checkSize(size);
    }
    return translated.toString();
  }

  private static String escape(char c, boolean inClass) {
    if ((c >= '1' && c <= '9') || "mMQ".indexOf(c) >= 0) {
      throw ValueErrors.invalid("invalid regular expression: \\" + c + " is not supported");
    }
    return switch (c) {
      // RE2's own \s leaves out the vertical tab.
      case 's' -> inClass ? "[:space:]" : "[[:space:]]";
      case 'S' -> inClass ? "[:^space:]" : "[^[:space:]]";
      case 'y' -> "\\b";
      case 'Y' -> "\\B";
      case 'Z' -> "\\z";
      case 'B' -> "\\\\";
      case 'b' -> "\\x08";
      default -> "\\" + c;
    };
  }

  /** The larger count in braces that open just before the position. */
  private static long repeats(String regex, int from) {
    long most = 1;
    long count = 0;
    for (int at = from; at < regex.length() && most <= MAX_SIZE; at++) {
      int digit = "0123456789,".indexOf(regex.charAt(at));
      if (digit < 0) {
        break;
      }
      count = digit == 10 ? 0 : count * 10 + digit;
      most = Math.max(most, count);
    }
    return most;
  }
}
