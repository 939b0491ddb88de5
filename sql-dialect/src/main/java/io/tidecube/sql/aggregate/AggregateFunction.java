package io.tidecube.sql.aggregate;

import io.tidecube.sql.SqlType;
import io.tidecube.sql.function.Functions;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The aggregate functions. The value that is aggregated is always the first argument. */
public enum AggregateFunction {
  /** With no argument for {@code COUNT(*)}. */
  COUNT,
  SUM,
  AVG,
  MIN,
  MAX,
  BOOL_AND,
  BOOL_OR,
  VAR_POP,
  VAR_SAMP,
  STDDEV_POP,
  STDDEV_SAMP,
  /** The value, the separator, then any ORDER BY keys. */
  STRING_AGG,
  /** The value, then any ORDER BY keys. */
  ARRAY_AGG,
  /** The value, then the fraction as a double or an array of them. */
  PERCENTILE_CONT,
  PERCENTILE_DISC,
  MODE,
  APPROX_COUNT_DISTINCT,
  /** The value, then the fraction as a double. */
  APPROX_PERCENTILE,
  /** The value, the expression, then what {@link IntersectElements} is made from. */
  INTERSECT_COUNT;

  private static final Map<String, AggregateFunction> BY_NAME =
      new HashMap<>(
          Map.of(
              "every", BOOL_AND,
              "variance", VAR_SAMP,
              "stddev", STDDEV_SAMP,
              "percentile", APPROX_PERCENTILE,
              "percentile_approx", APPROX_PERCENTILE));

  static {
    for (AggregateFunction function : values()) {
      BY_NAME.put(function.sqlName(), function);
    }
  }

  /** The functions by their lower-case names and aliases. */
  public static Map<String, AggregateFunction> byName() {
    return Collections.unmodifiableMap(BY_NAME);
  }

  public String sqlName() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether the value is written in {@code WITHIN GROUP (ORDER BY ...)}. */
  public boolean needsWithinGroup() {
    return this == PERCENTILE_CONT || this == PERCENTILE_DISC || this == MODE;
  }

  /** Whether it does arithmetic on the values, and so takes a real as a double. */
  public boolean calculates() {
    return switch (this) {
      case SUM,
          AVG,
          VAR_POP,
          VAR_SAMP,
          STDDEV_POP,
          STDDEV_SAMP,
          PERCENTILE_CONT,
          APPROX_PERCENTILE ->
          true;
      default -> false;
    };
  }

  /** Whether the result lists the values in an order. */
  public boolean listsValues() {
    return this == STRING_AGG || this == ARRAY_AGG;
  }

  /** Refuses arguments of the wrong number or types. */
  public SqlType resultType(List<SqlType> arguments) {
    int arity =
        switch (this) {
          case COUNT -> Math.min(1, arguments.size());
          case STRING_AGG, PERCENTILE_CONT, PERCENTILE_DISC, APPROX_PERCENTILE -> 2;
          case INTERSECT_COUNT -> 3;
          default -> 1;
        };
    SqlType result = arguments.size() == arity ? resultOrNull(arguments) : null;
    if (result == null) {
      throw Functions.notFound(sqlName(), arguments);
    }
    return result;
  }

  private @Nullable SqlType resultOrNull(List<SqlType> arguments) {
    SqlType value = arguments.isEmpty() ? SqlType.TEXT : arguments.get(0).orText();
    boolean many = arguments.size() > 1 && arguments.get(1).isArray();
    boolean adds = value.isNumber() || value == SqlType.INTERVAL;
    SqlType fractional = value.isInteger() ? SqlType.NUMERIC : value;
    SqlType continuous = value.isNumber() ? SqlType.DOUBLE : value;
    return switch (this) {
      case COUNT, APPROX_COUNT_DISTINCT, INTERSECT_COUNT -> SqlType.BIGINT;
      case SUM ->
          value == SqlType.SMALLINT || value == SqlType.INTEGER
              ? SqlType.BIGINT
              : adds ? fractional : null;
      case AVG -> adds ? fractional : null;
      case MIN, MAX, MODE -> value;
      case BOOL_AND, BOOL_OR -> value == SqlType.BOOLEAN ? value : null;
      case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP -> value.isNumber() ? fractional : null;
      case STRING_AGG -> value == SqlType.TEXT && arguments.get(1).orText() == value ? value : null;
      case ARRAY_AGG -> value.array();
      case PERCENTILE_CONT -> adds ? (many ? continuous.array() : continuous) : null;
      case PERCENTILE_DISC -> many ? value.array() : value;
      case APPROX_PERCENTILE -> value.isNumber() && !many ? SqlType.DOUBLE : null;
    };
  }
}
