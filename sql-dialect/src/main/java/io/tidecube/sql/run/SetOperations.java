package io.tidecube.sql.run;

import io.tidecube.sql.plan.RecursiveUnion;
import io.tidecube.sql.value.ValueOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.sql.SqlKind;

/** UNION, INTERSECT, EXCEPT and WITH RECURSIVE. */
final class SetOperations {
  private final Interpreter interpreter;

  SetOperations(Interpreter interpreter) {
    this.interpreter = interpreter;
  }

  List<Object[]> combine(SetOp set) {
    List<Object[]> rows = new ArrayList<>();
    if (set.kind == SqlKind.UNION) {
      Set<List<?>> seen = new HashSet<>();
      set.getInputs().forEach(input -> addNew(rows, interpreter.run(input), set.all, seen));
      return rows;
    }
    addNew(rows, interpreter.run(set.getInput(0)), set.all, new HashSet<>());
    for (RelNode other : set.getInputs().subList(1, set.getInputs().size())) {
      Map<List<?>, Integer> counts = new HashMap<>();
      interpreter
          .checked(interpreter.run(other))
          .forEach(row -> counts.merge(ValueOrder.rowKey(row), 1, Integer::sum));
      List<Object[]> before = List.copyOf(rows);
      rows.clear();
      for (Object[] row : interpreter.checked(before)) {
        boolean paired = counts.merge(ValueOrder.rowKey(row), -1, Integer::sum) >= 0;
        if (paired != (set.kind == SqlKind.EXCEPT)) {
          rows.add(row);
        }
      }
    }
    return rows;
  }

  List<Object[]> recurse(RecursiveUnion union) {
    List<Object[]> rows = new ArrayList<>();
    Set<List<?>> seen = new HashSet<>();
    addNew(rows, interpreter.run(union.getLeft()), union.all(), seen);
    for (int done = 0; done < rows.size(); ) {
      List<Object[]> latest = List.copyOf(rows.subList(done, rows.size()));
      done = rows.size();
      addNew(
          rows,
          interpreter.binding(union.number(), latest).run(union.getRight()),
          union.all(),
          seen);
    }
    return rows;
  }

  private void addNew(List<Object[]> rows, List<Object[]> more, boolean all, Set<List<?>> seen) {
    for (Object[] row : interpreter.checked(more)) {
      if (all || seen.add(ValueOrder.rowKey(row))) {
        interpreter.add(rows, row);
      }
    }
  }
}
