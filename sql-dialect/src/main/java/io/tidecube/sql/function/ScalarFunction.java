package io.tidecube.sql.function;

import io.tidecube.sql.Session;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.value.ValueErrors;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.jspecify.annotations.Nullable;

/** One overload of a function or operator, as it appears in a plan. */
public final class ScalarFunction extends SqlFunction {
  /** What a function computes. */
  interface Body {
    @Nullable Object apply(Arguments arguments);
  }

  /** How a function departs from taking a fixed number of values and giving NULL for any NULL. */
  enum Trait {
    SEES_NULLS,
    /** Any number of arguments of any type follow the declared ones. */
    VARIADIC,
    /** The body gives a List, each of whose elements makes a row. */
    RETURNS_SET
  }

  private final List<SqlType> parameters;
  private final SqlType result;
  private final Set<Trait> traits;
  private final Body body;

  ScalarFunction(
      String name, List<SqlType> parameters, SqlType result, Set<Trait> traits, Body body) {
    super(
        name,
        kind(name, parameters.size()),
        ReturnTypes.explicit(result.relType()),
        null,
        OperandTypes.VARIADIC,
        SqlFunctionCategory.SYSTEM);
    this.parameters = parameters;
    this.result = result;
    this.traits = traits;
    this.body = body;
  }

  private static SqlKind kind(String name, int arity) {
    return switch (arity == 2 ? name : "") {
      case "+" -> SqlKind.PLUS;
      case "-" -> SqlKind.MINUS;
      case "*" -> SqlKind.TIMES;
      case "/" -> SqlKind.DIVIDE;
      default -> SqlKind.OTHER_FUNCTION;
    };
  }

  /** Calcite asks for this when it compares sums and products of like operands. */
  @Override
  public @Nullable SqlOperator reverse() {
    return kind == SqlKind.PLUS || kind == SqlKind.TIMES ? this : null;
  }

  List<SqlType> parameters() {
    return parameters;
  }

  SqlType result() {
    return result;
  }

  boolean takes(int count) {
    return traits.contains(Trait.VARIADIC) ? count > parameters.size() : count == parameters.size();
  }

  /** Whether a NULL argument can give a result that is not NULL. */
  public boolean seesNulls() {
    return traits.contains(Trait.SEES_NULLS);
  }

  public boolean returnsSet() {
    return traits.contains(Trait.RETURNS_SET);
  }

  public @Nullable Object apply(
      @Nullable Object[] arguments, Session session, Runnable checkCancelled) {
    List<@Nullable Object> values = Arrays.asList(arguments);
    if (!seesNulls() && values.contains(null)) {
      return null;
    }
    try {
      Object value = body.apply(new Arguments(values, session, checkCancelled));
      boolean costly = isLarge(value);
      for (Object argument : arguments) {
        costly |= isLarge(argument);
      }
      if (costly) {
        checkCancelled.run();
      }
      return value;
    } catch (ArithmeticException | DateTimeException overflow) {
      throw ValueErrors.outOfRange(result);
    }
  }

  /** Whether a few hundred calls on such a value would be too long to go without a check. */
  private static boolean isLarge(@Nullable Object value) {
    return (value instanceof String text && text.length() > 256)
        || (value instanceof List<?> list && list.size() > 64)
        || (value instanceof BigDecimal number && number.precision() > 64);
  }
}
