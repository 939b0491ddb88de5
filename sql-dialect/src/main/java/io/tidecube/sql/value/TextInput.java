package io.tidecube.sql.value;

import io.tidecube.sql.SqlType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads booleans, numbers and arrays as PostgreSQL's casts do, with blanks around them allowed. Bad
 * text gets a TidecubeException.
 */
public final class TextInput {
  private static final Pattern WHOLE = Pattern.compile("[+-]?[0-9]++");
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(?:[0-9]++\\.?+[0-9]*+|\\.[0-9]++)(?:[eE][+-]?[0-9]{1,4})?");
  private static final Pattern ZERO = Pattern.compile("[+-]?[0.]*+(?:[eE].*)?");

  private TextInput() {}

  public static boolean parseBoolean(String text) {
    return switch (text.trim().toLowerCase(Locale.ROOT)) {
      case "t", "tr", "tru", "true", "y", "ye", "yes", "on", "1" -> true;
      case "f", "fa", "fal", "fals", "false", "n", "no", "of", "off", "0" -> false;
      default -> throw ValueErrors.badInput(SqlType.BOOLEAN, text);
    };
  }

  /** Reads a smallint, an integer or a bigint. */
  public static long parseInteger(String text, SqlType type) {
    String digits = text.trim();
    if (!WHOLE.matcher(digits).matches()) {
      throw ValueErrors.badInput(type, text);
    }
    try {
      return Casts.inRange(Long.parseLong(digits), type);
    } catch (NumberFormatException tooLong) {
      throw ValueErrors.outOfRange(type);
    }
  }

  public static BigDecimal parseNumeric(String text) {
    String digits = text.trim();
    if (!DECIMAL.matcher(digits).matches()) {
      throw ValueErrors.badInput(SqlType.NUMERIC, text);
    }
    if (digits.length() > 2 * Numerics.MAX_INTEGER_DIGITS) {
      throw ValueErrors.outOfRange(SqlType.NUMERIC);
    }
    return Numerics.checked(new BigDecimal(digits));
  }

  public static double parseDouble(String text) {
    String digits = text.trim();
    if (!DECIMAL.matcher(digits).matches()) {
      return switch (digits.toLowerCase(Locale.ROOT)) {
        case "nan" -> Double.NaN;
        case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
        case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
        default -> throw ValueErrors.badInput(SqlType.DOUBLE, text);
      };
    }
    double value = Double.parseDouble(digits);
    if (Double.isInfinite(value) || (value == 0 && !ZERO.matcher(digits).matches())) {
      throw ValueErrors.outOfRange(SqlType.DOUBLE);
    }
    return value;
  }

  /** The elements of an array such as <code>{a,"b c",NULL}</code>, still as text. */
  static List<@Nullable String> parseArray(String text, SqlType type) {
    String array = text.trim();
    if (!array.startsWith("{") || !array.endsWith("}")) {
      throw ValueErrors.badInput(type, text);
    }
    List<@Nullable String> elements = new ArrayList<>();
    String body = array.substring(1, array.length() - 1);
    for (int at = 0; !body.isBlank() && at <= body.length(); at++) {
      StringBuilder element = new StringBuilder();
      int kept = 0;
      boolean inQuotes = false;
      boolean literal = false;
      for (; at < body.length() && (inQuotes || body.charAt(at) != ','); at++) {
        char c = body.charAt(at);
        if (c == '"') {
          inQuotes = !inQuotes;
          literal = true;
        } else if (c == '\\' && at + 1 < body.length()) {
          kept = element.append(body.charAt(++at)).length();
          literal = true;
        } else if (!inQuotes && (c == '{' || c == '}')) {
          throw ValueErrors.badInput(type, text);
        } else if (inQuotes || c > ' ') {
          kept = element.append(c).length();
        } else if (kept > 0) {
          element.append(c);
        }
      }
      if (inQuotes || (kept == 0 && !literal)) {
        throw ValueErrors.badInput(type, text);
      }
      String value = element.substring(0, kept);
      elements.add(!literal && value.equalsIgnoreCase("null") ? null : value);
    }
    return elements;
  }
}
