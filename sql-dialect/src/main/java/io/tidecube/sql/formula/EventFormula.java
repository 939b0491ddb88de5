package io.tidecube.sql.formula;

import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.Expression;
import io.tidecube.sql.Session;
import io.tidecube.sql.SqlColumn;
import io.tidecube.sql.SqlTable;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.function.Calls;
import io.tidecube.sql.function.ScalarFunction;
import io.tidecube.sql.plan.Plan;
import io.tidecube.sql.plan.SqlPlanner;
import io.tidecube.sql.run.Interpreter;
import io.tidecube.sql.value.Casts;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.jspecify.annotations.Nullable;

/** An expression over the fields of one event, with its result as a column's type. */
public final class EventFormula {
  /** On a line of its own, an expression may end in a comment, and keeps its column numbers. */
  private static final String BEFORE = "SELECT (\n";

  private static final String AFTER = "\n) FROM events";

  private record Event(List<SqlColumn> columns) implements SqlTable {
    @Override
    public String schema() {
      return DEFAULT_SCHEMA;
    }

    @Override
    public String name() {
      return "events";
    }
  }

  private final ColumnType type;
  private final Session session;
  private final Expression expression;
  private final List<Field> inputs;

  /**
   * @param zone where days begin, and times without an offset lie
   * @throws TidecubeException if the SQL is invalid, or depends on more than the fields
   */
  public EventFormula(String sql, List<Field> fields, ColumnType type, ZoneId zone) {
    this.type = type;
    RexNode node = parse(sql, fields);
    checkIsOfOneEvent(node);
    SqlType given = Calls.typeOf(node);
    SqlType wanted = SqlType.of(type);
    if (!(given.widensTo(wanted)
        || wanted == SqlType.TEXT
        || (given.isNumber() && wanted.isNumber())
        || (given.isPointInTime() && wanted.isPointInTime())
        || (node instanceof RexLiteral && given.orText() == SqlType.TEXT))) {
      throw invalid("it gives " + given + ", not " + type + ". Change the type, or add a CAST.");
    }
    session = new Session(zone, Instant.EPOCH);
    expression = new Interpreter(session, (any, unused) -> null, () -> {}).compile(node);
    inputs = RelOptUtil.InputFinder.bits(node).asList().stream().map(fields::get).toList();
    if (inputs.isEmpty()) {
      evaluate(new Object[0]);
    }
    if (session.clockReads() > 0) {
      throw readsTheClock();
    }
  }

  private static RexNode parse(String sql, List<Field> fields) {
    Event event =
        new Event(fields.stream().map(field -> new SqlColumn(field.name(), field.type())).toList());
    Plan plan;
    try {
      plan = new SqlPlanner(List.of(event)).plan(BEFORE + sql + AFTER);
    } catch (TidecubeException fault) {
      throw invalid(
          String.valueOf(fault.getMessage()).replaceAll(" \\(line \\d+, column \\d+\\)", ""));
    }
    if (!plan.parameterTypes().isEmpty() || plan.columns().size() != 1) {
      throw invalid("it must be one expression, with no parameter.");
    }
    if (plan.root() instanceof TableScan scan) {
      return RexInputRef.of(0, scan.getRowType());
    }
    if (plan.root() instanceof Project project && project.getInput() instanceof TableScan) {
      return project.getProjects().get(0);
    }
    throw spansEvents();
  }

  private static void checkIsOfOneEvent(RexNode node) {
    if (node instanceof RexCall call) {
      if (call instanceof RexSubQuery
          || call instanceof RexOver
          || (call.getOperator() instanceof ScalarFunction function && function.returnsSet())) {
        throw spansEvents();
      }
      if (call.getOperator().getName().equals("age") && call.getOperands().size() == 1) {
        throw readsTheClock();
      }
      call.getOperands().forEach(EventFormula::checkIsOfOneEvent);
    }
  }

  private static TidecubeException spansEvents() {
    return invalid(
        "it sees one event, so it can have no aggregate, window, subquery or set of rows. Use a measure or a lookup.");
  }

  private static TidecubeException readsTheClock() {
    return invalid(
        "it reads the clock, so the same event would not always give the same value. Compare with the clock in queries.");
  }

  private static TidecubeException invalid(String message) {
    return new TidecubeException(ErrorCode.INVALID_DEFINITION, message);
  }

  public List<Field> inputs() {
    return inputs;
  }

  /**
   * Takes the fields' boxed values, by position, and gives a value that fits the type. One thread
   * at a time may call it.
   *
   * @throws TidecubeException if there is none
   */
  public @Nullable Object evaluate(@Nullable Object[] row) {
    long clockReads = session.clockReads();
    Object value = Casts.cast(expression.evaluate(row), SqlType.of(type), session);
    if (session.clockReads() != clockReads) {
      throw readsTheClock();
    }
    if (value instanceof BigDecimal exact) {
      BigDecimal rounded = exact.setScale(type.scale(), RoundingMode.HALF_UP);
      if (rounded.precision() > type.precision()) {
        throw doesNotFit(value);
      }
      return rounded;
    }
    if (value instanceof Double number && !Double.isFinite(number)) {
      throw doesNotFit(value);
    }
    return value;
  }

  private TidecubeException doesNotFit(Object value) {
    return new TidecubeException(ErrorCode.OUT_OF_RANGE, value + " is out of range for " + type);
  }
}
