package io.tidecube.sql.function;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.Session;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.TypeFactory;
import io.tidecube.sql.function.SpecialForm.Form;
import io.tidecube.sql.value.Casts;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * Builds typed expressions by PostgreSQL's rules. Every conversion becomes an explicit CAST, except
 * that an integer stands for a wider one as it is. Nothing is folded or simplified.
 */
public final class Calls {
  public static final RexBuilder REX = new RexBuilder(TypeFactory.INSTANCE);

  /** The names that {@link #function} takes besides those of {@link Functions}. */
  public static final Set<String> CONSTRUCTS =
      Set.of("coalesce", "greatest", "least", "nullif", "date", "text", "timestamptz", "pg_typeof");

  private static final int MAX_NODES = 500_000;
  private static final Session ANY_SESSION = new Session(ZoneOffset.UTC, Instant.EPOCH);
  private static final Map<String, SqlOperator> COMPARISONS =
      Stream.of(
              SqlStdOperatorTable.EQUALS,
              SqlStdOperatorTable.NOT_EQUALS,
              SqlStdOperatorTable.LESS_THAN,
              SqlStdOperatorTable.LESS_THAN_OR_EQUAL,
              SqlStdOperatorTable.GREATER_THAN,
              SqlStdOperatorTable.GREATER_THAN_OR_EQUAL,
              SqlStdOperatorTable.IS_DISTINCT_FROM,
              SqlStdOperatorTable.IS_NOT_DISTINCT_FROM)
          .collect(Collectors.toMap(SqlOperator::getName, operator -> operator));

  private Calls() {}

  public static SqlType typeOf(RexNode node) {
    return SqlType.ofOperand(node.getType());
  }

  public static List<SqlType> typesOf(List<RexNode> nodes) {
    return nodes.stream().map(Calls::typeOf).toList();
  }

  public static RexNode call(SqlType type, SqlOperator operator, List<RexNode> operands) {
    RexNode call = REX.makeCall(type.relType(), operator, operands);
    if (call.nodeCount() > MAX_NODES) {
      throw new TidecubeException(
          ErrorCode.LIMIT_EXCEEDED, "an expression cannot have more than " + MAX_NODES + " parts");
    }
    return call;
  }

  public static RexNode special(SqlType type, Form form, List<RexNode> operands) {
    return call(type, new SpecialForm(form, null), operands);
  }

  public static RexNode nullOf(SqlType type) {
    return REX.makeNullLiteral(type.relType());
  }

  public static RexNode integer(long value) {
    SqlTypeName type = value == (int) value ? SqlTypeName.INTEGER : SqlTypeName.BIGINT;
    return REX.makeExactLiteral(
        BigDecimal.valueOf(value), TypeFactory.INSTANCE.createSqlType(type));
  }

  /** An explicit cast. A literal is checked now, though its value may depend on the session. */
  public static RexNode cast(RexNode value, SqlType to) {
    SqlType from = typeOf(value);
    if (from == to) {
      return value;
    }
    if (!Casts.exists(from, to)) {
      throw new TidecubeException(
          ErrorCode.INVALID_QUERY, "cannot cast type " + from + " to " + to);
    }
    if (from == SqlType.UNKNOWN && value instanceof RexDynamicParam parameter) {
      return REX.makeDynamicParam(to.relType(), parameter.getIndex());
    }
    if (from == SqlType.UNKNOWN && value instanceof RexLiteral literal) {
      if (literal.isNull()) {
        return nullOf(to);
      }
      if (!(to.isArray() ? to.element() : to).namesObject()) {
        Casts.cast(literal.getValueAs(String.class), to, ANY_SESSION);
      }
    }
    return call(to, SqlStdOperatorTable.CAST, List.of(value));
  }

  /** A cast to a type that the value's widens to, left out where the boxed value stays the same. */
  public static RexNode widen(RexNode value, SqlType to) {
    SqlType from = typeOf(value);
    boolean same =
        (from.isInteger() && to.isInteger())
            || (from == SqlType.UNKNOWN && to == SqlType.TEXT && value instanceof RexLiteral);
    return same ? value : cast(value, to);
  }

  public static List<RexNode> widen(List<RexNode> values, SqlType to) {
    return values.stream().map(value -> widen(value, to)).toList();
  }

  public static SqlType commonType(String construct, List<SqlType> types) {
    SqlType common = SqlType.common(types);
    if (common == null) {
      throw new TidecubeException(
          ErrorCode.INVALID_QUERY,
          construct
              + " types "
              + types.stream()
                  .filter(type -> type != SqlType.UNKNOWN)
                  .distinct()
                  .map(SqlType::sqlName)
                  .collect(Collectors.joining(" and "))
              + " cannot be matched. Add a cast");
    }
    return common;
  }

  /** The type in which two values are compared. */
  public static SqlType comparedType(String operator, SqlType left, SqlType right) {
    SqlType common = SqlType.common(List.of(left, right));
    if (common == null) {
      throw Functions.notFound(operator.startsWith("IS") ? "=" : operator, List.of(left, right));
    }
    boolean mixed = left != right && left != SqlType.UNKNOWN && right != SqlType.UNKNOWN;
    return common == SqlType.REAL && mixed ? SqlType.DOUBLE : common;
  }

  /** Whether {@link #function} takes this name. */
  public static boolean isKnown(String name) {
    return Functions.names().contains(name)
        || CONSTRUCTS.contains(name)
        || COMPARISONS.containsKey(name);
  }

