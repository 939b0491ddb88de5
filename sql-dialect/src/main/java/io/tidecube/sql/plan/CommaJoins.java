package io.tidecube.sql.plan;

import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUtil;

/**
 * In PostgreSQL a comma binds looser than JOIN, but Babel reads {@code a, b JOIN c} as {@code (a,
 * b) JOIN c}.
 */
final class CommaJoins {
  private CommaJoins() {}

  /**
   * The join as PostgreSQL groups it. An inner or left join with ON gives the same rows either way,
   * so it keeps the order in which it was written. So does one with USING if it has a lateral item,
   * because Calcite does not let that see out of a regrouped join.
   */
  static SqlJoin regrouped(SqlJoin join) {
    boolean matters =
        join.getJoinType() == JoinType.RIGHT
            || join.getJoinType() == JoinType.FULL
            || join.isNatural()
            || (join.getConditionType() == JoinConditionType.USING && !hasLateralItem(join));
    return matters ? lastCommaOnTop(join) : join;
  }

  /** Looks no further left than the last comma. A function in FROM is always lateral. */
  private static boolean hasLateralItem(SqlNode from) {
    if (from instanceof SqlJoin join) {
      return hasLateralItem(join.getRight())
          || (join.getJoinType() != JoinType.COMMA && hasLateralItem(join.getLeft()));
    }
    SqlKind kind = SqlUtil.stripAs(from).getKind();
    return kind == SqlKind.LATERAL || kind == SqlKind.COLLECTION_TABLE;
  }

  private static SqlJoin lastCommaOnTop(SqlJoin join) {
    if (join.getJoinType() == JoinType.COMMA || !(join.getLeft() instanceof SqlJoin left)) {
      return join;
    }
    SqlJoin top = lastCommaOnTop(left);
    return top.getJoinType() == JoinType.COMMA
        ? between(top, top.getLeft(), between(join, top.getRight(), join.getRight()))
        : join;
  }

  private static SqlJoin between(SqlJoin join, SqlNode left, SqlNode right) {
    return new SqlJoin(
        join.getParserPosition(),
        left,
        join.isNaturalNode(),
        join.getJoinTypeNode(),
        right,
        join.getConditionTypeNode(),
        join.getCondition());
  }
}
