package io.tidecube.sql.function;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.function.ScalarFunction.Body;
import io.tidecube.sql.function.ScalarFunction.Trait;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;

/** The catalog of scalar functions, and PostgreSQL's way of choosing among overloads. */
public final class Functions {
  private static final Functions ALL = new Functions();

  static {
    NumberFunctions.defineIn(ALL);
    TextFunctions.defineIn(ALL);
    PatternFunctions.defineIn(ALL);
    TimeFunctions.defineIn(ALL);
    ArrayFunctions.defineIn(ALL);
    FormatFunctions.defineIn(ALL);
    SystemFunctions.defineIn(ALL);
  }

  private final Map<String, List<ScalarFunction>> overloads = new HashMap<>();

  private Functions() {}

  /**
   * Adds functions by a signature such as {@code "substr substring(text,int,int?) text"}: their
   * names, their parameters, of which those marked {@code ?} can be left out, and their result.
   */
  void define(String signature, Body body, Trait... traits) {
    int open = signature.indexOf('(');
    int close = signature.indexOf(')');
    SqlType result = SqlType.named(signature.substring(close + 2));
    List<List<SqlType>> forms = new ArrayList<>();
    List<SqlType> parameters = new ArrayList<>();
    for (String parameter : signature.substring(open + 1, close).split(",", -1)) {
      if (parameter.endsWith("?")) {
        forms.add(List.copyOf(parameters));
      }
      if (!parameter.isEmpty()) {
        parameters.add(SqlType.named(parameter.replace("?", "")));
      }
    }
    forms.add(parameters);
    for (String name : signature.substring(0, open).split(" ", -1)) {
      for (List<SqlType> form : forms) {
        overloads
            .computeIfAbsent(name, unused -> new ArrayList<>())
            .add(new ScalarFunction(name, form, result, Set.of(traits), body));
      }
    }
  }

  /** The name of the column that a function gives in FROM: its own, or else its table's. */
  public static String columnOf(String function, String table) {
    return function.equals("pg_get_keywords") ? "word" : table;
  }

  public static boolean returnsSet(String name) {
    List<ScalarFunction> named = ALL.overloads.get(name);
    return named != null && named.get(0).returnsSet();
  }

  /** The overload with the most exact matches, and then the most preferred types. */
  static ScalarFunction resolve(String name, List<SqlType> types) {
    List<ScalarFunction> candidates = new ArrayList<>();
    for (ScalarFunction function : ALL.overloads.getOrDefault(name, List.of())) {
      if (function.takes(types.size())
          && count(function, types, SqlType::widensTo) == function.parameters().size()) {
        candidates.add(function);
      }
    }
    if (candidates.isEmpty()) {
      throw notFound(name, types);
    }
    List<SqlType> known =
        types.stream().filter(type -> type != SqlType.UNKNOWN).distinct().toList();
    if (isOperator(name) && known.size() == 1) {
      for (ScalarFunction function : candidates) {
        if (function.parameters().stream().allMatch(known.get(0)::equals)) {
          return function;
        }
      }
    }
    keepBest(candidates, types, (given, wanted) -> given == wanted);
    keepBest(
        candidates,
        types,
        (given, wanted) -> given == wanted || (given != SqlType.UNKNOWN && isPreferred(wanted)));
    keepBest(
        candidates, types, (given, wanted) -> given == SqlType.UNKNOWN && wanted == SqlType.TEXT);
    keepBest(candidates, types, (given, wanted) -> given == SqlType.UNKNOWN && isPreferred(wanted));
    // Of those still tied, the first defined is the narrowest.
    return candidates.get(0);
  }

  private static boolean isPreferred(SqlType type) {
    return type == SqlType.DOUBLE || type == SqlType.TIMESTAMPTZ || type == SqlType.INTERVAL;
  }

  private static void keepBest(
      List<ScalarFunction> candidates, List<SqlType> types, BiPredicate<SqlType, SqlType> good) {
    int best = 0;
    for (ScalarFunction function : candidates) {
      best = Math.max(best, count(function, types, good));
    }
    int needed = best;
    candidates.removeIf(function -> count(function, types, good) < needed);
  }

  private static int count(
      ScalarFunction function, List<SqlType> types, BiPredicate<SqlType, SqlType> good) {
    int count = 0;
    for (int i = 0; i < function.parameters().size(); i++) {
      count += good.test(types.get(i), function.parameters().get(i)) ? 1 : 0;
    }
    return count;
  }

  private static boolean isOperator(String name) {
    return !name.isEmpty() && "+-*/%^|&#<>=!~@?".indexOf(name.charAt(0)) >= 0;
  }

  /** The error for a function, aggregate or operator that does not take these types. */
  public static TidecubeException notFound(String name, List<SqlType> types) {
    String message;
    if (isOperator(name) && !types.isEmpty()) {
      String left = types.size() == 2 ? types.get(0) + " " : "";
      message = "operator does not exist: " + left + name + " " + types.get(types.size() - 1);
    } else {
      String list =
          types.stream().limit(10).map(SqlType::sqlName).collect(Collectors.joining(", "));
      message = "function " + name + "(" + list + ") does not exist";
    }
    return new TidecubeException(ErrorCode.UNKNOWN_FUNCTION, message);
  }

  public static Set<String> names() {
    return Collections.unmodifiableSet(ALL.overloads.keySet());
  }
}
