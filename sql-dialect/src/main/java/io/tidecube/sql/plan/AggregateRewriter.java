package io.tidecube.sql.plan;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.Positions;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.aggregate.AggregateFunction;
import io.tidecube.sql.aggregate.AggregateOperator;
import io.tidecube.sql.aggregate.WindowFunction;
import io.tidecube.sql.function.Calls;
import io.tidecube.sql.function.SpecialForm.Form;
import io.tidecube.sql.parse.ParsedQuery;
import io.tidecube.sql.value.Casts;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Rewrites calls of aggregate and window functions, with their ORDER BY, FILTER and OVER. */
final class AggregateRewriter {
  private final ExpressionRewriter expressions;
  private final QueryRewriter queries;
  private final ParsedQuery parsed;

  AggregateRewriter(ExpressionRewriter expressions, QueryRewriter queries, ParsedQuery parsed) {
    this.expressions = expressions;
    this.queries = queries;
    this.parsed = parsed;
  }

  static boolean handles(SqlCall call) {
    return call.isA(EnumSet.of(SqlKind.OVER, SqlKind.FILTER, SqlKind.WITHIN_GROUP))
        || AggregateFunction.byName().containsKey(name(call))
        || WindowFunction.find(name(call)) != null;
  }

  private static String name(SqlCall call) {
    return call.getOperator().getName().toLowerCase(Locale.ROOT);
  }

  SqlNode rewrite(SqlCall written) {
    Map<SqlKind, SqlNode> clauses = new EnumMap<>(SqlKind.class);
    SqlCall call = written;
    while (!(call.getOperator() instanceof SqlUnresolvedFunction)) {
      clauses.put(call.getKind(), call.operand(1));
      call = call.operand(0);
    }
    SqlNode over = clauses.get(SqlKind.OVER);
    SqlNode filter = clauses.get(SqlKind.FILTER);
    AggregateFunction function = AggregateFunction.byName().get(name(call));
    if (function == null) {
      return windowFunction(call, clauses);
    }
    SqlNode order = clauses.getOrDefault(SqlKind.WITHIN_GROUP, SqlNodeList.EMPTY);
    List<SortKey> keys = ((SqlNodeList) order).stream().map(SortKey::of).toList();
    List<SqlNode> operands = arguments(call, function, keys);
    if (function.calculates() && !operands.isEmpty()) {
      operands.set(
          0,
          DialectOperator.call(
              "widened",
              call,
              List.of(operands.get(0)),
              x ->
                  Calls.typeOf(x.get(0)) == SqlType.REAL
                      ? Calls.cast(x.get(0), SqlType.DOUBLE)
                      : x.get(0)));
    }
    List<RelFieldCollation> collation = new ArrayList<>();
    for (SortKey key : keys) {
      if (function.listsValues()) {
        collation.add(key.onField(operands.size()));
        operands.add(expressions.rewrite(key.value()));
      } else if (function.needsWithinGroup() && key.descending()) {
        collation.add(key.onField(0));
      }
    }
    operands.forEach(operand -> DialectOperator.refuseSpanningRows(operand, "an aggregate"));
    AggregateOperator operator = new AggregateOperator(function, collation);
    SqlLiteral distinct = isDistinct(call) ? call.getFunctionQuantifier() : null;
    SqlNode condition = filter == null ? null : expressions.condition("FILTER", filter);
    if (over != null) {
      if (condition != null) {
        operands.add(condition);
      }
      return window(over).call(call, operator, operands, condition != null, distinct != null);
    }
    SqlCall aggregate = operator.createCall(distinct, call.getParserPosition(), operands);
    return condition == null
        ? aggregate
        : SqlStdOperatorTable.FILTER.createCall(written.getParserPosition(), aggregate, condition);
  }

  private static boolean isDistinct(SqlCall call) {
    SqlLiteral quantifier = call.getFunctionQuantifier();
    return quantifier != null && quantifier.getValue() == SqlSelectKeyword.DISTINCT;
  }

  private SqlNode windowFunction(SqlCall call, Map<SqlKind, SqlNode> clauses) {
    WindowFunction function = WindowFunction.find(name(call));
    SqlNode over = clauses.get(SqlKind.OVER);
    if (function == null) {
      ExpressionRewriter.checkKnown(call, name(call));
    } else if (over == null) {
      throw Positions.error(
          call,
          ErrorCode.INVALID_QUERY,
          "window function " + name(call) + " requires an OVER clause");
    } else if (clauses.size() == 1 && !isDistinct(call)) {
      return window(over)
          .call(call, function, expressions.rewriteAll(call.getOperandList()), false, false);
    }
    throw Positions.error(
        call, ErrorCode.INVALID_QUERY, name(call) + " is not an aggregate function");
  }

