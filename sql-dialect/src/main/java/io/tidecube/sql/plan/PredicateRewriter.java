package io.tidecube.sql.plan;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.Positions;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.function.Calls;
import io.tidecube.sql.function.SpecialForm.Form;
import io.tidecube.sql.parse.ParsedQuery;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Rewrites comparisons and logic, including those of rows, arrays and subqueries. */
final class PredicateRewriter {
  private final ExpressionRewriter expressions;

  PredicateRewriter(ExpressionRewriter expressions) {
    this.expressions = expressions;
  }

  SqlNode rewrite(SqlCall call) {
    SqlOperator operator = call.getOperator();
    return switch (call.getKind()) {
      case AND, OR -> logic(operator, call, expressions.rewriteAll(chain(call)));
      case NOT, IS_TRUE, IS_NOT_TRUE, IS_FALSE, IS_NOT_FALSE ->
          logic(operator, call, expressions.rewriteAll(call.getOperandList()));
      case IS_NULL, IS_NOT_NULL, IS_UNKNOWN -> {
        SqlOperator test =
            operator.getName().contains("NOT")
                ? SqlStdOperatorTable.IS_NOT_NULL
                : SqlStdOperatorTable.IS_NULL;
        yield DialectOperator.call(
            test.getName(),
            call,
            expressions.rewriteAll(call.getOperandList()),
            x -> Calls.call(SqlType.BOOLEAN, test, x));
      }
      case EQUALS,
          NOT_EQUALS,
          LESS_THAN,
          LESS_THAN_OR_EQUAL,
          GREATER_THAN,
          GREATER_THAN_OR_EQUAL,
          IS_DISTINCT_FROM,
          IS_NOT_DISTINCT_FROM ->
          compare(operator.getName(), call, call.operand(0), call.operand(1));
      case BETWEEN -> between(call, (SqlBetweenOperator) operator);
      case IN, NOT_IN -> negatedIf(call.getKind() == SqlKind.NOT_IN, in(call));
      case LIKE, SIMILAR -> like(call, (SqlLikeOperator) operator);
      case ROW ->
          throw Positions.error(
              call, ErrorCode.NOT_SUPPORTED, "a row can only be compared or counted");
      default ->
          throw Positions.error(call, ErrorCode.SYNTAX_ERROR, "syntax error in this expression");
    };
  }

  /** The operands of a run of ANDs or of ORs, found without recursion since runs can be long. */
  private static List<SqlNode> chain(SqlCall call) {
    Deque<SqlNode> operands = new ArrayDeque<>();
    SqlNode left = call;
    while (left.getKind() == call.getKind()) {
      operands.push(((SqlCall) left).operand(1));
      left = ((SqlCall) left).operand(0);
    }
    operands.push(left);
    return List.copyOf(operands);
  }

  static SqlNode logic(SqlOperator operator, SqlNode origin, List<SqlNode> operands) {
    return operands.size() == 1 && operator instanceof SqlBinaryOperator
        ? operands.get(0)
        : DialectOperator.call(operator.getName(), origin, operands, x -> Calls.logic(operator, x));
  }

  private static SqlNode negatedIf(boolean negated, SqlNode test) {
    return negated ? logic(SqlStdOperatorTable.NOT, test, List.of(test)) : test;
  }

  /** An operator whose right side may be ANY or ALL. */
  SqlNode binary(String name, SqlNode origin, SqlNode left, SqlNode right) {
    return binary(name, origin, left, right, false);
  }

  private SqlNode binary(String name, SqlNode origin, SqlNode left, SqlNode right, boolean dual) {
    boolean any = ExpressionRewriter.isCall(right, "$any");
    if (!any && !ExpressionRewriter.isCall(right, "$all")) {
      return ExpressionRewriter.function(
          name, origin, expressions.rewriteAll(List.of(left, right)));
    }
    Form form = any != dual ? Form.ANY : Form.ALL;
    SqlNode set = ((SqlCall) right).operand(0);
    SqlNode array =
        ExpressionRewriter.isQuery(set)
            ? expressions.column(set, Form.COLLECT)
            : expressions.rewrite(set);
    return DialectOperator.call(
        name + " " + form,
        origin,
        List.of(expressions.rewrite(left), array),
        x -> Calls.quantified(name, form, x.get(0), x.get(1)));
  }

