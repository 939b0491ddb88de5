package io.tidecube.sql.plan;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.parse.ParsedQuery;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.fun.SqlCase;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's names for result columns. */
final class ColumnNames {
  private static final int MAX_COLUMNS = 1664;

  /** Calcite needs distinct names. A repeat gets a suffix that no user's name can hold. */
  private static final Pattern SUFFIX = Pattern.compile("\0\\d+");

  private ColumnNames() {}

  /** The name for a select list's next column, given the names of those before it. */
  static String distinct(String name, Set<String> taken) {
    if (taken.size() >= MAX_COLUMNS) {
      throw new TidecubeException(
          ErrorCode.LIMIT_EXCEEDED,
          "a select list cannot have more than " + MAX_COLUMNS + " columns");
    }
    String distinct = name;
    for (int number = taken.size(); taken.contains(distinct); number++) {
      distinct = name + '\0' + number;
    }
    return distinct;
  }

  static String visible(String name) {
    return SUFFIX.matcher(name).replaceAll("");
  }

  /** The name of a select item as Babel parsed it. */
  static String of(SqlNode item, ParsedQuery parsed) {
    String own = ownName(item, parsed);
    if (own != null) {
      return own;
    }
    if (item instanceof SqlCall call && ExpressionRewriter.isCall(call, "$cast")) {
      String type = parsed.text(call.operand(1)).replace("[]", "");
      return List.of("varchar", "bpchar", "char", "name", "oid").contains(type)
          ? type
          : SqlType.named(type).catalogName();
    }
    if (item instanceof SqlLiteral literal && literal.getValue() instanceof Boolean) {
      return "bool";
    }
    return item.getKind() == SqlKind.CASE ? "case" : "?column?";
  }

  /** The name that a node passes up through a cast or a CASE around it. */
  private static @Nullable String ownName(@Nullable SqlNode node, ParsedQuery parsed) {
    if (node instanceof SqlIdentifier id) {
      return id.isStar() ? null : id.names.get(id.names.size() - 1);
    }
    if (!(node instanceof SqlCall call)) {
      return null;
    }
    return switch (call.getKind()) {
      case AS -> ownName(call.operand(1), parsed);
      case SELECT -> of(((SqlSelect) call).getSelectList().get(0), parsed);
      case WITH -> ownName(((SqlWith) call).body, parsed);
      case CASE -> ownName(((SqlCase) call).getElseOperand(), parsed);
      case EXISTS -> "exists";
      case OVER, FILTER, WITHIN_GROUP, ORDER_BY, UNION, INTERSECT, EXCEPT, SCALAR_QUERY ->
          ownName(call.operand(0), parsed);
      default ->
          call.getOperator() instanceof SqlUnresolvedFunction ? function(call, parsed) : null;
    };
  }

  private static @Nullable String function(SqlCall call, ParsedQuery parsed) {
    String name = call.getOperator().getName();
    return switch (name) {
      case "$cast", "$subscript" -> ownName(call.operand(0), parsed);
      case "$field" -> parsed.text(call.operand(1));
      case "$array", "$collect" -> "array";
      case "$floor", "$interval" -> name.substring(1);
      default -> Character.isLetter(name.charAt(0)) ? name : null;
    };
  }
}
