package io.tidecube.sql.function;

import static java.util.Objects.requireNonNull;

import io.tidecube.sql.SqlType;
import io.tidecube.sql.value.Casts;
import io.tidecube.sql.value.Numerics;
import io.tidecube.sql.value.ValueErrors;
import io.tidecube.sql.value.ValueOrder;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;

/** Arithmetic and mathematical functions. */
final class NumberFunctions {
  private NumberFunctions() {}

  static void defineIn(Functions all) {
    for (SqlType type : List.of(SqlType.SMALLINT, SqlType.INTEGER, SqlType.BIGINT)) {
      integers(all, type);
    }
    numerics(all);
    doubles(all);
  }

  private static void integers(Functions all, SqlType type) {
    Map<String, LongBinaryOperator> operators =
        Map.of(
            "+", Math::addExact,
            "-", Math::subtractExact,
            "*", Math::multiplyExact,
            "/", (x, y) -> y == -1 ? Math.negateExact(x) : x / nonZero(y),
            "% mod", (x, y) -> x % nonZero(y),
            "&", (x, y) -> x & y,
            "|", (x, y) -> x | y,
            "#", (x, y) -> x ^ y);
    operators.forEach(
        (name, operator) ->
            all.define(
                name + "(" + type + "," + type + ") " + type,
                a -> Casts.inRange(operator.applyAsLong(a.whole(0), a.whole(1)), type)));
    String unary = "(" + type + ") " + type;
    all.define("+" + unary, a -> a.get(0));
    all.define("-" + unary, a -> Casts.inRange(Math.negateExact(a.whole(0)), type));
    all.define("abs" + unary, a -> Casts.inRange(Math.absExact(a.whole(0)), type));
  }

  private static long nonZero(long divisor) {
    if (divisor == 0) {
      throw ValueErrors.divisionByZero();
    }
    return divisor;
  }

  private static void numerics(Functions all) {
    Map<String, BinaryOperator<BigDecimal>> binary =
        Map.of(
            "+", BigDecimal::add,
            "-", BigDecimal::subtract,
            "*", BigDecimal::multiply,
            "/", Numerics::divide,
            "% mod", Numerics::remainder,
            "div", Numerics::quotient,
            "^ power pow", Numerics::power,
            "log", Numerics::log);
    binary.forEach(
        (name, operator) ->
            all.define(
                name + "(numeric,numeric) numeric",
                a -> Numerics.checked(operator.apply(a.numeric(0), a.numeric(1)))));
    Map<String, UnaryOperator<BigDecimal>> unary =
        Map.of(
            "+",
            x -> x,
            "-",
            BigDecimal::negate,
            "abs",
            BigDecimal::abs,
            "sign",
            x -> BigDecimal.valueOf(x.signum()),
            "floor",
            x -> x.setScale(0, RoundingMode.FLOOR),
            "ceil ceiling",
            x -> x.setScale(0, RoundingMode.CEILING),
            "sqrt",
            Numerics::sqrt,
            "exp",
            Numerics::exp,
            "ln",
            Numerics::ln,
            "log log10",
            x -> Numerics.log(BigDecimal.TEN, x));
    unary.forEach(
        (name, operator) ->
            all.define(name + "(numeric) numeric", a -> operator.apply(a.numeric(0))));
    Map.of("round", RoundingMode.HALF_UP, "trunc", RoundingMode.DOWN)
        .forEach(
            (name, mode) ->
                all.define(
                    name + "(numeric,int?) numeric",
                    a -> Numerics.round(a.numeric(0), a.size() > 1 ? a.whole(1) : 0, mode)));
    all.define(
        "$numeric(numeric,int,int?) numeric",
        a -> Numerics.fit(a.numeric(0), a.whole(1), a.size() > 2 ? a.whole(2) : 0));
    all.define("width_bucket(numeric,numeric,numeric,int) int", NumberFunctions::widthBucket);
    all.define("to_char(numeric,text) text", a -> NumberTemplate.format(a.numeric(0), a.text(1)));
    all.define(
        "to_char(bigint,text) text", a -> NumberTemplate.format(Numerics.of(a.get(0)), a.text(1)));
    all.define(
        "to_char(int,text) text", a -> NumberTemplate.format(Numerics.of(a.get(0)), a.text(1)));
  }

