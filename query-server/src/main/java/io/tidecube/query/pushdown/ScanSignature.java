package io.tidecube.query.pushdown;

import io.tidecube.error.TidecubeException;
import io.tidecube.query.routing.Read;
import io.tidecube.query.scan.PartialKeys;
import io.tidecube.segment.RowGroup;
import io.tidecube.sql.function.Calls;
import io.tidecube.sql.run.Interpreter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;

/**
 * Keys the partial results of a scan by its expressions, with each constant part replaced by its
 * value. A condition on time is left out for a row group that passes it throughout, so a window
 * that slides with the clock recomputes only its edges.
 */
final class ScanSignature implements PartialKeys {
  private static final int MAX_CONSTANT_CHARACTERS = 4096;

  private record Key(
      RowGroup.Id rows, long minTime, List<Long> ranges, List<?> scan, List<?> bounds) {}

  private final CubeRelation relation;
  private final Interpreter interpreter;
  private final TimeExpressions time;
  private final List<Object> scan = new ArrayList<>();
  private final List<Object> bounds = new ArrayList<>();
  private final long clockReads;
  private boolean comparable = true;
  private long constantCharacters;

  private ScanSignature(
      CubeRelation relation,
      List<RexNode> keys,
      List<RelationScanner.Tally> tallies,
      TimeExpressions time,
      Interpreter interpreter) {
    this.relation = relation;
    this.interpreter = interpreter;
    this.time = time;
    scan.add(interpreter.session().zone());
    scan.add(keys.stream().map(this::of).toList());
    scan.add(
        tallies.stream()
            .map(
                tally ->
                    Arrays.asList(
                        tally.measure(),
                        tally.input(),
                        tally.filter() == null ? null : of(tally.filter())))
            .toList());
    relation
        .conditions()
        .forEach(condition -> (time.isBound(condition) ? bounds : scan).add(of(condition)));
    clockReads = interpreter.session().clockReads();
  }

  /** Call it after the scan is compiled, so that any later look at the clock is the scan's own. */
  static PartialKeys of(
      CubeRelation relation,
      List<RexNode> keys,
      List<RelationScanner.Tally> tallies,
      TimeExpressions time,
      Interpreter interpreter) {
    if (!relation.joins().isEmpty()) {
      return NONE;
    }
    ScanSignature signature = new ScanSignature(relation, keys, tallies, time, interpreter);
    return signature.comparable && signature.constantCharacters <= MAX_CONSTANT_CHARACTERS
        ? signature
        : NONE;
  }

  private Object of(RexNode node) {
    if (node instanceof RexInputRef input) {
      return relation.fields().get(input.getIndex());
    }
    if (node instanceof RexSubQuery) {
      comparable = false;
      return node;
    }
    if (node instanceof RexCall call && !CubeRelation.inputs(call).isEmpty()) {
      return List.of(
          call.getOperator().getName(),
          Calls.typeOf(call),
          call.getOperands().stream().map(this::of).toList());
    }
    try {
      Object value = interpreter.constant(node);
      constantCharacters += String.valueOf(value).length();
      return Arrays.asList(Calls.typeOf(node), value);
    } catch (TidecubeException failsIfReached) {
      comparable = false;
      return node;
    }
  }

  @Override
  public Object of(Read read) {
    RowGroup rows = read.rowGroup();
    List<Long> ranges =
        read.ranges()
            .longStream()
            .map(end -> Math.max(rows.minTime(), Math.min(end, rows.maxTime() + 1)))
            .boxed()
            .toList();
    boolean inside =
        time.includes(
            Math.max(rows.minTime(), read.minTime()), Math.max(rows.maxTime(), read.minTime()));
    return new Key(rows.id(), read.minTime(), ranges, scan, inside ? List.of() : bounds);
  }

  @Override
  public boolean stillHold() {
    return interpreter.session().clockReads() == clockReads;
  }
}
