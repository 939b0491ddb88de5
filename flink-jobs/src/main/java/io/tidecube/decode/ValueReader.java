package io.tidecube.decode;

import com.fasterxml.jackson.core.io.NumberInput;
import io.tidecube.column.ColumnType;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.value.TextInput;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/**
 * Converts tokens to one column's type, whatever format they came from. After {@link #read} it
 * holds the value as a {@link Column} would: in {@link #number}, or in {@link #bytes}.
 */
final class ValueReader {
  static final int MAX_TEXT_BYTES = 1 << 20;

  private final ColumnType type;
  private final TimeReader times;

  /** For a decimal, the least unscaled magnitude that has too many digits. */
  private final BigInteger tooLarge;

  private final long tooLargeLong;
  private final Token wide = new Token();
  private final char[] characters = new char[32];

  long number;
  Token bytes = wide;

  ValueReader(ColumnType type, TimeReader times) {
    this.type = type;
    this.times = times;
    tooLarge = BigInteger.TEN.pow(type.precision());
    tooLargeLong = tooLarge.min(BigInteger.valueOf(Long.MAX_VALUE)).longValue();
  }

  /**
   * Reads a token that is not NULL.
   *
   * @throws Refusal with the words that follow the value in a sentence, if it does not fit
   */
  void read(Token token) {
    if (token.kind == Token.Kind.OTHER) {
      throw new Refusal("does not fit the type " + type);
    }
    switch (type.kind()) {
      case VARCHAR, BINARY -> text(token);
      case BOOLEAN -> number = truth(token) ? 1 : 0;
      case INTEGER -> number = whole(token, Integer.MIN_VALUE, Integer.MAX_VALUE);
      case BIGINT -> number = whole(token, Long.MIN_VALUE, Long.MAX_VALUE);
      case DOUBLE -> number = ColumnType.fromDouble(approximate(token));
      case DECIMAL -> decimal(token);
      case DATE -> number = IsoTimes.date(token);
      case TIMESTAMP -> number = times.timestamp(token);
    }
  }

  private void text(Token token) {
    if (token.length() > MAX_TEXT_BYTES) {
      throw new Refusal("is longer than " + MAX_TEXT_BYTES + " bytes");
    }
    bytes = token;
  }

  private static boolean truth(Token token) {
    if (token.kind == Token.Kind.BOOLEAN) {
      return token.bytes[token.from] == 't';
    }
    try {
      return TextInput.parseBoolean(token.text());
    } catch (TidecubeException invalid) {
      throw new Refusal("is not a boolean");
    }
  }

  private long whole(Token token, long least, long greatest) {
    long value = Numbers.plain(token, 0, false);
    if (value == Numbers.NOT_PLAIN) {
      BigDecimal exact = Numbers.exact(token);
      BigInteger truncated = exact.toBigInteger();
      if (exact.compareTo(new BigDecimal(truncated)) != 0) {
        throw new Refusal("is not a whole number");
      }
      if (truncated.bitLength() >= Long.SIZE) {
        throw outOfRange();
      }
      value = truncated.longValue();
    }
    if (value < least || value > greatest) {
      throw outOfRange();
    }
    return value;
  }

  private double approximate(Token token) {
    if (token.kind == Token.Kind.NUMBER && token.length() <= characters.length) {
      for (int i = 0; i < token.length(); i++) {
        characters[i] = (char) token.bytes[token.from + i];
      }
      double value = NumberInput.parseDouble(characters, 0, token.length(), true);
      if (value == 0 ? Numbers.plain(token, 0, false) == 0 : Double.isFinite(value)) {
        return value;
      }
    }
    double value;
    try {
      value = TextInput.parseDouble(token.text());
    } catch (TidecubeException invalid) {
      throw invalid.code() == ErrorCode.OUT_OF_RANGE || token.kind == Token.Kind.NUMBER
          ? outOfRange()
          : new Refusal("is not a number");
    }
    if (!Double.isFinite(value)) {
      throw new Refusal("is not a finite number");
    }
    return value;
  }

  private void decimal(Token token) {
    number = Numbers.plain(token, type.scale(), true);
    boolean plain = number != Numbers.NOT_PLAIN;
    if (plain && !type.heldAsBytes() && Math.abs(number) < tooLargeLong) {
      return;
    }
    BigInteger unscaled =
        plain
            ? BigInteger.valueOf(number)
            : Numbers.exact(token).setScale(type.scale(), RoundingMode.HALF_UP).unscaledValue();
    if (unscaled.abs().compareTo(tooLarge) >= 0) {
      throw outOfRange();
    }
    if (type.heldAsBytes()) {
      byte[] held = ColumnType.wideBytes(unscaled);
      wide.set(Token.Kind.OTHER, held, 0, held.length);
    } else {
      number = unscaled.longValue();
    }
  }

  private Refusal outOfRange() {
    return new Refusal("is out of range for " + type);
  }
}
