package io.tidecube.sql.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.Positions;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.aggregate.AggregateFunction;
import io.tidecube.sql.function.Calls;
import io.tidecube.sql.function.Functions;
import io.tidecube.sql.function.SpecialForm.Form;
import io.tidecube.sql.parse.ParsedQuery;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Replaces every literal and operator of Babel's with a {@link DialectOperator}. */
final class ExpressionRewriter {
  private static final int MAX_PARAMETERS = 65_535;

  private final QueryRewriter queries;
  private final ParsedQuery parsed;
  private final List<SqlType> declared;
  private final AggregateRewriter aggregates;
  private final PredicateRewriter predicates;

  ExpressionRewriter(QueryRewriter queries, ParsedQuery parsed, List<SqlType> declared) {
    this.declared = declared;
    this.queries = queries;
    this.parsed = parsed;
    this.aggregates = new AggregateRewriter(this, queries, parsed);
    this.predicates = new PredicateRewriter(this);
  }

  AggregateRewriter aggregates() {
    return aggregates;
  }

  static boolean isCall(SqlNode node, String function) {
    return node instanceof SqlCall call
        && call.getOperator() instanceof SqlUnresolvedFunction
        && call.getOperator().getName().equals(function);
  }

  static boolean isQuery(SqlNode node) {
    return node.isA(SqlKind.QUERY);
  }

  /** The fields of a row such as {@code (a, b)}, or else just the node. */
  static List<SqlNode> fields(SqlNode node) {
    return node.getKind() == SqlKind.ROW ? ((SqlCall) node).getOperandList() : List.of(node);
  }

  List<SqlNode> rewriteAll(List<SqlNode> nodes) {
    List<SqlNode> rewritten = new ArrayList<>();
    for (SqlNode node : nodes) {
      rewritten.add(rewrite(node));
    }
    return rewritten;
  }

  SqlNode rewrite(SqlNode node) {
    return queries.nested(() -> rewriteNode(node));
  }

  SqlNode condition(String clause, SqlNode node) {
    SqlNode value = rewrite(node);
    DialectOperator.refuseSpanningRows(value, clause);
    return DialectOperator.call(
        "condition", node, List.of(value), x -> Calls.condition(clause, x.get(0)));
  }

  SqlNode cast(SqlNode node, SqlType type) {
    return castRewritten(rewrite(node), type);
  }

  static SqlNode castRewritten(SqlNode value, SqlType type) {
    return DialectOperator.call(
        "::" + type, value, List.of(value), x -> Calls.cast(x.get(0), type));
  }

  /** An operand that stands for the rows of a subquery. */
  SqlNode rows(SqlNode query) {
    return SqlStdOperatorTable.EXISTS.createCall(query.getParserPosition(), queries.select(query));
  }

  /** A subquery's only column, as one value or as an array. */
  SqlNode column(SqlNode query, Form form) {
    return DialectOperator.call(
        form.name(),
        query,
        List.of(rows(query)),
        x -> {
          List<RelDataTypeField> columns = x.get(0).getType().getFieldList();
          if (columns.size() != 1) {
            throw new TidecubeException(
                ErrorCode.INVALID_QUERY, "subquery must return only one column");
          }
          SqlType type = SqlType.of(columns.get(0).getType());
          return Calls.special(form == Form.COLLECT ? type.array() : type, form, x);
        });
  }

  static SqlNode function(String name, SqlNode origin, List<SqlNode> operands) {
    return DialectOperator.call(name, origin, operands, x -> Calls.function(name, x));
  }

  private SqlNode rewriteNode(SqlNode node) {
    if (node instanceof SqlIdentifier id && !id.isStar()) {
      return id.clone(id.getParserPosition());
    }
    if (node instanceof SqlLiteral literal) {
      return literal(literal);
    }
    if (node instanceof SqlDynamicParam parameter) {
      int number = parsed.number(parameter);
      if (number < 1 || number > MAX_PARAMETERS) {
        throw Positions.error(node, ErrorCode.INVALID_QUERY, "there is no parameter $" + number);
      }
      SqlType type = number <= declared.size() ? declared.get(number - 1) : SqlType.UNKNOWN;
      return DialectOperator.constant(
          "$" + number, node, Calls.REX.makeDynamicParam(type.relType(), number - 1));
    }
    if (isQuery(node)) {
      return column(node, Form.SCALAR);
    }
    if (!(node instanceof SqlCall call)) {
      throw Positions.error(node, ErrorCode.SYNTAX_ERROR, "syntax error: a value is needed here");
    }
    if (AggregateRewriter.handles(call)) {
      return aggregates.rewrite(call);
    }
    if (call.getOperator() instanceof SqlUnresolvedFunction) {
      return named(call, call.getOperator().getName().toLowerCase(Locale.ROOT));
    }
    return switch (call.getKind()) {
      case PLUS, MINUS, TIMES, DIVIDE, MOD ->
          function(call.getOperator().getName(), call, rewriteAll(call.getOperandList()));
      case CASE -> choice((SqlCase) call);
      case SCALAR_QUERY -> rewrite(call.operand(0));
      case EXISTS ->
          DialectOperator.call(
              "exists",
              call,
              List.of(rows(call.operand(0))),
              x -> Calls.special(SqlType.BOOLEAN, Form.EXISTS, x));
      default -> predicates.rewrite(call);
    };
  }

