package io.tidecube.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidecube.column.ByteWriter;
import io.tidecube.decode.JsonField.Name;
import io.tidecube.decode.Token.Kind;
import it.unimi.dsi.fastutil.bytes.ByteArrays;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/**
 * Records that are one JSON object in UTF-8 (RFC 8259). The whole record is checked, unread fields
 * included. Beyond the standard it passes over a byte order mark, and takes NaN and Infinity as
 * values that fit no type, so that the reason can name the column.
 */
final class JsonFormat implements RecordFormat {
  static final int MAX_DEPTH = 500;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

  private final JsonField root = new JsonField();
  private final JsonField unread = new JsonField();
  private final Token name = new Token();
  private final ByteWriter unescaped = new ByteWriter(64);
  private byte[] bytes = ByteArrays.EMPTY_ARRAY;
  private int start;
  private int end;

  @Override
  public Token tokenAt(List<String> path) {
    return root.descend(path).token;
  }

  @Override
  public void scan(byte[] record, int from, int to) {
    bytes = record;
    start = from;
    end = to;
    unescaped.truncate(0);
    root.clearMembers();
    int at = from;
    if (peek(at) != '{') {
      at = blanks(holds(at, BYTE_ORDER_MARK) ? at + BYTE_ORDER_MARK.length : at);
      if (peek(at) != '{') {
        throw new Refusal(
            at == end
                ? "The record is empty."
                : "The record is not a JSON object: it does not start with {.");
      }
    }
    at = blanks(object(at, root, 1));
    if (at != end) {
      throw expected("the end of the record", at);
    }
  }

  // Each method below takes the position of what it reads, and gives the position after it.

  private int object(int open, JsonField object, int depth) {
    int at = blanks(open + 1);
    if (peek(at) == '}') {
      return at + 1;
    }
    for (Name previous = object.start; ; ) {
      Name member = previous.next;
      if (member != null && holds(at, member)) {
        at += member.written.length;
      } else {
        at = name(at);
        member = object.hasMembers() ? object.named(name) : unread.start;
        previous.followedBy(member);
      }
      JsonField field = member.field;
      if (field == null || (field.matchedExactly && !member.exact)) {
        field = unread;
      } else {
        field.matchedExactly = member.exact;
        field.clearMembers();
      }
      at = blanks(value(blanks(at), field, depth));
      int next = peek(at);
      if (next == '}') {
        return at + 1;
      }
      if (next != ',') {
        throw expected("a comma or }", at);
      }
      at = blanks(at + 1);
      previous = member;
    }
  }

  private int name(int from) {
    if (peek(from) != '"') {
      throw expected("a name in double quotes", from);
    }
    int at = blanks(string(from, name));
    if (name.kind != Kind.TEXT) {
      throw expected("a name without half a surrogate pair", from);
    }
    if (peek(at) != ':') {
      throw expected("a colon", at);
    }
    return at + 1;
  }

  private int value(int at, JsonField field, int depth) {
    int first = peek(at);
    if (first == '"') {
      return string(at, field.token);
    }
    return isDigit(first) || (first == '-' && peek(at + 1) != 'I')
        ? number(at, field.token)
        : otherValue(at, field, depth);
  }

  private int otherValue(int at, JsonField field, int depth) {
    int first = peek(at);
    if ((first == '{' || first == '[') && depth == MAX_DEPTH) {
      throw new Refusal("The record is nested more than " + MAX_DEPTH + " levels deep.");
    }
    int after =
        switch (first) {
          case '{' -> object(at, field, depth + 1);
          case '[' -> array(at, depth + 1);
          case 't' -> word(at, "true");
          case 'f' -> word(at, "false");
          case 'n' -> word(at, "null");
          case 'N' -> word(at, "NaN");
          case 'I' -> word(at, "Infinity");
          case '-' -> word(at, "-Infinity");
          default -> throw expected("a value", at);
        };
    Kind kind = first == 't' || first == 'f' ? Kind.BOOLEAN : Kind.OTHER;
    field.token.set(first == 'n' ? Kind.NULL : kind, bytes, at, after);
    return after;
  }

  private int array(int open, int depth) {
    int at = blanks(open + 1);
    if (peek(at) == ']') {
      return at + 1;
    }
    for (at = blanks(value(at, unread, depth)); peek(at) == ','; ) {
      at = blanks(value(blanks(at + 1), unread, depth));
    }
    if (peek(at) != ']') {
      throw expected("a comma or ]", at);
    }
    return at + 1;
  }

  private int word(int at, String word) {
    for (int i = 0; i < word.length(); i++) {
      if (peek(at + i) != word.charAt(i)) {
        throw expected("a value", at + i < end ? at : end);
      }
    }
    return at + word.length();
  }

  private int number(int from, Token token) {
    int at = peek(from) == '-' ? from + 1 : from;
    at = peek(at) == '0' ? at + 1 : digits(at);
    if (peek(at) == '.') {
      at = digits(at + 1);
    }
    if ((peek(at) | 0x20) == 'e') {
      at = digits(peek(at + 1) == '+' || peek(at + 1) == '-' ? at + 2 : at + 1);
    }
    token.set(Kind.NUMBER, bytes, from, at);
    return at;
  }

