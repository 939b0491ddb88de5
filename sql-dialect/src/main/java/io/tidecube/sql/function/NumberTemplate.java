package io.tidecube.sql.function;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.value.ValueErrors;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * {@code to_char} for numbers, with the patterns 9, 0, the point, the comma, D, G, S, MI and FM.
 */
final class NumberTemplate {
  private static final Pattern SHAPE =
      Pattern.compile(
          "([^09.,DGS]*?)(S?)((?=[,G]*+[09])[09,G]++)([.D][09]++)?(S|MI)?([^09.,DGS]*+)",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern UNSUPPORTED = Pattern.compile("(?i)PR|PL|RN|TH|EEEE|MI|[LV\"]");
  private static final int MAX_LENGTH = 1000;

  private NumberTemplate() {}

  static String format(BigDecimal value, String template) {
    return format(value, template, RoundingMode.HALF_UP);
  }

  static String format(BigDecimal value, String template, RoundingMode rounding) {
    String bare = template.replace("FM", "").replace("fm", "");
    boolean fill = bare.length() == template.length();
    Matcher shape = SHAPE.matcher(bare);
    if (bare.length() > MAX_LENGTH
        || !shape.matches()
        || UNSUPPORTED.matcher(shape.group(1) + " " + shape.group(6)).find()) {
      throw new TidecubeException(
          ErrorCode.NOT_SUPPORTED,
          "to_char cannot format a number as %s. Use 9, 0, commas, G, S, MI and FM, and a point or D between digits"
              .formatted(ValueErrors.quote(template)));
    }
    String places = shape.group(4) == null ? "" : shape.group(4).substring(1);
    BigDecimal rounded = value.setScale(places.length(), rounding);
    String slots = shape.group(3).toUpperCase(Locale.ROOT).replace('G', ',');
    BigInteger whole = rounded.abs().toBigInteger();
    String digits = whole.signum() == 0 && !places.isEmpty() ? "" : whole.toString();
    boolean overflow = digits.length() > slots.replace(",", "").length();

    String body = overflow ? slots.replaceAll("[09]", "#") : integerPart(digits, slots);
    int padding = fill ? slots.length() - body.length() : 0;
    if (shape.group(4) != null) {
      String plain = rounded.toPlainString();
      String fraction =
          overflow
              ? "#".repeat(places.length())
              : plain.substring(plain.length() - places.length());
      int end = fraction.length();
      while (!fill && end > places.lastIndexOf('0') + 1 && fraction.charAt(end - 1) == '0') {
        end--;
      }
      body += (body.isEmpty() && end == 0 ? "0." : ".") + fraction.substring(0, end);
    }
    boolean negative = rounded.signum() < 0;
    String trailing = shape.group(5);
    boolean plus = !shape.group(2).isEmpty() || "S".equalsIgnoreCase(trailing);
    String sign = negative ? "-" : plus ? "+" : fill ? " " : "";
    return shape.group(1)
        + " ".repeat(padding)
        + (trailing == null ? sign + body : body + sign)
        + shape.group(6);
  }

  /** Fills slots from the right, as far as there are digits or a 0 remains to the left. */
  private static String integerPart(String digits, String slots) {
    StringBuilder reversed = new StringBuilder();
    int firstZero = slots.contains("0") ? slots.indexOf('0') : slots.length();
    int left = digits.length();
    for (int slot = slots.length() - 1; slot >= 0 && (left > 0 || slot >= firstZero); slot--) {
      reversed.append(slots.charAt(slot) == ',' ? ',' : left > 0 ? digits.charAt(--left) : '0');
    }
    return reversed.reverse().toString();
  }
}
