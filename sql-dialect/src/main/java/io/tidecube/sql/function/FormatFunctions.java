package io.tidecube.sql.function;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.Keywords;
import io.tidecube.sql.function.ScalarFunction.Trait;
import io.tidecube.sql.value.TextOutput;
import io.tidecube.sql.value.ValueErrors;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Functions that put values of any type into text. */
final class FormatFunctions {
  private static final Pattern SPECIFIER =
      Pattern.compile("%(?:%|(?:([1-9]\\d{0,5})\\$)?(-)?(\\d{1,7})?([sIL])|)");

  private FormatFunctions() {}

  static void defineIn(Functions all) {
    all.define("format(text) text", FormatFunctions::format);
    all.define("format(text) text", FormatFunctions::format, Trait.SEES_NULLS, Trait.VARIADIC);
    all.define("quote_literal(text) text", a -> literal(a.text(0)));
    all.define(
        "quote_nullable(text) text", a -> literal((String) a.values().get(0)), Trait.SEES_NULLS);
    all.define(
        "json_build_object() text", FormatFunctions::object, Trait.SEES_NULLS, Trait.VARIADIC);
  }

  private static @Nullable String format(Arguments a) {
    if (a.values().get(0) == null) {
      return null;
    }
    StringBuilder text = new StringBuilder();
    Matcher specifier = SPECIFIER.matcher(a.text(0));
    int position = 0;
    while (specifier.find()) {
      specifier.appendReplacement(text, "");
      if (specifier.group().equals("%%")) {
        text.append('%');
        continue;
      }
      if (specifier.group(4) == null) {
        throw ValueErrors.invalid("unrecognized format() specifier. Use %s, %I, %L or %%");
      }
      position = specifier.group(1) == null ? position + 1 : Integer.parseInt(specifier.group(1));
      if (position >= a.size()) {
        throw ValueErrors.invalid("too few arguments for format()");
      }
      String value = converted(specifier.group(4), a.values().get(position), a.zone());
      int width = specifier.group(3) == null ? 0 : Integer.parseInt(specifier.group(3));
      String padding = " ".repeat(Math.max(0, width - value.codePointCount(0, value.length())));
      TextFunctions.checkLength(
          text.append(specifier.group(2) == null ? padding + value : value + padding).length());
    }
    return specifier.appendTail(text).toString();
  }

  private static String converted(String conversion, @Nullable Object value, ZoneId zone) {
    String text = value == null ? null : TextOutput.of(value, zone);
    if (conversion.equals("L")) {
      return literal(text);
    }
    if (conversion.equals("s")) {
      return text == null ? "" : text;
    }
    if (text == null) {
      throw ValueErrors.invalid("null values cannot be formatted as an SQL identifier");
    }
    return Keywords.quoted(text);
  }

  private static String literal(@Nullable String text) {
    if (text == null) {
      return "NULL";
    }
    String quoted =
        (text.contains("\\") ? "E'" : "'") + text.replace("\\", "\\\\").replace("'", "''") + "'";
    TextFunctions.checkLength(quoted.length());
    return quoted;
  }

  private static String object(Arguments a) {
    StringJoiner members = new StringJoiner(", ", "{", "}");
    for (int i = 0; i < a.size(); i += 2) {
      if (i + 1 == a.size() || a.values().get(i) == null) {
        throw ValueErrors.invalid(
            "json_build_object takes keys and values in turn, and no key can be NULL");
      }
      TextFunctions.checkLength(
          members
              .add(json(TextOutput.of(a.get(i), a.zone())) + " : " + json(a.values().get(i + 1)))
              .length());
    }
    return members.toString();
  }

  private static String json(@Nullable Object value) {
    if (value instanceof String text) {
      return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    } else if (value instanceof Number number) {
      String digits = TextOutput.of(number, ZoneOffset.UTC);
      return Character.isDigit(digits.charAt(digits.length() - 1)) ? digits : json(digits);
    } else if (value == null || value instanceof Boolean) {
      return String.valueOf(value);
    }
    throw new TidecubeException(
        ErrorCode.NOT_SUPPORTED,
        "json_build_object takes text, numbers and booleans. Cast other values to text");
  }
}
