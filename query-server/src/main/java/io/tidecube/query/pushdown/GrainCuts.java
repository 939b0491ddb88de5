package io.tidecube.query.pushdown;

import io.tidecube.column.ColumnType;
import io.tidecube.cube.Cube;
import io.tidecube.cuboid.TimeLevel;
import io.tidecube.error.TidecubeException;
import io.tidecube.segment.Segment;
import io.tidecube.sql.Expression;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.function.Calls;
import io.tidecube.sql.function.SpecialForm;
import io.tidecube.sql.run.Interpreter;
import io.tidecube.sql.value.TextOutput;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Notices a bound, a bucket or a zone that cuts through the grain, by finding the times at which an
 * expression's value changes. The answer is still right for the floored times that the cube holds,
 * but perhaps not what the user meant.
 */
final class GrainCuts {
  private static final int CHANGES_CHECKED = 3;

  /** Equality is among them: it names a bucket by its start, which is how the cube knows it. */
  private static final Set<SqlKind> JUDGED_BY_OPERANDS =
      Set.of(
          SqlKind.EQUALS,
          SqlKind.NOT_EQUALS,
          SqlKind.CASE,
          SqlKind.AND,
          SqlKind.OR,
          SqlKind.NOT,
          SqlKind.IS_TRUE,
          SqlKind.IS_NOT_TRUE);

  private final Cube cube;
  private final Interpreter interpreter;
  private final long first;
  private final long last;

  /** Takes at least one segment. */
  GrainCuts(Cube cube, List<Segment> segments, Interpreter interpreter) {
    this.cube = cube;
    this.interpreter = interpreter;
    first = segments.stream().mapToLong(Segment::minTime).min().orElseThrow();
    last =
        cube.time()
            .grain()
            .next(
                segments.stream().mapToLong(Segment::maxTime).max().orElseThrow(),
                cube.time().zone());
  }

  /** Takes an expression of the time alone. */
  Optional<String> warning(RexNode expression) {
    if (expression instanceof RexCall call
        && (call.isA(JUDGED_BY_OPERANDS) || SpecialForm.is(call, SpecialForm.Form.ANY))) {
      return call.getOperands().stream()
          .filter(operand -> !CubeRelation.inputs(operand).isEmpty())
          .flatMap(operand -> warning(operand).stream())
          .findFirst();
    }
    try {
      return expression instanceof RexCall
          ? cut(interpreter.compile(expression), Calls.typeOf(expression) == SqlType.BOOLEAN)
              .map(this::describe)
          : Optional.empty();
    } catch (TidecubeException failsBetweenStoredTimes) {
      return Optional.empty();
    }
  }

  private Optional<Long> cut(Expression expression, boolean isBound) {
    TimeLevel grain = cube.time().grain();
    ZoneId zone = cube.time().zone();
    long from = first;
    for (int checked = 0; checked < CHANGES_CHECKED; checked++) {
      long change = nextChange(expression, from);
      // An expression that follows the time closely, such as its text, makes no buckets.
      if (change >= last || (!isBound && change - from <= TimeLevel.MILLISECOND.micros())) {
        break;
      }
      // A bound such as 23:59:59 is meant as the end of its bucket.
      boolean atEnd =
          isBound
              && grain.compareTo(TimeLevel.SECOND) > 0
              && grain.next(change, zone) - change <= TimeLevel.SECOND.micros();
      if (grain.floor(change, zone) != change && !atEnd) {
        return Optional.of(change);
      }
      from = change;
    }
    return Optional.empty();
  }

  /**
   * A time after {@code from} at which the value changes, or one at or past the end of the data.
   */
  private long nextChange(Expression expression, long from) {
    Object value = valueAt(expression, from);
    long same = from;
    long different = from + TimeLevel.MILLISECOND.micros();
    while (Objects.equals(value, valueAt(expression, different))) {
      if (different >= last) {
        return last;
      }
      same = different;
      different = Math.min(last, from + (different - from) * 8);
    }
    while (different - same > 1) {
      long middle = same + (different - same) / 2;
      if (Objects.equals(value, valueAt(expression, middle))) {
        same = middle;
      } else {
        different = middle;
      }
    }
    return different;
  }

  private static @Nullable Object valueAt(Expression expression, long time) {
    return expression.evaluate(new Object[] {ColumnType.instant(time)});
  }

  private String describe(long change) {
    TimeLevel grain = cube.time().grain();
    Instant start = ColumnType.instant(grain.floor(change, cube.time().zone()));
    return "Cube "
        + cube.name()
        + " keeps time by the "
        + grain
        + ", and a bound, bucket or zone of this query cuts through the "
        + grain
        + " that starts at "
        + TextOutput.of(start, interpreter.session().zone())
        + ". Every event counts at the start of its "
        + grain
        + ".";
  }
}
