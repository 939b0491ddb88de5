package io.tidecube.sql.plan;

import static java.util.Objects.requireNonNull;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.Positions;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.function.Functions;
import io.tidecube.sql.parse.ParsedQuery;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * Rebuilds Babel's queries for the validator: every column gets PostgreSQL's name, ORDER BY finds
 * result columns by PostgreSQL's rule, and DISTINCT ON and functions in FROM become plain SQL.
 * Babel's nodes are only read, so one can be rewritten twice.
 */
final class QueryRewriter {
  private static final int MAX_NODES = 500_000;

  private static final int MAX_GROUPING_SETS = 4096;

  private final ParsedQuery parsed;
  private final ExpressionRewriter expressions;
  private List<SqlNode> windows = List.of();
  private int depth;
  private int nodes;

  QueryRewriter(ParsedQuery parsed, List<SqlType> declaredParameters) {
    this.parsed = parsed;
    this.expressions = new ExpressionRewriter(this, parsed, declaredParameters);
  }

  /** Rewrites one node below the current one, within the limits on depth and size. */
  <T> T nested(Supplier<T> rewrite) {
    if (++depth > 3 * ParsedQuery.MAX_DEPTH) {
      throw ParsedQuery.tooDeep();
    }
    if (++nodes > MAX_NODES) {
      throw new TidecubeException(
          ErrorCode.LIMIT_EXCEEDED, "a query cannot have more than " + MAX_NODES + " parts");
    }
    T result = rewrite.get();
    depth--;
    return result;
  }

  /** The WINDOW clause of the query being rewritten. */
  List<SqlNode> windows() {
    return windows;
  }

  /** Any query as a SELECT. */
  SqlSelect select(SqlNode node) {
    SqlNode query = query(node, null);
    return query instanceof SqlSelect select ? select : selectAll(query, List.of());
  }

  private SqlNode query(SqlNode node, @Nullable SqlOrderBy order) {
    return nested(() -> rewriteQuery(node, order));
  }

  private SqlNode rewriteQuery(SqlNode node, @Nullable SqlOrderBy order) {
    SqlParserPos position = node.getParserPosition();
    if (node instanceof SqlSelect select) {
      List<SqlNode> outerWindows = windows;
      windows = select.getWindowList();
      SqlNode rewritten = rewriteSelect(select, order);
      windows = outerWindows;
      return rewritten;
    }
    if (node instanceof SqlWith with) {
      SqlNodeList items = new SqlNodeList(position);
      for (SqlNode listed : with.withList) {
        SqlWithItem item = (SqlWithItem) listed;
        SqlNode query = query(item.query, null);
        boolean recursive = item.recursive.booleanValue() && query.getKind() == SqlKind.UNION;
        items.add(
            new SqlWithItem(
                item.getParserPosition(),
                item.name,
                item.columnList,
                query,
                SqlLiteral.createBoolean(recursive, position)));
      }
      return new SqlWith(position, items, query(with.body, order));
    }
    if (order != null) {
      SqlSelect all = selectAll(query(node, null), List.of());
      applyOrder(all, order, List.of());
      return all;
    }
    if (node instanceof SqlOrderBy orderBy) {
      return query(orderBy.query, orderBy);
    }
    if (node.getKind() == SqlKind.VALUES) {
      return values((SqlCall) node);
    }
    if (!node.isA(SqlKind.SET_QUERY)) {
      throw Positions.error(node, ErrorCode.SYNTAX_ERROR, "syntax error: a query is needed here");
    }
    SqlCall set = (SqlCall) node;
    return set.getOperator().createCall(position, operand(set.operand(0)), operand(set.operand(1)));
  }

  private SqlNode operand(SqlNode node) {
    return node.isA(SqlKind.SET_QUERY) ? query(node, null) : select(node);
  }

  private SqlSelect values(SqlCall values) {
    List<SqlNode> rows = new ArrayList<>();
    for (SqlNode row : values.getOperandList()) {
      List<SqlNode> columns = expressions.rewriteAll(ExpressionRewriter.fields(row));
      rows.add(SqlStdOperatorTable.ROW.createCall(row.getParserPosition(), columns));
    }
    int width = ((SqlCall) rows.get(0)).operandCount();
    return selectAll(
        SqlStdOperatorTable.VALUES.createCall(values.getParserPosition(), rows),
        IntStream.rangeClosed(1, width).mapToObj(i -> "column" + i).toList());
  }

  private static SqlSelect selectAll(SqlNode query, List<String> columns) {
    SqlParserPos position = query.getParserPosition();
    List<SqlNode> alias = new ArrayList<>(List.of(query, new SqlIdentifier("*query*", position)));
    columns.forEach(column -> alias.add(new SqlIdentifier(column, position)));
    return newSelect(
        List.of(SqlIdentifier.star(position)),
        SqlStdOperatorTable.AS.createCall(position, alias),
        position);
  }