  /** A function or an operator, by its lower-case name or its symbol. */
  public static RexNode function(String name, List<RexNode> operands) {
    List<SqlType> types = typesOf(operands);
    SqlOperator comparison = COMPARISONS.get(name);
    if (comparison != null && operands.size() == 2) {
      SqlType type = comparedType(name, types.get(0), types.get(1));
      return call(SqlType.BOOLEAN, comparison, widen(operands, type));
    }
    if (name.equals("||")
        && types.stream().noneMatch(SqlType::isArray)
        && types.stream().anyMatch(type -> type.orText() == SqlType.TEXT)) {
      return resolved(name, widen(operands, SqlType.TEXT));
    }
    if (!operands.isEmpty() && List.of("coalesce", "greatest", "least").contains(name)) {
      String construct = name.toUpperCase(Locale.ROOT);
      SqlType type = commonType(construct, types);
      return name.equals("coalesce")
          ? call(type, SqlStdOperatorTable.COALESCE, widen(operands, type))
          : special(type, Form.valueOf(construct), widen(operands, type));
    }
    if (name.equals("pg_typeof") && operands.size() == 1) {
      return cast(REX.makeLiteral(types.get(0).catalogName()), SqlType.REGTYPE);
    }
    if (name.equals("nullif") && operands.size() == 2) {
      RexCall equal = (RexCall) function("=", operands);
      // PostgreSQL compares these with their wider types as they are, so the result is not widened.
      boolean kept = types.get(0) == SqlType.REAL || types.get(0).isPointInTime();
      RexNode first = (kept ? operands : equal.getOperands()).get(0);
      return choice(List.of(equal, nullOf(SqlType.UNKNOWN), first));
    }
    if (operands.size() == 1 && List.of("date", "text", "timestamptz").contains(name)) {
      return cast(operands.get(0), SqlType.named(name));
    }
    return resolved(name, operands);
  }

  private static RexNode resolved(String name, List<RexNode> operands) {
    ScalarFunction function = Functions.resolve(name, typesOf(operands));
    List<RexNode> arguments = new ArrayList<>(operands);
    for (int i = 0; i < function.parameters().size(); i++) {
      arguments.set(i, widen(operands.get(i), function.parameters().get(i)));
    }
    return call(function.result(), function, arguments);
  }

  public static RexNode condition(String construct, RexNode value) {
    if (!typeOf(value).widensTo(SqlType.BOOLEAN)) {
      throw new TidecubeException(
          ErrorCode.INVALID_QUERY,
          "argument of " + construct + " must be type boolean, not type " + typeOf(value));
    }
    return cast(value, SqlType.BOOLEAN);
  }

  /** AND, OR, NOT, IS TRUE and the like. Nested ANDs become one, as do nested ORs. */
  public static RexNode logic(SqlOperator operator, List<RexNode> operands) {
    List<RexNode> conditions = new ArrayList<>();
    for (RexNode operand : operands) {
      if (operands.size() > 1 && operand.getKind() == operator.getKind()) {
        conditions.addAll(((RexCall) operand).getOperands());
      } else {
        conditions.add(condition(operator.getName(), operand));
      }
    }
    return call(SqlType.BOOLEAN, operator, conditions);
  }

  /** CASE, from each condition and its result in turn, and then the ELSE. */
  public static RexNode choice(List<RexNode> operands) {
    IntPredicate isResult = i -> i % 2 == 1 || i == operands.size() - 1;
    SqlType type =
        commonType(
            "CASE",
            IntStream.range(0, operands.size())
                .filter(isResult)
                .mapToObj(i -> typeOf(operands.get(i)))
                .toList());
    List<RexNode> typed = new ArrayList<>();
    for (RexNode operand : operands) {
      typed.add(isResult.test(typed.size()) ? widen(operand, type) : condition("WHEN", operand));
    }
    return call(type, SqlStdOperatorTable.CASE, typed);
  }

  public static RexNode array(List<RexNode> elements) {
    return array(commonType("ARRAY", typesOf(elements)), elements);
  }

  private static RexNode array(SqlType type, List<RexNode> elements) {
    return call(type.array(), SqlStdOperatorTable.ARRAY_VALUE_CONSTRUCTOR, widen(elements, type));
  }

  /** Whether the first operand is one of the others. */
  public static RexNode in(List<RexNode> operands) {
    SqlType type = SqlType.UNKNOWN;
    for (RexNode operand : operands) {
      type = typeOf(operand).widensTo(type) ? type : comparedType("=", type, typeOf(operand));
    }
    if (type == SqlType.REAL && operands.size() == 2) {
      return function("=", operands);
    }
    return quantified(
        "=", Form.ANY, operands.get(0), array(type.orText(), operands.subList(1, operands.size())));
  }

  /** {@code value operator ANY (array)}, or ALL. */
  public static RexNode quantified(String operator, Form form, RexNode value, RexNode array) {
    SqlType arrayType = typeOf(array);
    if (arrayType != SqlType.UNKNOWN && !arrayType.isArray()) {
      throw new TidecubeException(
          ErrorCode.INVALID_QUERY, form + " needs an array or a subquery, not type " + arrayType);
    }
    RexNode element = nullOf(arrayType.isArray() ? arrayType.element() : arrayType);
    RexCall test = (RexCall) condition(form.name(), function(operator, List.of(value, element)));
    SqlType elementType = typeOf(test.getOperands().get(1));
    return call(
        SqlType.BOOLEAN,
        new SpecialForm(form, test.getOperator()),
        List.of(test.getOperands().get(0), cast(array, elementType.array())));
  }
}
