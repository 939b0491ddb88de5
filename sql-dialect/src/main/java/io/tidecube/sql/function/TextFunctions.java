package io.tidecube.sql.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.Keywords;
import io.tidecube.sql.function.ScalarFunction.Trait;
import io.tidecube.sql.value.TextOutput;
import io.tidecube.sql.value.ValueErrors;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.IntUnaryOperator;

/** Functions of text. Lengths and positions count code points. */
public final class TextFunctions {
  private static final int MAX_CHARS = 10_000_000;
  private static final long MAX_SEARCH_STEPS = 1_000_000_000;

  private TextFunctions() {}

  static void defineIn(Functions all) {
    all.define("||(text,text) text", a -> join(a.values(), "", a.zone()));
    all.define(
        "concat() text", a -> join(a.values(), "", a.zone()), Trait.SEES_NULLS, Trait.VARIADIC);
    all.define(
        "concat_ws(text) text",
        a ->
            a.values().get(0) == null
                ? null
                : join(a.values().subList(1, a.size()), a.text(0), a.zone()),
        Trait.SEES_NULLS,
        Trait.VARIADIC);
    all.define("length char_length character_length(text) int", a -> length(a.text(0)));
    all.define("octet_length(text) int", a -> (long) a.text(0).getBytes(UTF_8).length);
    all.define("lower(text) text", a -> map(a.text(0), Character::toLowerCase));
    all.define("upper(text) text", a -> map(a.text(0), Character::toUpperCase));
    all.define("initcap(text) text", a -> initcap(a.text(0)));
    all.define("reverse(text) text", a -> new StringBuilder(a.text(0)).reverse().toString());
    all.define("substr substring(text,int,int?) text", TextFunctions::substring);
    all.define("left(text,int) text", a -> slice(a.text(0), 0, fromLeft(a.text(0), a.whole(1))));
    all.define(
        "right(text,int) text",
        a -> slice(a.text(0), length(a.text(0)) - fromLeft(a.text(0), a.whole(1)), MAX_CHARS));
    all.define("$varchar(text,int) text", a -> slice(a.text(0), 0, a.whole(1)));
    all.define(
        "$bpchar(text,int) text",
        a -> CharMatcher.is(' ').trimTrailingFrom(slice(a.text(0), 0, a.whole(1))));
    all.define("overlay(text,text,int,int?) text", TextFunctions::overlay);
    all.define("strpos(text,text) int", a -> position(a, a.text(0), a.text(1)));
    all.define("position(text,text) int", a -> position(a, a.text(1), a.text(0)));
    all.define("starts_with(text,text) bool", a -> a.text(0).startsWith(a.text(1)));
    all.define("btrim(text,text?) text", a -> trim(a, true, true));
    all.define("ltrim(text,text?) text", a -> trim(a, true, false));
    all.define("rtrim(text,text?) text", a -> trim(a, false, true));
    all.define("lpad(text,int,text?) text", a -> padding(a) + slice(a.text(0), 0, a.whole(1)));
    all.define("rpad(text,int,text?) text", a -> slice(a.text(0), 0, a.whole(1)) + padding(a));
    all.define("repeat(text,int) text", a -> repeat(a.text(0), a.whole(1)));
    all.define(
        "replace(text,text,text) text",
        a -> join(split(a, a.text(0), a.text(1)), a.text(2), a.zone()));
    all.define("translate(text,text,text) text", TextFunctions::translate);
    all.define("split_part(text,text,int) text", TextFunctions::splitPart);
    all.define("ascii(text) int", a -> a.text(0).isEmpty() ? 0L : (long) a.text(0).codePointAt(0));
    all.define("chr(int) text", a -> character(a.whole(0)));
    all.define("md5(text) text", a -> md5(a.text(0)));
    all.define("to_hex(int) text", a -> Integer.toHexString((int) a.whole(0)));
    all.define("to_hex(bigint) text", a -> Long.toHexString(a.whole(0)));
    all.define("quote_ident(text) text", a -> Keywords.quoted(a.text(0)));
  }

  /** Refuses to build text of more than ten million characters. */
  public static void checkLength(long chars) {
    if (chars > MAX_CHARS) {
      throw new TidecubeException(
          ErrorCode.LIMIT_EXCEEDED, "text cannot be longer than " + MAX_CHARS + " characters");
    }
  }

  /** Refuses a search whose worst case would take seconds. */
  static void checkSearch(String text, long stepsPerCharacter) {
    if (text.length() * stepsPerCharacter > MAX_SEARCH_STEPS) {
      throw new TidecubeException(
          ErrorCode.LIMIT_EXCEEDED,
          "text of "
              + text.length()
              + " characters is too long for this search. Shorten it or the pattern");
    }
  }

  /** The values that are not NULL, as text. */
  static String join(List<?> values, String separator, ZoneId zone) {
    StringJoiner text = new StringJoiner(separator);
    for (Object value : values) {
      if (value != null) {
        checkLength(text.add(TextOutput.of(value, zone)).length());
      }
    }
    return text.toString();
  }