  private static SqlSelect newSelect(List<SqlNode> items, @Nullable SqlNode from, SqlParserPos at) {
    return new SqlSelect(
        at,
        null,
        new SqlNodeList(items, at),
        from,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null);
  }

  private SqlSelect rewriteSelect(SqlSelect written, @Nullable SqlOrderBy order) {
    List<SqlNode> items = written.getSelectList();
    SqlCall distinctOn =
        ExpressionRewriter.isCall(items.get(0), "$distinct_on") ? (SqlCall) items.get(0) : null;
    items = items.subList(distinctOn == null ? 0 : 1, items.size());
    SqlParserPos position = written.getParserPosition();
    SqlSelect select =
        newSelect(
            selectList(items),
            parsed.hasFrom(written) ? from(requireNonNull(written.getFrom())) : null,
            position);
    if (written.isDistinct()) {
      select.setOperand(0, SqlNodeList.of(SqlSelectKeyword.DISTINCT.symbol(position)));
    }
    if (written.getWhere() != null) {
      select.setWhere(expressions.condition("WHERE", written.getWhere()));
    }
    if (written.getGroup() != null) {
      checkGroupingSets(written.getGroup());
      select.setGroupBy((SqlNodeList) groupKey(written.getGroup()));
    }
    if (written.getHaving() != null) {
      select.setHaving(expressions.condition("HAVING", written.getHaving()));
    }
    if (order != null) {
      applyOrder(select, order, items);
    }
    if (distinctOn != null) {
      DialectOperator.refuseSetsUnderDistinctOn(select.getSelectList());
      List<SqlNode> keys = resolveAll(distinctOn.getOperandList(), items, true);
      List<SqlNode> orderKeys =
          resolveAll(order == null ? List.of() : order.orderList, items, true);
      select.setQualify(expressions.aggregates().firstOfEach(distinctOn, keys, orderKeys));
    }
    return select;
  }

  private List<SqlNode> selectList(List<SqlNode> items) {

    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<SqlNode> list = new ArrayList<>();
    for (SqlNode item : items) {
      if (isStar(item)) {
        list.add(item.clone(item.getParserPosition()));
      } else {
        SqlNode value = expressions.rewrite(SqlUtil.stripAs(item));
        String name = ColumnNames.distinct(ColumnNames.of(item, parsed), names);
        names.add(name);
        list.add(SqlValidatorUtil.addAlias(value, name));
      }
    }
    return list;
  }

  static boolean isStar(SqlNode node) {
    return node instanceof SqlIdentifier id && id.isStar();
  }

  private SqlNode from(SqlNode node) {
    return nested(() -> rewriteFrom(node, List.of()));
  }

  /** The alias is the table's name and then any of its columns' names. */
  private SqlNode rewriteFrom(SqlNode node, List<SqlNode> alias) {
    SqlParserPos position = node.getParserPosition();
    if (node instanceof SqlJoin written && alias.isEmpty()) {
      SqlJoin join = CommaJoins.regrouped(written);
      SqlNode condition = join.getCondition();
      return new SqlJoin(
          position,
          from(join.getLeft()),
          join.isNaturalNode(),
          join.getJoinTypeNode(),
          from(join.getRight()),
          join.getConditionTypeNode(),
          condition == null || condition instanceof SqlNodeList
              ? condition
              : expressions.condition("JOIN/ON", condition));
    }
    List<SqlNode> operands = node instanceof SqlCall call ? call.getOperandList() : List.of();
    List<SqlNode> names = alias;
    SqlNode table;
    switch (node.getKind()) {
      case AS -> {
        return rewriteFrom(operands.get(0), operands.subList(1, operands.size()));
      }
      case IDENTIFIER -> table = node.clone(position);
      case LATERAL ->
          table = SqlStdOperatorTable.LATERAL.createCall(position, select(operands.get(0)));
      case COLLECTION_TABLE -> {
        SqlCall function = (SqlCall) operands.get(0);
        boolean numbered = ExpressionRewriter.isCall(function, "$ordinality");
        function = numbered ? function.operand(0) : function;
        names = alias.isEmpty() ? List.of(function.getOperator().getNameAsId()) : alias;
        String column =
            Functions.columnOf(
                function.getOperator().getName(), ((SqlIdentifier) names.get(0)).getSimple());
        table =
            SqlStdOperatorTable.LATERAL.createCall(
                position, functionRows(function, column, numbered));
      }
      default -> table = select(node);
    }
    return names.isEmpty()
        ? table
        : SqlStdOperatorTable.AS.createCall(
            position, Stream.concat(Stream.of(table), names.stream()).toList());
  }

