package io.tidecube.sql.value;

import io.tidecube.sql.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;

/** Arithmetic on numeric, with PostgreSQL's choice of each result's scale. */
public final class Numerics {
  static final int MAX_INTEGER_DIGITS = 10_000;
  private static final int MAX_SCALE = 1000;
  private static final int SIGNIFICANT_DIGITS = 16;
  private static final int GUARD_DIGITS = 20;
  private static final int MAX_EXP_ARGUMENT = 6000;
  private static final double LOG10_E = Math.log10(Math.E);
  private static final BigDecimal TWO = BigDecimal.valueOf(2);

  private Numerics() {}

  /** Refuses a number that is too large, and gives it a scale from 0 to 1000. */
  public static BigDecimal checked(BigDecimal value) {
    if (value.signum() != 0 && magnitude(value) >= MAX_INTEGER_DIGITS) {
      throw ValueErrors.outOfRange(SqlType.NUMERIC);
    }
    return value.setScale(clampScale(value.scale()), RoundingMode.HALF_UP);
  }

  /** The exact value of a Long or a BigDecimal. */
  public static BigDecimal of(Object number) {
    return number instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) number;
  }

  public static BigDecimal round(BigDecimal value, long places, RoundingMode mode) {
    int scale = (int) Math.max(-MAX_INTEGER_DIGITS, Math.min(MAX_SCALE, places));
    return checked(value.setScale(scale, mode));
  }

  /** The value as a {@code numeric(precision, scale)} holds it. */
  public static BigDecimal fit(BigDecimal value, long precision, long scale) {
    BigDecimal rounded = round(value, scale, RoundingMode.HALF_UP);
    if (rounded.signum() != 0 && magnitude(rounded) >= precision - scale) {
      throw ValueErrors.outOfRange("numeric(" + precision + "," + scale + ")");
    }
    return rounded;
  }

  public static BigDecimal divide(BigDecimal dividend, BigDecimal divisor) {
    int weight = weight(dividend) - weight(divisor);
    if (leadingGroup(dividend) <= leadingGroup(nonZero(divisor))) {
      weight--;
    }
    int scale = scaleFor(weight * 4, dividend, divisor);
    return checked(dividend.divide(divisor, scale, RoundingMode.HALF_UP));
  }

  public static BigDecimal quotient(BigDecimal dividend, BigDecimal divisor) {
    return checked(dividend.divide(nonZero(divisor), 0, RoundingMode.DOWN));
  }

  public static BigDecimal remainder(BigDecimal dividend, BigDecimal divisor) {
    return dividend.subtract(quotient(dividend, divisor).multiply(divisor));
  }

  public static BigDecimal sqrt(BigDecimal value) {
    if (value.signum() < 0) {
      throw ValueErrors.invalid("cannot take square root of a negative number");
    }
    return sqrt(value, scaleFor(weight(value) * 2 + 1, value, value));
  }

  public static BigDecimal sqrt(BigDecimal value, int scale) {
    // The integer root with one spare digit is exact enough to round from.
    BigInteger root = value.movePointRight(2 * (scale + 1)).toBigInteger().sqrt();
    return new BigDecimal(root, scale + 1).setScale(scale, RoundingMode.HALF_UP);
  }

  public static BigDecimal exp(BigDecimal exponent) {
    int digits = digitsOfExp(exponent.doubleValue());
    int scale = scaleFor(digits, exponent, exponent);
    return exponential(exponent, context(digits, scale)).setScale(scale, RoundingMode.HALF_UP);
  }

  public static BigDecimal ln(BigDecimal value) {
    int scale = scaleFor(magnitudeOfLn(value), value, value);
    return logarithm(value, context(0, scale)).setScale(scale, RoundingMode.HALF_UP);
  }

  public static BigDecimal log(BigDecimal base, BigDecimal value) {
    int digits = magnitudeOfLn(value) - magnitudeOfLn(base);
    int scale = scaleFor(digits, base, value);
    MathContext context = context(2 * base.scale(), scale);
    return logarithm(value, context)
        .divide(nonZero(logarithm(base, context)), scale, RoundingMode.HALF_UP);
  }

  public static BigDecimal power(BigDecimal base, BigDecimal exponent) {
    boolean whole = exponent.stripTrailingZeros().scale() <= 0;
    checkPower(base.signum(), exponent.signum(), whole);
    if (base.signum() == 0) {
      return BigDecimal.valueOf(exponent.signum() == 0 ? 1 : 0)
          .setScale(whole ? scaleFor(0, base, base) : SIGNIFICANT_DIGITS, RoundingMode.UNNECESSARY);
    }
    int digits = digitsOfExp(roughLn(base.abs()) * exponent.doubleValue());
    if (whole && magnitude(exponent) < 8) {
      int scale = scaleFor(0, base, base);
      if (digits < -2 * MAX_SCALE) {
        return BigDecimal.valueOf(0, scale);
      }
      return base.pow(exponent.intValue(), context(digits, scale))
          .setScale(scale, RoundingMode.HALF_UP);
    }
    int scale = scaleFor(digits, base, exponent);
    MathContext context = context(Math.max(0, digits) + Math.max(0, magnitude(exponent)), scale);
    BigDecimal result = exponential(logarithm(base.abs(), context).multiply(exponent), context);
    boolean negative = base.signum() < 0 && exponent.toBigInteger().testBit(0);
    return (negative ? result.negate() : result).setScale(scale, RoundingMode.HALF_UP);
  }

  /** Refuses the powers that have no real value. */
  public static void checkPower(double base, double exponent, boolean wholeExponent) {
    if (base == 0 && exponent < 0) {
      throw ValueErrors.invalid("zero raised to a negative power is undefined");
    }
    if (base < 0 && !wholeExponent) {
      throw ValueErrors.invalid(
          "a negative number raised to a non-integer power yields a complex result");
    }
  }

  /** Refuses the numbers that have no logarithm. */
  public static void checkLogarithm(double value) {
    if (value <= 0) {
      throw ValueErrors.invalid(
          "cannot take logarithm of " + (value == 0 ? "zero" : "a negative number"));
    }
  }

  private static int digitsOfExp(double exponent) {
    if (!(exponent < MAX_EXP_ARGUMENT)) {
      throw ValueErrors.outOfRange(SqlType.NUMERIC);
    }
    return (int) (Math.max(-MAX_EXP_ARGUMENT, exponent) * LOG10_E);
  }

  /** Taylor's series on an argument halved until it is small, squared back. */
  private static BigDecimal exponential(BigDecimal exponent, MathContext context) {
    if (exponent.doubleValue() < -MAX_EXP_ARGUMENT) {
      return BigDecimal.ZERO;
    }
    int halvings = exponent.toBigInteger().bitLength() + 8;
    BigDecimal small = exponent.divide(TWO.pow(halvings), context);
    BigDecimal sum = BigDecimal.ONE;
    BigDecimal term = small;
    for (int n = 2; term.signum() != 0 && magnitude(term) > -context.getPrecision(); n++) {
      sum = sum.add(term, context);
      term = term.multiply(small, context).divide(BigDecimal.valueOf(n), context);
    }
    for (int i = 0; i < halvings; i++) {
      sum = sum.multiply(sum, context);
    }
    return sum;
  }

  /** Halley's method, which triples the correct digits at each step. */
  private static BigDecimal logarithm(BigDecimal value, MathContext context) {
    if (value.compareTo(BigDecimal.ONE) == 0) {
      return BigDecimal.ZERO;
    }
    double rough = roughLn(value);
    if (Math.abs(rough) > MAX_EXP_ARGUMENT) {
      return logarithm(value.sqrt(context), context).multiply(TWO);
    }
    BigDecimal guess = BigDecimal.valueOf(rough);
    for (int digits = 10; digits < context.getPrecision(); digits *= 3) {
      BigDecimal reached = exponential(guess, context);
      BigDecimal step = value.subtract(reached).multiply(TWO).divide(value.add(reached), context);
      guess = guess.add(step, context);
    }
    return guess;
  }

  private static double roughLn(BigDecimal value) {
    int magnitude = Math.abs(magnitude(value)) < 300 ? 0 : magnitude(value);
    return Math.log(value.scaleByPowerOfTen(-magnitude).doubleValue()) + magnitude / LOG10_E;
  }

  private static int magnitudeOfLn(BigDecimal value) {
    checkLogarithm(value.signum());
    BigDecimal fromOne = value.subtract(BigDecimal.ONE).abs();
    if (fromOne.compareTo(new BigDecimal("0.1")) <= 0) {
      return fromOne.signum() == 0 ? 0 : magnitude(fromOne);
    }
    return (int) Math.log10(Math.abs(roughLn(value)));
  }

  private static MathContext context(int integerDigits, int scale) {
    return new MathContext(Math.max(0, integerDigits) + scale + GUARD_DIGITS);
  }

  /** At least 16 significant digits, and no fewer places than either operand has. */
  private static int scaleFor(int resultMagnitude, BigDecimal first, BigDecimal second) {
    return clampScale(
        Math.max(SIGNIFICANT_DIGITS - resultMagnitude, Math.max(first.scale(), second.scale())));
  }

  private static int clampScale(int scale) {
    return Math.max(0, Math.min(MAX_SCALE, scale));
  }

  /** The power of ten of the first digit. */
  private static int magnitude(BigDecimal value) {
    return value.precision() - value.scale() - 1;
  }

  /** PostgreSQL sizes a number by its first group of four digits, counted from the point. */
  private static int weight(BigDecimal value) {
    return value.signum() == 0 ? 0 : Math.floorDiv(magnitude(value), 4);
  }

  private static int leadingGroup(BigDecimal value) {
    return value.abs().scaleByPowerOfTen(-4 * weight(value)).intValue();
  }

  private static BigDecimal nonZero(BigDecimal divisor) {
    if (divisor.signum() == 0) {
      throw ValueErrors.divisionByZero();
    }
    return divisor;
  }
}
