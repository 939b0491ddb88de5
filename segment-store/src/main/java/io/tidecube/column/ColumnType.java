package io.tidecube.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.Locale;

/**
 * The type of a column, and how its values are held in a {@link Column}.
 *
 * <p>A value is held as a long or as bytes, in such a way that comparing longs, or comparing bytes
 * unsigned, gives SQL's order. Its boxed form is a String, Boolean, Long (both integer types),
 * Double, BigDecimal, LocalDate or Instant.
 */
public record ColumnType(Kind kind, int precision, int scale) implements Serializable {
  public static final int MAX_PRECISION = 38;
  private static final int MAX_LONG_PRECISION = 18;
  private static final int WIDE_BYTES = 16;
  private static final BigInteger WIDE_BIAS = BigInteger.ONE.shiftLeft(127);

  public static final ColumnType VARCHAR = new ColumnType(Kind.VARCHAR, 0, 0);
  public static final ColumnType BOOLEAN = new ColumnType(Kind.BOOLEAN, 0, 0);
  public static final ColumnType INTEGER = new ColumnType(Kind.INTEGER, 0, 0);
  public static final ColumnType BIGINT = new ColumnType(Kind.BIGINT, 0, 0);
  public static final ColumnType DOUBLE = new ColumnType(Kind.DOUBLE, 0, 0);
  public static final ColumnType DATE = new ColumnType(Kind.DATE, 0, 0);
  public static final ColumnType TIMESTAMP = new ColumnType(Kind.TIMESTAMP, 0, 0);
  public static final ColumnType BINARY = new ColumnType(Kind.BINARY, 0, 0);

  /** A measure's state that is a list of little-endian ints, and is never NULL. */
  public static final ColumnType INTS = new ColumnType(Kind.BINARY, Integer.SIZE, 0);

  /** The families of types. */
  public enum Kind {
    /** UTF-8 bytes. */
    VARCHAR,
    /** 0 or 1. */
    BOOLEAN,
    INTEGER,
    BIGINT,
    /** See {@link #fromDouble}. */
    DOUBLE,
    /** The unscaled value: a long up to 18 digits, and {@link #wideBytes} above. */
    DECIMAL,
    /** Days since 1970. */
    DATE,
    /** An instant, in microseconds since 1970: SQL's timestamptz. */
    TIMESTAMP,
    /** Opaque bytes, for measure states. Users cannot declare it. */
    BINARY
  }

  public static ColumnType decimal(int precision, int scale) {
    return new ColumnType(Kind.DECIMAL, precision, scale);
  }

  public boolean heldAsBytes() {
    return kind == Kind.VARCHAR || kind == Kind.BINARY || precision > MAX_LONG_PRECISION;
  }

  public boolean numeric() {
    return kind == Kind.INTEGER
        || kind == Kind.BIGINT
        || kind == Kind.DOUBLE
        || kind == Kind.DECIMAL;
  }

  /** Maps a double to a long of the same order. Both zeros become 0. */
  public static long fromDouble(double value) {
    return flipNegative(Double.doubleToLongBits(value + 0.0));
  }

  public static double toDouble(long held) {
    return Double.longBitsToDouble(flipNegative(held));
  }

  private static long flipNegative(long bits) {
    return bits ^ ((bits >> 63) >>> 1);
  }

  /** An unscaled decimal as 16 big-endian bytes of two's complement, with the sign bit flipped. */
  public static byte[] wideBytes(BigInteger unscaled) {
    byte[] padded = unscaled.add(WIDE_BIAS).setBit(WIDE_BYTES * Byte.SIZE).toByteArray();
    return Arrays.copyOfRange(padded, 1, padded.length);
  }

  public static BigInteger wideValue(byte[] bytes, int offset) {
    return new BigInteger(1, bytes, offset, WIDE_BYTES).subtract(WIDE_BIAS);
  }

  public static long micros(Instant instant) {
    return Math.addExact(
        Math.multiplyExact(instant.getEpochSecond(), 1_000_000), instant.getNano() / 1000);
  }

  public static Instant instant(long micros) {
    return Instant.ofEpochSecond(
        Math.floorDiv(micros, 1_000_000), Math.floorMod(micros, 1_000_000) * 1000L);
  }

  /** The boxed form of a value that is held as a long. */
  public Object box(long held) {
    return switch (kind) {
      case BOOLEAN -> held != 0;
      case DOUBLE -> toDouble(held);
      case DECIMAL -> BigDecimal.valueOf(held, scale);
      case DATE -> LocalDate.ofEpochDay(held);
      case TIMESTAMP -> instant(held);
      default -> held;
    };
  }

  /** The boxed form of a value that is held as bytes. */
  public Object box(byte[] bytes, int from, int to) {
    return switch (kind) {
      case VARCHAR -> new String(bytes, from, to - from, UTF_8);
      case DECIMAL -> new BigDecimal(wideValue(bytes, from), scale);
      default -> Arrays.copyOfRange(bytes, from, to);
    };
  }

  /** The long that holds a boxed value of this type. */
  public long unboxLong(Object value) {
    return switch (kind) {
      case BOOLEAN -> (Boolean) value ? 1 : 0;
      case DOUBLE -> fromDouble((Double) value);
      case DECIMAL -> unscaled(value).longValueExact();
      case DATE -> ((LocalDate) value).toEpochDay();
      case TIMESTAMP -> micros((Instant) value);
      default -> ((Number) value).longValue();
    };
  }

  /** The bytes that hold a boxed value of this type. */
  public byte[] unboxBytes(Object value) {
    return switch (kind) {
      case VARCHAR -> ((String) value).getBytes(UTF_8);
      case DECIMAL -> wideBytes(unscaled(value));
      default -> (byte[]) value;
    };
  }

  /** The boxed value of a text in Java's strict spelling. Throws if there is none of this type. */
  public Object parse(String text) {
    return switch (kind) {
      case VARCHAR, BINARY -> text;
      case BOOLEAN ->
          switch (text.toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw new IllegalArgumentException(text);
          };
      case INTEGER -> (long) Integer.parseInt(text);
      case BIGINT -> Long.parseLong(text);
      case DOUBLE -> {
        double value = new BigDecimal(text).doubleValue();
        if (Double.isInfinite(value)) {
          throw new ArithmeticException(text);
        }
        yield value;
      }
      case DECIMAL -> {
        BigDecimal value = new BigDecimal(text).stripTrailingZeros();
        if (value.scale() > scale
            || (value.signum() != 0
                && value.precision() - (long) value.scale() > precision - scale)) {
          throw new ArithmeticException(text);
        }
        yield value.setScale(scale);
      }
      case DATE -> LocalDate.parse(text);
      case TIMESTAMP -> OffsetDateTime.parse(text).toInstant();
    };
  }

  private BigInteger unscaled(Object value) {
    return ((BigDecimal) value).setScale(scale, RoundingMode.HALF_UP).unscaledValue();
  }

  /** The type as a cube file spells it. */
  @Override
  public String toString() {
    String name = kind.name().toLowerCase(Locale.ROOT);
    return kind == Kind.DECIMAL ? name + "(" + precision + "," + scale + ")" : name;
  }
}