  private SqlNode literal(SqlLiteral literal) {
    if (literal instanceof SqlNumericLiteral) {
      return number(literal, literal.getValueAs(BigDecimal.class));
    }
    if (literal instanceof SqlCharStringLiteral) {
      return text(literal, parsed.text(literal));
    }
    return literal.getValue() instanceof Boolean truth
        ? DialectOperator.constant(truth.toString(), literal, Calls.REX.makeLiteral(truth))
        : DialectOperator.constant("null", literal, Calls.nullOf(SqlType.UNKNOWN));
  }

  private static SqlNode text(SqlNode origin, String text) {
    // Calcite compares operators' names without regard to case.
    String name = "'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "'";
    return DialectOperator.constant(name, origin, Calls.REX.makeLiteral(text));
  }

  private static SqlNode number(SqlNode origin, BigDecimal whole) {
    return whole.toBigInteger().bitLength() < Long.SIZE
        ? DialectOperator.constant(whole.toString(), origin, Calls.integer(whole.longValue()))
        : castRewritten(text(origin, whole.toString()), SqlType.NUMERIC);
  }

  private SqlNode choice(SqlCase choice) {
    List<SqlNode> operands = new ArrayList<>();
    for (int i = 0; i < choice.getWhenOperands().size(); i++) {
      operands.add(rewrite(choice.getWhenOperands().get(i)));
      operands.add(rewrite(choice.getThenOperands().get(i)));
    }
    operands.add(rewrite(requireNonNull(choice.getElseOperand())));
    return DialectOperator.call("case", choice, operands, Calls::choice);
  }

  private SqlNode named(SqlCall call, String name) {
    List<SqlNode> operands = call.getOperandList();
    if (call.getFunctionQuantifier() != null) {
      throw Positions.error(call, ErrorCode.INVALID_QUERY, name + " is not an aggregate function");
    }
    if (name.equals("-") && operands.get(0) instanceof SqlNumericLiteral number) {
      return number(call, number.getValueAs(BigDecimal.class).negate());
    }
    return switch (name) {
      case "$number" -> cast(operands.get(0), SqlType.NUMERIC);
      case "$cast" -> writtenCast(call);
      case "$array" -> DialectOperator.call(name, call, rewriteAll(operands), Calls::array);
      case "$collect" -> column(operands.get(0), Form.COLLECT);
      case "$floor" -> function("date_trunc", call, rewriteAll(operands));
      case "$any", "$all" ->
          throw Positions.error(
              call, ErrorCode.SYNTAX_ERROR, "ANY and ALL must follow a comparison");
      case "grouping" ->
          castRewritten(
              SqlStdOperatorTable.GROUPING.createCall(
                  call.getParserPosition(), rewriteAll(operands)),
              SqlType.INTEGER);
      default -> {
        checkKnown(call, name);
        if (Functions.returnsSet(name)) {
          List<SqlNode> arguments = rewriteAll(operands);
          arguments.forEach(argument -> DialectOperator.refuseSpanningRows(argument, name));
          yield DialectOperator.spanningRows(name, call, arguments, x -> Calls.function(name, x));
        }
        yield operands.size() == 2
            ? predicates.binary(name, call, operands.get(0), operands.get(1))
            : function(name, call, rewriteAll(operands));
      }
    };
  }

  static void checkKnown(SqlCall call, String name) {
    if (!Calls.isKnown(name)) {
      Set<String> names = new TreeSet<>(Functions.names());
      names.addAll(Calls.CONSTRUCTS);
      names.addAll(AggregateFunction.byName().keySet());
      names.removeIf(known -> !Character.isLetter(known.charAt(0)));
      throw Positions.error(
          call,
          ErrorCode.UNKNOWN_FUNCTION,
          "function " + name + " does not exist" + PlanningErrors.hint(name, names));
    }
  }

  private SqlNode writtenCast(SqlCall call) {
    String name = parsed.text(call.operand(1));
    SqlType type = Positions.at(call.getParserPosition(), () -> SqlType.named(name));
    List<SqlNode> operands = new ArrayList<>(List.of(cast(call.operand(0), type)));
    operands.addAll(rewriteAll(call.getOperandList().subList(2, call.operandCount())));
    if (operands.size() == 1) {
      return operands.get(0);
    }
    String fit =
        "$"
            + switch (name) {
              case "varchar" -> name;
              case "bpchar", "char" -> "bpchar";
              default -> type.catalogName();
            };
    if (!Functions.names().contains(fit)) {
      throw Positions.error(call, ErrorCode.NOT_SUPPORTED, "type " + name + " takes no modifier");
    }
    return function(fit, call, operands);
  }
}