  private List<SqlNode> arguments(SqlCall call, AggregateFunction function, List<SortKey> keys) {
    List<SqlNode> written = new ArrayList<>(call.getOperandList());
    if (function == AggregateFunction.COUNT && written.isEmpty()) {
      throw Positions.error(
          call, ErrorCode.INVALID_QUERY, "count needs an argument, as in count(*)");
    }
    if (function == AggregateFunction.COUNT && written.size() == 1) {
      if (written.get(0) instanceof SqlIdentifier id
          && id.isStar()
          && id.names.size() == 1
          && !isDistinct(call)) {
        return new ArrayList<>();
      }
      if (written.get(0).getKind() == SqlKind.ROW) {
        // Only counted, so the list of fields can pass for any array.
        return new ArrayList<>(
            List.of(
                DialectOperator.call(
                    "row",
                    call,
                    expressions.rewriteAll(ExpressionRewriter.fields(written.get(0))),
                    x ->
                        Calls.call(
                            SqlType.TEXT_ARRAY, SqlStdOperatorTable.ARRAY_VALUE_CONSTRUCTOR, x))));
      }
    }
    if (function.needsWithinGroup()) {
      if (keys.size() != 1) {
        throw Positions.error(
            call, ErrorCode.INVALID_QUERY, name(call) + " needs WITHIN GROUP (ORDER BY one value)");
      }
      written.add(0, keys.get(0).value());
    }
    List<SqlNode> operands = expressions.rewriteAll(written);
    if (operands.size() == 2
        && (function.needsWithinGroup() || function == AggregateFunction.APPROX_PERCENTILE)) {
      operands.set(
          1,
          DialectOperator.call(
              "fraction", call, List.of(operands.get(1)), AggregateRewriter::fraction));
    }
    if (operands.size() == 3 && function == AggregateFunction.INTERSECT_COUNT) {
      List<SqlNode> both = List.of(operands.get(2), expressions.rewrite(written.get(1)));
      operands.set(
          2, DialectOperator.call("alternatives", call, both, AggregateRewriter::alternatives));
    }
    return operands;
  }

  private static RexNode fraction(List<RexNode> operands) {
    SqlType type = Calls.typeOf(operands.get(0));
    return Calls.cast(operands.get(0), type.isArray() ? SqlType.DOUBLE_ARRAY : SqlType.DOUBLE);
  }

  private static RexNode alternatives(List<RexNode> operands) {
    RexNode array = operands.get(0);
    SqlType arrayType =
        Calls.typeOf(array) == SqlType.UNKNOWN ? SqlType.TEXT_ARRAY : Calls.typeOf(array);
    SqlType type = Calls.typeOf(operands.get(1)).orText();
    boolean varies =
        !(array instanceof RexInputRef) && !RelOptUtil.InputFinder.bits(array).isEmpty();
    if (varies || !arrayType.isArray() || !Casts.exists(arrayType.element(), type)) {
      throw new TidecubeException(
          ErrorCode.INVALID_QUERY,
          "the last argument of intersect_count must be a constant array of type " + type);
    }
    return Calls.special(
        type.array(), Form.ALTERNATIVES, List.of(Calls.cast(array, arrayType), Calls.nullOf(type)));
  }

  private WindowSpec window(SqlNode over) {
    return WindowSpec.of(over, queries.windows(), parsed, expressions);
  }

  SqlNode rowNumber(SqlNode origin, List<SqlNode> keys, List<SqlNode> order) {
    return new WindowSpec(keys, order.stream().map(SortKey::of).toList(), null, false, expressions)
        .call(origin, WindowFunction.ROW_NUMBER, List.of(), false, false);
  }

  /** The test that keeps the first row of each DISTINCT ON group. */
  SqlNode firstOfEach(SqlNode origin, List<SqlNode> keys, List<SqlNode> order) {
    return DialectOperator.call(
        "first",
        origin,
        List.of(rowNumber(origin, keys, order)),
        x -> Calls.function("=", List.of(x.get(0), Calls.integer(1))));
  }
}
