package io.tidecube.sql.plan;

import java.util.EnumSet;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** An item of an ORDER BY. */
record SortKey(SqlNode value, boolean descending, boolean nullsFirst) {
  static SortKey of(SqlNode item) {
    SqlKind kind = item.getKind();
    if (kind == SqlKind.DESCENDING) {
      return new SortKey(((SqlCall) item).operand(0), true, true);
    }
    if (kind == SqlKind.NULLS_FIRST || kind == SqlKind.NULLS_LAST) {
      SortKey inner = of(((SqlCall) item).operand(0));
      return new SortKey(inner.value, inner.descending, kind == SqlKind.NULLS_FIRST);
    }
    return new SortKey(item, false, false);
  }

  /** The item with the same direction and another value. */
  SqlNode map(UnaryOperator<SqlNode> change) {
    SqlParserPos position = value.getParserPosition();
    SqlNode item = change.apply(value);
    item = descending ? SqlStdOperatorTable.DESC.createCall(position, item) : item;
    if (nullsFirst == descending) {
      return item;
    }
    return (nullsFirst ? SqlStdOperatorTable.NULLS_FIRST : SqlStdOperatorTable.NULLS_LAST)
        .createCall(position, item);
  }

  RelFieldCollation onField(int index) {
    return new RelFieldCollation(
        index,
        descending ? RelFieldCollation.Direction.DESCENDING : RelFieldCollation.Direction.ASCENDING,
        nullsFirst ? RelFieldCollation.NullDirection.FIRST : RelFieldCollation.NullDirection.LAST);
  }

  RexFieldCollation on(RexNode key) {
    Set<SqlKind> flags = EnumSet.of(nullsFirst ? SqlKind.NULLS_FIRST : SqlKind.NULLS_LAST);
    if (descending) {
      flags.add(SqlKind.DESCENDING);
    }
    return new RexFieldCollation(key, flags);
  }
}
