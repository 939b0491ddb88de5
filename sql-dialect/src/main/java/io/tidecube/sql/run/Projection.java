package io.tidecube.sql.run;

import io.tidecube.sql.Expression;
import io.tidecube.sql.function.ScalarFunction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;

/**
 * Computes a select list. Window functions and functions that return sets are computed first, as
 * further columns of the input.
 */
final class Projection {
  private final Interpreter interpreter;
  private final int inputWidth;
  private final List<RexCall> added = new ArrayList<>();
  private final List<RexNode> columns;

  Projection(Interpreter interpreter, Project project) {
    this.interpreter = interpreter;
    this.inputWidth = project.getInput().getRowType().getFieldCount();
    this.columns =
        new RexShuttle() {
          @Override
          public RexNode visitOver(RexOver over) {
            return column(over);
          }

          @Override
          public RexNode visitCall(RexCall call) {
            boolean set =
                call.getOperator() instanceof ScalarFunction function && function.returnsSet();
            return set ? column(call) : super.visitCall(call);
          }
        }.apply(project.getProjects());
  }

  private RexNode column(RexCall call) {
    added.add(call);
    return new RexInputRef(inputWidth + added.size() - 1, call.getType());
  }

  List<Object[]> rows(List<Object[]> input) {
    Expression[] expressions = compile(columns);
    List<Object[]> rows = new ArrayList<>(input.size());
    for (Object[] row : added.isEmpty() ? input : widened(input)) {
      interpreter.add(rows, Compiler.evaluateAll(expressions, row));
    }
    return rows;
  }

  private Expression[] compile(List<RexNode> nodes) {
    return nodes.stream().map(interpreter::compile).toArray(Expression[]::new);
  }

  private List<Object[]> widened(List<Object[]> input) {
    List<Object[]> rows = new ArrayList<>(input.size());
    input.forEach(row -> interpreter.add(rows, Arrays.copyOf(row, inputWidth + added.size())));
    Map<Integer, Expression> sets = new HashMap<>();
    for (int i = 0; i < added.size(); i++) {
      RexCall call = added.get(i);
      if (call instanceof RexOver over) {
        new Window(interpreter, over).fill(rows, inputWidth + i);
      } else {
        Expression[] arguments = compile(call.getOperands());
        ScalarFunction function = (ScalarFunction) call.getOperator();
        sets.put(
            inputWidth + i,
            row ->
                function.apply(
                    Compiler.evaluateAll(arguments, row),
                    interpreter.session(),
                    interpreter.checkCancelled()));
      }
    }
    return sets.isEmpty() ? rows : expanded(rows, sets);
  }

  /** Sets advance together, and the shorter ones are padded with NULL. */
  private List<Object[]> expanded(List<Object[]> input, Map<Integer, Expression> sets) {
    List<Object[]> rows = new ArrayList<>();
    for (Object[] row : interpreter.checked(input)) {
      int first = rows.size();
      sets.forEach(
          (column, set) -> {
            List<?> values = set.evaluate(row) instanceof List<?> list ? list : List.of();
            for (int i = 0; i < values.size(); i++) {
              if (first + i == rows.size()) {
                interpreter.add(rows, row.clone());
              }
              rows.get(first + i)[column] = values.get(i);
            }
          });
    }
    return rows;
  }
}
