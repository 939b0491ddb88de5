package io.tidecube.sql.function;

import static java.util.Objects.requireNonNull;

import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.type.OperandTypes;
import org.jspecify.annotations.Nullable;

/** An operator of a plan that is not a function of plain values, and that Calcite lacks. */
public final class SpecialForm extends SqlFunction {
  /**
   * The forms. A subquery is a RexSubQuery that gives its rows, and whose operands are the outer
   * values that it uses.
   */
  public enum Form {
    /** The one value of a subquery. */
    SCALAR,
    EXISTS,
    /** A subquery's one column as an array. */
    COLLECT,
    /** Whether the first operands are a row of the subquery that is the last. */
    IN_ROWS,
    /** An operand, by position, of the innermost enclosing subquery. */
    OUTER,
    /** Whether {@link #test} holds between a value and any element of an array. */
    ANY,
    ALL,
    GREATEST,
    LEAST,
    /** The last argument of INTERSECT_COUNT, from its array and a NULL of the wanted type. */
    ALTERNATIVES
  }

  private final Form form;
  private final @Nullable SqlOperator test;

  SpecialForm(Form form, @Nullable SqlOperator test) {
    super(
        test == null ? form.name() : test.getName() + " " + form,
        SqlKind.OTHER_FUNCTION,
        null,
        null,
        OperandTypes.VARIADIC,
        SqlFunctionCategory.SYSTEM);
    this.form = form;
    this.test = test;
  }

  public static boolean is(RexNode node, Form form) {
    return node instanceof RexCall call
        && call.getOperator() instanceof SpecialForm special
        && special.form == form;
  }

  public Form form() {
    return form;
  }

  public SqlOperator test() {
    return requireNonNull(test);
  }
}