  private SqlSelect functionRows(SqlCall function, String column, boolean numbered) {
    SqlNode item = SqlValidatorUtil.addAlias(expressions.rewrite(function), column);
    SqlSelect rows = newSelect(List.of(item), null, function.getParserPosition());
    if (numbered) {
      rows = selectAll(rows, List.of());
      SqlNode number = expressions.aggregates().rowNumber(function, List.of(), List.of());
      rows.getSelectList().add(SqlValidatorUtil.addAlias(number, "ordinality"));
    }
    return rows;
  }

  private SqlNode groupKey(SqlNode key) {
    if (key instanceof SqlNodeList list) {
      return new SqlNodeList(list.stream().map(this::groupKey).toList(), key.getParserPosition());
    }
    if (Validator.isGroupingConstruct(key)) {
      SqlCall call = (SqlCall) key;
      return call.getOperator()
          .createCall(
              key.getParserPosition(), call.getOperandList().stream().map(this::groupKey).toList());
    }
    return valueOrPosition(key);
  }

  private static double checkGroupingSets(SqlNode key) {
    List<SqlNode> parts =
        key instanceof SqlNodeList list
            ? list
            : Validator.isGroupingConstruct(key) ? ((SqlCall) key).getOperandList() : List.of();
    double[] counts = parts.stream().mapToDouble(QueryRewriter::checkGroupingSets).toArray();
    double sets =
        switch (key.getKind()) {
          case CUBE -> Math.pow(2, parts.size());
          case ROLLUP -> parts.size() + 1;
          case GROUPING_SETS -> Arrays.stream(counts).sum();
          default -> Arrays.stream(counts).reduce(1, (a, b) -> a * b);
        };
    if (sets > MAX_GROUPING_SETS) {
      throw Positions.error(
          key,
          ErrorCode.LIMIT_EXCEEDED,
          "too many grouping sets: the limit is " + MAX_GROUPING_SETS);
    }
    return sets;
  }

  private void applyOrder(SqlSelect select, SqlOrderBy order, List<SqlNode> items) {
    if (!order.orderList.isEmpty()) {
      List<SqlNode> keys = new ArrayList<>();
      for (SqlNode key : resolveAll(order.orderList, items, false)) {
        keys.add(SortKey.of(key).map(this::valueOrPosition));
      }
      select.setOrderBy(new SqlNodeList(keys, order.getParserPosition()));
    }
    select.setOffset(order.offset == null ? null : count(order.offset));
    select.setFetch(order.fetch == null ? null : count(order.fetch));
  }

  private SqlNode valueOrPosition(SqlNode key) {
    if (key instanceof SqlCharStringLiteral) {
      throw Positions.error(
          key,
          ErrorCode.SYNTAX_ERROR,
          "cannot group or sort by a string. Put a column's name in double quotes");
    }
    return key instanceof SqlNumericLiteral ? key : expressions.rewrite(key);
  }

  private SqlNode count(SqlNode count) {
    return count instanceof SqlLiteral ? count : expressions.cast(count, SqlType.BIGINT);
  }

  /**
   * Replaces each key that is a result column's bare name by its position, or by its expression if
   * that is asked for or a star makes the position unknown.
   */
  private List<SqlNode> resolveAll(List<SqlNode> keys, List<SqlNode> items, boolean toExpression) {
    int known = (int) items.stream().takeWhile(item -> !isStar(item)).count();
    List<SqlNode> resolved = new ArrayList<>();
    for (SqlNode written : keys) {
      SortKey key = SortKey.of(written);
      int index = indexOfName(key.value(), items);
      if (toExpression && key.value() instanceof SqlNumericLiteral ordinal) {
        index = ordinal.intValue(false) - 1;
        if (index < 0 || index >= known) {
          throw Positions.error(
              ordinal,
              ErrorCode.INVALID_QUERY,
              "position " + ordinal + " is not in the select list");
        }
      }
      if (index < 0) {
        resolved.add(written);
      } else {
        SqlNode value =
            toExpression || index >= known
                ? SqlUtil.stripAs(items.get(index))
                : SqlLiteral.createExactNumeric(
                    Integer.toString(index + 1), written.getParserPosition());
        // A constant column must not be taken for a position, and decides no order.
        if (index < known || !(value instanceof SqlLiteral)) {
          resolved.add(key.map(unused -> value));
        }
      }
    }
    return resolved;
  }

  private int indexOfName(SqlNode key, List<SqlNode> items) {
    int found = -1;
    for (int i = 0; key instanceof SqlIdentifier id && id.isSimple() && i < items.size(); i++) {
      if (ColumnNames.of(items.get(i), parsed).equalsIgnoreCase(id.getSimple())) {
        if (found >= 0
            && !SqlUtil.stripAs(items.get(i))
                .toString()
                .equals(SqlUtil.stripAs(items.get(found)).toString())) {
          throw Positions.error(
              key, ErrorCode.INVALID_QUERY, "ORDER BY \"" + id + "\" is ambiguous");
        }
        found = i;
      }
    }
    return found;
  }
}