  private int digits(int from) {
    int at = from;
    while (isDigit(peek(at))) {
      at++;
    }
    if (at == from) {
      throw expected("a digit", at);
    }
    return at;
  }

  private int string(int open, Token token) {
    int at = plainAscii(open + 1);
    if (peek(at) != '"') {
      return escapedString(open, token);
    }
    token.set(Kind.TEXT, bytes, open + 1, at);
    return at + 1;
  }

  /** Passes over characters that stand for themselves, eight at a time. */
  private int plainAscii(int from) {
    int at = from;
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      long word = (long) WORDS.get(bytes, at);
      long quotes = (word ^ (EACH_BYTE * '"')) - EACH_BYTE;
      long backslashes = (word ^ (EACH_BYTE * '\\')) - EACH_BYTE;
      long stops = (quotes | backslashes | (word - EACH_BYTE * ' ') | word) & (EACH_BYTE << 7);
      if (stops != 0) {
        return at + (Long.numberOfTrailingZeros(stops) >>> 3);
      }
    }
    while (at < end && bytes[at] >= ' ' && bytes[at] != '"' && bytes[at] != '\\') {
      at++;
    }
    return at;
  }

  private int escapedString(int open, Token token) {
    int first = unescaped.size();
    boolean encodable = true;
    int copied = open + 1;
    int at = plainAscii(copied);
    for (int next = peek(at); next != '"'; next = peek(at)) {
      if (next >= 0x80) {
        at = multibyte(at);
      } else if (next == '\\') {
        unescaped.write(bytes, copied, at);
        int character = escape(at);
        at += peek(at + 1) == 'u' ? 6 * Character.charCount(character) : 2;
        copied = at;
        encodable &= Character.getType(character) != Character.SURROGATE;
        byte[] encoded = Character.toString(character).getBytes(UTF_8);
        unescaped.write(encoded, 0, encoded.length);
      } else {
        throw expected("a closing quote, or an escape for the control character", at);
      }
      at = plainAscii(at);
    }
    if (copied == open + 1 || !encodable) {
      token.set(encodable ? Kind.TEXT : Kind.OTHER, bytes, open + 1, at);
    } else {
      unescaped.write(bytes, copied, at);
      token.set(Kind.TEXT, unescaped.array(), first, unescaped.size());
    }
    return at + 1;
  }

  /** The code point of an escape, or of two that make a surrogate pair. */
  private int escape(int at) {
    if (peek(at + 1) != 'u') {
      int simple = "\"\\/bfnrt".indexOf(peek(at + 1));
      if (simple < 0) {
        throw expected("a valid escape", at + 1);
      }
      return "\"\\/\b\f\n\r\t".charAt(simple);
    }
    char unit = hex(at + 2);
    if (Character.isHighSurrogate(unit) && peek(at + 6) == '\\' && peek(at + 7) == 'u') {
      char low = hex(at + 8);
      return Character.isLowSurrogate(low) ? Character.toCodePoint(unit, low) : unit;
    }
    return unit;
  }

  private char hex(int from) {
    int unit = 0;
    for (int at = from; at < from + 4; at++) {
      int digit = Character.digit(peek(at), 16);
      if (digit < 0) {
        throw expected("a hexadecimal digit", at);
      }
      unit = unit * 16 + digit;
    }
    return (char) unit;
  }

  /** Passes over one well-formed sequence, as table 3-7 of the Unicode standard lists them. */
  private int multibyte(int at) {
    int lead = peek(at);
    int length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    int low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    int high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    boolean valid = lead >= 0xC2 && lead <= 0xF4 && peek(at + 1) >= low && peek(at + 1) <= high;
    for (int i = 2; i < length; i++) {
      valid &= (peek(at + i) & 0xC0) == 0x80;
    }
    if (!valid) {
      throw new Refusal("The record is not valid UTF-8 at byte " + (at - start + 1) + ".");
    }
    return at + length;
  }

  private int blanks(int from) {
    int at = from;
    while (at < end && bytes[at] <= ' ' && isBlank(bytes[at])) {
      at++;
    }
    return at;
  }

  /** The unsigned byte at a position, or -1 past the end. */
  private int peek(int at) {
    return at < end ? bytes[at] & 0xFF : -1;
  }

  private boolean holds(int at, Name expected) {
    if (expected.written.length > 2 * Long.BYTES || at + 2 * Long.BYTES > end) {
      return holds(at, expected.written);
    }
    return ((long) WORDS.get(bytes, at) & expected.headMask) == expected.head
        && ((long) WORDS.get(bytes, at + Long.BYTES) & expected.tailMask) == expected.tail;
  }

  private boolean holds(int at, byte[] expected) {
    return at + expected.length <= end
        && Arrays.equals(bytes, at, at + expected.length, expected, 0, expected.length);
  }

  private static boolean isBlank(byte next) {
    return next == ' ' || next == '\n' || next == '\r' || next == '\t';
  }

  private static boolean isDigit(int next) {
    return next >= '0' && next <= '9';
  }

  private Refusal expected(String what, int at) {
    return new Refusal(
        at >= end
            ? "The record is cut off: its JSON ends too soon."
            : "The record is not valid JSON: expected "
                + what
                + " at byte "
                + (at - start + 1)
                + ".");
  }
}