  private static void doubles(Functions all) {
    Map<String, DoubleBinaryOperator> binary =
        Map.of(
            "+",
            (x, y) -> x + y,
            "-",
            (x, y) -> x - y,
            "*",
            (x, y) -> notUnderflowed(x * y, x, y),
            "/",
            NumberFunctions::divide,
            "^ power pow",
            NumberFunctions::power,
            "atan2",
            Math::atan2);
    binary.forEach(
        (name, operator) ->
            all.define(
                name + "(float8,float8) float8",
                a -> finite(operator.applyAsDouble(a.real(0), a.real(1)), a)));
    for (String name : List.of("+", "-", "*", "/")) {
      DoubleBinaryOperator operator = requireNonNull(binary.get(name));
      ToDoubleFunction<Arguments> wide =
          a -> finite(operator.applyAsDouble(a.real(0), a.real(1)), a);
      all.define(name + "(real,real) real", a -> Casts.toReal(wide.applyAsDouble(a)));
      all.define(name + "(real,float8) float8", wide::applyAsDouble);
      all.define(name + "(float8,real) float8", wide::applyAsDouble);
    }
    all.define("+(real) real", a -> a.get(0));
    all.define("-(real) real", a -> (float) -a.real(0));
    all.define("abs(real) real", a -> (float) Math.abs(a.real(0)));
    Map<String, DoubleUnaryOperator> unary = new HashMap<>();
    unary.put("+", x -> x);
    unary.put("-", x -> -x);
    unary.put("abs", Math::abs);
    unary.put("sign", x -> x > 0 ? 1 : x < 0 ? -1 : 0);
    unary.put("floor", Math::floor);
    unary.put("ceil ceiling", Math::ceil);
    unary.put("round", Math::rint);
    unary.put("trunc", x -> x < 0 ? Math.ceil(x) : Math.floor(x));
    unary.put("sqrt", Math::sqrt);
    unary.put("cbrt", Math::cbrt);
    unary.put("exp", x -> notUnderflowed(Math.exp(x), x, x));
    unary.put("ln", x -> Math.log(positive(x)));
    unary.put("log log10", x -> Math.log10(positive(x)));
    unary.put("degrees", x -> x / (Math.PI / 180));
    unary.put("radians", x -> x * (Math.PI / 180));
    unary.putAll(Map.of("sin", Math::sin, "cos", Math::cos, "tan", Math::tan));
    unary.putAll(Map.of("asin", Math::asin, "acos", Math::acos, "atan", Math::atan));
    unary.forEach(
        (name, operator) ->
            all.define(
                name + "(float8) float8", a -> finite(operator.applyAsDouble(a.real(0)), a)));
    all.define("pi() float8", a -> Math.PI);
    all.define("width_bucket(float8,float8,float8,int) int", NumberFunctions::widthBucket);
    all.define(
        "to_char(float8,text) text",
        a -> NumberTemplate.format(exact(a.get(0)), a.text(1), RoundingMode.HALF_EVEN));
  }

  private static double divide(double dividend, double divisor) {
    if (divisor == 0 && !Double.isNaN(dividend)) {
      throw ValueErrors.divisionByZero();
    }
    return notUnderflowed(dividend / divisor, dividend, divisor);
  }

  private static double power(double base, double exponent) {
    Numerics.checkPower(base, exponent, exponent == Math.rint(exponent));
    return base == 1 ? 1 : notUnderflowed(Math.pow(base, exponent), base, exponent);
  }

  private static double positive(double value) {
    Numerics.checkLogarithm(value);
    return value;
  }

  private static double notUnderflowed(double result, double x, double y) {
    if (result == 0 && x != 0 && y != 0 && Double.isFinite(x) && Double.isFinite(y)) {
      throw ValueErrors.outOfRange(SqlType.DOUBLE);
    }
    return result;
  }

  /** Finite arguments must give a finite result. */
  private static double finite(double result, Arguments a) {
    if (!Double.isFinite(result)
        && Double.isFinite(a.real(0))
        && Double.isFinite(a.real(a.size() - 1))) {
      throw ValueErrors.outOfRange(Double.isNaN(result) ? "input is" : SqlType.DOUBLE);
    }
    return result;
  }

  private static long widthBucket(Arguments a) {
    long count = a.whole(3);
    int direction = ValueOrder.compare(a.get(2), a.get(1));
    if (count <= 0 || direction == 0) {
      throw ValueErrors.invalid("width_bucket needs a count above zero and bounds that differ");
    }
    if (ValueOrder.compare(a.get(0), a.get(1)) * direction < 0) {
      return 0;
    }
    if (ValueOrder.compare(a.get(0), a.get(2)) * direction >= 0) {
      return Casts.inRange(count + 1, SqlType.INTEGER);
    }
    if (a.get(0) instanceof Double value) {
      return (long) (count * (value - a.real(1)) / (a.real(2) - a.real(1))) + 1;
    }
    BigDecimal offset = a.numeric(0).subtract(a.numeric(1)).multiply(BigDecimal.valueOf(count));
    return Numerics.quotient(offset, a.numeric(2).subtract(a.numeric(1))).longValue() + 1;
  }

  private static BigDecimal exact(Object value) {
    double number = (Double) value;
    return Double.isFinite(number) ? new BigDecimal(number) : Casts.toNumeric(value);
  }
}
