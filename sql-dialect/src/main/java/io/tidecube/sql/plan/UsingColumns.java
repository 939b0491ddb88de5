package io.tidecube.sql.plan;

import static java.util.Objects.requireNonNull;

import io.tidecube.error.ErrorCode;
import io.tidecube.sql.Positions;
import io.tidecube.sql.function.Calls;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/** The columns that USING and NATURAL merge. Each such join becomes a join ON its equalities. */
final class UsingColumns {
  private final SqlValidator validator;
  private final IdentityHashMap<SqlJoin, List<String>> merged = new IdentityHashMap<>();

  UsingColumns(SqlValidator validator) {
    this.validator = validator;
  }

  @Nullable List<String> namesOf(SqlJoin join) {
    return merged.get(join);
  }

  boolean isEmpty() {
    return merged.isEmpty();
  }

  /** For a join whose two sides are validated. */
  void replaceByOn(SqlJoin join, List<String> names) {
    SqlParserPos position = join.getParserPosition();
    List<SqlNode> tests = new ArrayList<>();
    tests.add(DialectOperator.constant("true", join, Calls.REX.makeLiteral(true)));
    for (String name : names) {
      SqlIdentifier id = new SqlIdentifier(name, position);
      List<SqlNode> sides = List.of(only(id, join.getLeft()), only(id, join.getRight()));
      tests.add(ExpressionRewriter.function("=", join, sides));
    }
    merged.put(join, names);
    join.setOperand(1, SqlLiteral.createBoolean(false, position));
    join.setOperand(4, JoinConditionType.ON.symbol(position));
    join.setOperand(5, PredicateRewriter.logic(SqlStdOperatorTable.AND, join, tests));
  }

  /** What a bare name means in a FROM clause. It is left alone if that has no such one column. */
  SqlNode resolve(SqlIdentifier id, SqlNode from) {
    List<SqlNode> columns = id.isSimple() ? find(id, from) : List.of();
    return columns.size() == 1 ? columns.get(0) : id;
  }

  private SqlNode only(SqlIdentifier id, SqlNode from) {
    List<SqlNode> columns = find(id, from);
    if (columns.size() != 1) {
      throw Positions.error(
          id, ErrorCode.INVALID_QUERY, "common column \"" + id + "\" is ambiguous");
    }
    return columns.get(0);
  }

  private List<SqlNode> find(SqlIdentifier id, SqlNode from) {
    if (!(from instanceof SqlJoin join)) {
      RelDataType rowType = requireNonNull(validator.getNamespace(from)).getRowType();
      String table = requireNonNull(SqlValidatorUtil.alias(from));
      return rowType.getFieldNames().stream()
          .filter(id.getSimple()::equalsIgnoreCase)
          .<SqlNode>map(name -> new SqlIdentifier(List.of(table, name), id.getParserPosition()))
          .toList();
    }
    List<SqlNode> columns = new ArrayList<>(find(id, join.getLeft()));
    columns.addAll(find(id, join.getRight()));
    if (merged.getOrDefault(join, List.of()).stream().noneMatch(id.getSimple()::equalsIgnoreCase)) {
      return columns;
    }
    if (join.getJoinType() == JoinType.FULL) {
      return List.of(ExpressionRewriter.function("coalesce", id, columns));
    }
    int kept = join.getJoinType() == JoinType.RIGHT ? 1 : 0;
    return List.of(
        DialectOperator.call(
            "using " + kept,
            id,
            columns,
            x -> Calls.cast(x.get(kept), Calls.commonType("JOIN/USING", Calls.typesOf(x)))));
  }
}
