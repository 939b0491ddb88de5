package io.tidecube.query.pushdown;

import io.tidecube.column.ColumnType;
import io.tidecube.query.routing.TimeUse;
import io.tidecube.sql.Expression;
import io.tidecube.sql.run.Interpreter;
import io.tidecube.sql.run.TimeConstancy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** The largest parts of a scan's expressions that read the time and nothing else. */
final class TimeExpressions implements TimeUse {
  private static final ImmutableBitSet ONLY_TIME = ImmutableBitSet.of(CubeRelation.TIME_INPUT);

  /** A condition that every row must pass. */
  private record Bound(TimeConstancy constancy, Expression condition) {
    boolean holdsAt(long time) {
      return Objects.equals(condition.evaluate(new Object[] {ColumnType.instant(time)}), true);
    }
  }

  private record Span(long first, long last) {}

  /** Where routing last found each part constant: a day's proof holds for each of its hours. */
  private final Map<TimeConstancy, Span> proven = new HashMap<>();

  private final Map<RexNode, TimeConstancy> parts = new LinkedHashMap<>();
  private final List<Bound> bounds = new ArrayList<>();
  private final Interpreter interpreter;

  TimeExpressions(List<RexNode> conditions, List<RexNode> others, Interpreter interpreter) {
    this.interpreter = interpreter;
    for (RexNode condition : conditions) {
      collect(condition);
      if (parts.containsKey(condition)) {
        bounds.add(new Bound(parts.get(condition), interpreter.compile(condition)));
      }
    }
    others.forEach(this::collect);
  }

  private void collect(RexNode expression) {
    ImmutableBitSet inputs = CubeRelation.inputs(expression);
    if (inputs.equals(ONLY_TIME)) {
      parts.computeIfAbsent(expression, part -> new TimeConstancy(part, interpreter));
    } else if (inputs.get(CubeRelation.TIME_INPUT)) {
      ((RexCall) expression).getOperands().forEach(this::collect);
    }
  }

  boolean isBound(RexNode condition) {
    return parts.containsKey(condition);
  }

  /** Whether every time in the range passes all the conditions that read only the time. */
  boolean includes(long first, long last) {
    return bounds.stream()
        .allMatch(bound -> bound.constancy.isConstant(first, last) && bound.holdsAt(first));
  }

  Set<RexNode> parts() {
    return parts.keySet();
  }

  @Override
  public boolean isUniform(long first, long last) {
    for (TimeConstancy part : parts.values()) {
      Span known = proven.get(part);
      if (known == null || first < known.first || last > known.last) {
        if (!part.isConstant(first, last)) {
          return false;
        }
        proven.put(part, new Span(first, last));
      }
    }
    return true;
  }

  @Override
  public boolean excludes(long first, long last) {
    for (Bound bound : bounds) {
      if (bound.constancy.isConstant(first, last) && !bound.holdsAt(first)) {
        return true;
      }
    }
    return false;
  }
}
