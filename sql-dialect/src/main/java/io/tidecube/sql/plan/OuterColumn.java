package io.tidecube.sql.plan;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/** A column of an enclosing query, hidden from the check that a subquery's columns are grouped. */
final class OuterColumn extends SqlOperator {
  private final SqlIdentifier column;

  OuterColumn(SqlIdentifier column) {
    super(column.toString(), SqlKind.OTHER, 100, 100, null, null, OperandTypes.VARIADIC);
    this.column = column;
  }

  SqlIdentifier column() {
    return column;
  }

  @Override
  public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
    return validator.deriveType(scope, column);
  }

  @Override
  public SqlSyntax getSyntax() {
    return SqlSyntax.FUNCTION;
  }
}
