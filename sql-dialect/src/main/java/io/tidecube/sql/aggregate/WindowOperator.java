package io.tidecube.sql.aggregate;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.util.Optionality;

/** The operator of a RexOver, which also holds what Calcite's window has no place for. */
public final class WindowOperator extends SqlAggFunction {
  /**
   * What is called, and how.
   *
   * @param filtered whether the last operand is the condition of a FILTER
   * @param groups whether a frame of rows counts groups of peers instead
   */
  public record Form(OverFunction function, boolean filtered, boolean groups) {}

  private final Form form;

  public WindowOperator(Form form, RelDataType type) {
    super(
        form.function + (form.filtered ? " FILTER" : "") + (form.groups ? " GROUPS" : ""),
        null,
        SqlKind.OTHER_FUNCTION,
        ReturnTypes.explicit(type),
        null,
        OperandTypes.VARIADIC,
        SqlFunctionCategory.SYSTEM,
        false,
        true,
        Optionality.FORBIDDEN);
    this.form = form;
  }

  public Form form() {
    return form;
  }
}
