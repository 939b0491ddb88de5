package io.tidecube.sql.run;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Ordering;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.Expression;
import io.tidecube.sql.Session;
import io.tidecube.sql.SqlTable;
import io.tidecube.sql.plan.RecursiveUnion;
import io.tidecube.sql.plan.WorkTable;
import io.tidecube.sql.system.SystemTable;
import io.tidecube.sql.value.ValueErrors;
import io.tidecube.sql.value.ValueOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Runs the nodes of one execution of a plan. Thread-safe. It remembers the rows of aggregates and
 * of uncorrelated subqueries, so it must not outlive the snapshot that its scans read.
 */
public final class Interpreter {
  private static final int DEFAULT_MAX_ROWS = 5_000_000;

  private static final Object[] NO_COLUMNS = {};

  private record Execution(
      Session session,
      Scans scans,
      Runnable checkCancelled,
      int maxRows,
      Map<RelNode, List<Object[]>> remembered,
      Dependencies dependencies) {}

  private final Execution execution;

  /** What enclosing nodes give this part of the plan, under a key that says which node. */
  private final Map<Object, List<Object[]>> bindings;

  /** {@code checkCancelled} is called often, and throws to stop the query. */
  public Interpreter(Session session, Scans scans, Runnable checkCancelled) {
    this(session, scans, checkCancelled, DEFAULT_MAX_ROWS);
  }

  /** No node may hold more than {@code maxRows} rows. */
  public Interpreter(Session session, Scans scans, Runnable checkCancelled, int maxRows) {
    this(
        new Execution(
            session, scans, checkCancelled, maxRows, new ConcurrentHashMap<>(), new Dependencies()),
        Map.of());
  }

  private Interpreter(Execution execution, Map<Object, List<Object[]>> bindings) {
    this.execution = execution;
    this.bindings = bindings;
  }

  public Session session() {
    return execution.session;
  }

  /**
   * Compiles an expression over the rows of its node's input. Outer values are those of the current
   * row of the enclosing query. A constant part is evaluated now, but fails only when it is
   * reached.
   */
  public Expression compile(RexNode expression) {
    return new Compiler(this).compile(expression);
  }

  /** The value of an expression that reads no column. */
  public @Nullable Object constant(RexNode expression) {
    return compile(expression).evaluate(NO_COLUMNS);
  }

  /** The node's rows, which the caller must not change. */
  public List<Object[]> run(RelNode node) {
    return run(node, () -> execute(node));
  }

  /** Offers the node to the scans, and otherwise computes it in the given way. */
  private List<Object[]> run(RelNode node, Supplier<List<Object[]>> otherwise) {
    execution.checkCancelled.run();
    List<Object[]> rows = execution.remembered.get(node);
    if (rows == null) {
      rows = offer(node);
      rows = rows == null ? otherwise.get() : rows;
      checkRows(rows.size());
      if (bindings.isEmpty()
          ? node instanceof Aggregate
          : !execution.dependencies.isCorrelated(node)) {
        execution.remembered.put(node, rows);
      }
    }
    return rows;
  }

  /** See {@link Scans#indexOf}. */
  public Scans.@Nullable Index indexOf(RelNode node, List<RexNode> keys) {
    return execution.scans.indexOf(node, keys);
  }

  @Nullable List<Object[]> offer(RelNode node) {
    if (node instanceof TableScan scan && SqlTable.of(scan) instanceof SystemTable table) {
      return table.rows(session());
    }
    return node instanceof WorkTable ? null : execution.scans.answer(node, this);
  }

  private List<Object[]> execute(RelNode node) {
    if (node instanceof Project project) {
      return new Projection(this, project).rows(run(project.getInput()));
    } else if (node instanceof Filter filter) {
      return new Joins(this)
          .filtered(filter.getInput(), RelOptUtil.conjunctions(filter.getCondition()));
    } else if (node instanceof Aggregate aggregate) {
      return new Grouping(this, aggregate).rows(run(aggregate.getInput()));
    } else if (node instanceof Sort sort) {
      return sort(sort);
    } else if (node instanceof Join join) {
      return new Joins(this).join(join, List.of());
    } else if (node instanceof Correlate correlate) {
      return new Joins(this).correlate(correlate);
    } else if (node instanceof SetOp set) {
      return new SetOperations(this).combine(set);
    } else if (node instanceof RecursiveUnion union) {
      return new SetOperations(this).recurse(union);
    } else if (node instanceof WorkTable table) {
      return bound(table.union());
    } else if (node instanceof Values values) {
      return values.getTuples().stream()
          .map(row -> row.stream().map(this::constant).toArray())
          .toList();
    }
    throw new IllegalStateException("Nothing answers " + node);
  }

  private List<Object[]> sort(Sort sort) {
    long offset = count(sort.offset, "OFFSET", 0);
    long limit = count(sort.fetch, "LIMIT", Integer.MAX_VALUE);
    List<Object[]> rows = limit == 0 ? List.of() : run(sort.getInput());
    int end = (int) Math.min(rows.size(), offset + limit);
    List<RelFieldCollation> keys = sort.getCollation().getFieldCollations();
    if (!keys.isEmpty()) {
      Ordering<Object[]> order =
          Ordering.from(ValueOrder.checked(ValueOrder.rows(keys), execution.checkCancelled));
      rows = end < rows.size() / 2 ? order.leastOf(rows, end) : order.sortedCopy(rows);
    }
    return rows.subList((int) Math.min(offset, end), end);
  }

  private long count(@Nullable RexNode expression, String clause, long absent) {
    Long count = expression == null ? null : (Long) constant(expression);
    if (count != null && count < 0) {
      throw ValueErrors.invalid(clause + " must not be negative");
    }
    return count == null ? absent : Math.min(count, Integer.MAX_VALUE);
  }

  /** An interpreter of the same execution that also sees these rows under this key. */
  Interpreter binding(Object key, List<Object[]> rows) {
    Map<Object, List<Object[]>> more = new HashMap<>(bindings);
    more.put(key, rows);
    return new Interpreter(execution, more);
  }

  List<Object[]> bound(Object key) {
    return requireNonNull(bindings.get(key));
  }

  /** Called at each step of a loop with a count of its steps. */
  void step(long count) {
    if ((count & 0xFF) == 0) {
      execution.checkCancelled.run();
    }
  }

  /** Throws if the query should stop. */
  public Runnable checkCancelled() {
    return execution.checkCancelled;
  }

  /** The rows, for a loop in which each is a {@link #step}. */
  Iterable<Object[]> checked(List<Object[]> rows) {
    long[] steps = {0};
    return Iterables.transform(
        rows,
        row -> {
          step(++steps[0]);
          return row;
        });
  }

  /** Adds a row to a node's result. */
  void add(List<Object[]> rows, Object[] row) {
    rows.add(row);
    checkRows(rows.size());
    step(rows.size());
  }

  void checkRows(long rows) {
    if (rows > execution.maxRows) {
      throw new TidecubeException(
          ErrorCode.LIMIT_EXCEEDED,
          "a step of the query holds more than %s rows. Filter or aggregate earlier, or join on equal columns"
              .formatted(execution.maxRows));
    }
  }
}
