package io.tidecube.decode;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.value.TextInput;
import java.math.BigDecimal;

/**
 * Reads tokens as exact numbers. The usual spellings take no object; the rest go to SQL's casts.
 */
final class Numbers {
  /** The text is something other than digits with a sign and a point, or is too long. */
  static final long NOT_PLAIN = Long.MIN_VALUE;

  /** Below this, one more digit cannot overflow. */
  private static final long ROOM_FOR_A_DIGIT = Long.MAX_VALUE / 10 - 1;

  private Numbers() {}

  /**
   * The number times ten to the power of {@code scale}, or {@link #NOT_PLAIN}.
   *
   * @param round whether extra places round half away from zero; if not, they must be zeros
   */
  static long plain(Token token, int scale, boolean round) {
    byte[] bytes = token.bytes;
    int to = token.to;
    boolean negative = token.from < to && bytes[token.from] == '-';
    int first = negative ? token.from + 1 : token.from;
    int at = first;
    long value = 0;
    for (; at < to && isDigit(bytes[at]) && value < ROOM_FOR_A_DIGIT; at++) {
      value = value * 10 + (bytes[at] - '0');
    }
    if (at == first || (at < to && bytes[at++] != '.')) {
      return NOT_PLAIN;
    }
    for (int place = 0; place < scale; place++, at++) {
      if (value >= ROOM_FOR_A_DIGIT || (at < to && !isDigit(bytes[at]))) {
        return NOT_PLAIN;
      }
      value = value * 10 + (at < to ? bytes[at] - '0' : 0);
    }
    if (at < to && bytes[at] >= '5') {
      value++;
    }
    for (; at < to; at++) {
      if (round ? !isDigit(bytes[at]) : bytes[at] != '0') {
        return NOT_PLAIN;
      }
    }
    return negative ? -value : value;
  }

  /** The exact value of any spelling that SQL's numeric takes. */
  static BigDecimal exact(Token token) {
    try {
      return TextInput.parseNumeric(token.text());
    } catch (TidecubeException notNumeric) {
      throw new Refusal(
          notNumeric.code() == ErrorCode.OUT_OF_RANGE || token.kind == Token.Kind.NUMBER
              ? "is out of range"
              : "is not a number");
    }
  }

  static boolean isDigit(byte next) {
    return next >= '0' && next <= '9';
  }
}