  /** As {@link String#indexOf}, whose work can be the product of the two lengths. */
  private static int indexOf(Arguments a, String text, String part, int from) {
    if (part.length() < 8) {
      return text.indexOf(part, from);
    }
    for (int at = from; at <= text.length() - part.length(); at++) {
      a.step(at);
      if (text.startsWith(part, at)) {
        return at;
      }
    }
    return -1;
  }

  static List<String> split(Arguments a, String text, String separator) {
    checkSearch(text, separator.length());
    List<String> parts = new ArrayList<>();
    int from = 0;
    for (int at; !separator.isEmpty() && (at = indexOf(a, text, separator, from)) >= 0; ) {
      parts.add(text.substring(from, at));
      from = at + separator.length();
      a.step(parts.size());
    }
    parts.add(text.substring(from));
    return parts;
  }

  static String map(String text, IntUnaryOperator change) {
    StringBuilder changed = new StringBuilder(text.length());
    text.codePoints().map(change).filter(c -> c >= 0).forEach(changed::appendCodePoint);
    return changed.toString();
  }

  private static long length(String text) {
    return text.codePointCount(0, text.length());
  }

  /** The code points from one zero-based position up to another, as far as the text has them. */
  private static String slice(String text, long from, long to) {
    long end = Math.min(to, length(text));
    long start = Math.max(0, from);
    return start >= end
        ? ""
        : text.substring(
            text.offsetByCodePoints(0, (int) start), text.offsetByCodePoints(0, (int) end));
  }

  private static long fromLeft(String text, long count) {
    return count < 0 ? length(text) + count : count;
  }

  private static String substring(Arguments a) {
    if (a.size() > 2 && a.whole(2) < 0) {
      throw ValueErrors.invalid("negative substring length not allowed");
    }
    long from = a.whole(1) - 1;
    return slice(a.text(0), from, a.size() > 2 ? from + a.whole(2) : Long.MAX_VALUE);
  }

  private static String overlay(Arguments a) {
    long from = a.whole(2) - 1;
    if (from < 0) {
      throw ValueErrors.invalid("negative substring length not allowed");
    }
    long to = from + (a.size() > 3 ? a.whole(3) : length(a.text(1)));
    checkLength((long) a.text(0).length() + a.text(1).length());
    return slice(a.text(0), 0, from) + a.text(1) + slice(a.text(0), to, Long.MAX_VALUE);
  }

  private static long position(Arguments a, String text, String part) {
    checkSearch(text, part.length());
    int at = indexOf(a, text, part, 0);
    return at < 0 ? 0 : text.codePointCount(0, at) + 1L;
  }

  private static String initcap(String text) {
    StringBuilder result = new StringBuilder();
    boolean inWord = false;
    for (int c : text.codePoints().toArray()) {
      result.appendCodePoint(inWord ? Character.toLowerCase(c) : Character.toUpperCase(c));
      inWord = Character.isLetterOrDigit(c);
    }
    return result.toString();
  }

  private static String trim(Arguments a, boolean leading, boolean trailing) {
    String text = a.text(0);
    String unwanted = a.size() > 1 ? a.text(1) : " ";
    checkSearch(text, unwanted.length());
    int from = 0;
    int to = text.length();
    int steps = 0;
    while (leading && from < to && unwanted.indexOf(text.codePointAt(from)) >= 0) {
      from = text.offsetByCodePoints(from, 1);
      a.step(++steps);
    }
    while (trailing && from < to && unwanted.indexOf(text.codePointBefore(to)) >= 0) {
      to = text.offsetByCodePoints(to, -1);
      a.step(++steps);
    }
    return text.substring(from, to);
  }

  private static String padding(Arguments a) {
    String fill = a.size() > 2 ? a.text(2) : " ";
    long missing = a.whole(1) - length(a.text(0));
    return fill.isEmpty() ? "" : slice(repeat(fill, missing / length(fill) + 1), 0, missing);
  }

  private static String repeat(String text, long times) {
    checkLength(text.length() * times);
    return text.repeat((int) Math.max(0, times));
  }

  private static String translate(Arguments a) {
    int[] from = a.text(1).codePoints().toArray();
    int[] to = a.text(2).codePoints().toArray();
    Map<Integer, Integer> changes = new HashMap<>();
    for (int i = 0; i < from.length; i++) {
      changes.putIfAbsent(from[i], i < to.length ? to[i] : -1);
    }
    return map(a.text(0), c -> changes.getOrDefault(c, c));
  }

  private static String splitPart(Arguments a) {
    if (a.whole(2) == 0) {
      throw ValueErrors.invalid("field position must not be zero");
    }
    List<String> parts = split(a, a.text(0), a.text(1));
    long index = a.whole(2) > 0 ? a.whole(2) - 1 : parts.size() + a.whole(2);
    return index >= 0 && index < parts.size() ? parts.get((int) index) : "";
  }

  private static String character(long code) {
    if (code <= 0
        || code > Character.MAX_CODE_POINT
        || Character.getType((int) code) == Character.SURROGATE) {
      throw ValueErrors.invalid(code + " is not a valid character");
    }
    return Character.toString((int) code);
  }

  private static String md5(String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("MD5").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException missing) {
      throw new IllegalStateException(missing);
    }
  }
}