  private SqlNode compare(String name, SqlNode origin, SqlNode left, SqlNode right) {
    List<SqlNode> lefts = ExpressionRewriter.fields(left);
    List<SqlNode> rights = ExpressionRewriter.fields(right);
    if (lefts.size() != rights.size()) {
      throw Positions.error(
          origin, ErrorCode.SYNTAX_ERROR, "unequal number of entries in row expressions");
    }
    if (lefts.size() > ParsedQuery.MAX_DEPTH) {
      throw ParsedQuery.tooDeep();
    }
    int last = lefts.size() - 1;
    SqlNode test = binary(name, origin, lefts.get(last), rights.get(last));
    boolean ordering = List.of("<", "<=", ">", ">=").contains(name);
    boolean all = ordering || name.equals("=") || name.startsWith("IS NOT");
    for (int i = last - 1; i >= 0; i--) {
      SqlNode field = binary(ordering ? "=" : name, origin, lefts.get(i), rights.get(i));
      test =
          logic(
              all ? SqlStdOperatorTable.AND : SqlStdOperatorTable.OR, origin, List.of(field, test));
      if (ordering) {
        SqlNode decided = binary(name.substring(0, 1), origin, lefts.get(i), rights.get(i));
        test = logic(SqlStdOperatorTable.OR, origin, List.of(decided, test));
      }
    }
    return test;
  }

  private SqlNode between(SqlCall call, SqlBetweenOperator operator) {
    SqlNode test = between(call, 1, 2);
    if (operator.flag == SqlBetweenOperator.Flag.SYMMETRIC) {
      test = logic(SqlStdOperatorTable.OR, call, List.of(test, between(call, 2, 1)));
    }
    return negatedIf(operator.isNegated(), test);
  }

  private SqlNode between(SqlCall call, int low, int high) {
    return logic(
        SqlStdOperatorTable.AND,
        call,
        List.of(
            compare(">=", call, call.operand(0), call.operand(low)),
            compare("<=", call, call.operand(0), call.operand(high))));
  }

  private SqlNode like(SqlCall call, SqlLikeOperator operator) {
    String name =
        call.getKind() == SqlKind.SIMILAR
            ? "similar"
            : operator.isCaseSensitive() ? "like" : "ilike";
    return negatedIf(
        operator.isNegated(),
        call.operandCount() == 2
            ? binary(name, call, call.operand(0), call.operand(1), operator.isNegated())
            : ExpressionRewriter.function(
                name, call, expressions.rewriteAll(call.getOperandList())));
  }

  private SqlNode in(SqlCall call) {
    SqlNode value = call.operand(0);
    List<SqlNode> operands = expressions.rewriteAll(ExpressionRewriter.fields(value));
    if (!(call.operand(1) instanceof SqlNodeList list)) {
      operands.add(expressions.rows(call.operand(1)));
      return DialectOperator.call("in rows", call, operands, PredicateRewriter::inRows);
    }
    if (operands.size() > 1) {
      return logic(
          SqlStdOperatorTable.OR,
          call,
          list.stream().map(row -> compare("=", call, value, row)).toList());
    }
    operands.addAll(expressions.rewriteAll(list));
    return DialectOperator.call("in", call, operands, Calls::in);
  }

  /** Casts each value to the type in which it is compared. The rows are cast when they are read. */
  private static RexNode inRows(List<RexNode> operands) {
    List<RexNode> typed = new ArrayList<>(operands);
    List<RelDataTypeField> columns = operands.get(operands.size() - 1).getType().getFieldList();
    if (columns.size() != operands.size() - 1) {
      throw new TidecubeException(
          ErrorCode.INVALID_QUERY,
          "subquery has too " + (columns.size() < operands.size() ? "few" : "many") + " columns");
    }
    for (int i = 0; i < columns.size(); i++) {
      SqlType type =
          Calls.comparedType(
              "=", Calls.typeOf(operands.get(i)), SqlType.of(columns.get(i).getType()));
      typed.set(i, Calls.cast(operands.get(i), type));
    }
    return Calls.special(SqlType.BOOLEAN, Form.IN_ROWS, typed);
  }
}
