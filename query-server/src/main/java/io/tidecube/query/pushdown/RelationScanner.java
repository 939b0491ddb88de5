package io.tidecube.query.pushdown;

import io.tidecube.column.Field;
import io.tidecube.cube.Cube;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.measure.Measure;
import io.tidecube.query.routing.Read;
import io.tidecube.query.routing.Routing;
import io.tidecube.query.scan.Arithmetic;
import io.tidecube.query.scan.Attachment;
import io.tidecube.query.scan.Computed;
import io.tidecube.query.scan.Groups;
import io.tidecube.query.scan.Leading;
import io.tidecube.query.scan.PartialKeys;
import io.tidecube.query.scan.Scan;
import io.tidecube.segment.Segment;
import io.tidecube.sql.run.Interpreter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Routes and runs scans of one {@link CubeRelation}. */
final class RelationScanner {
  /** A measure over the events of a group that pass a filter. */
  record Tally(Measure measure, @Nullable RexNode filter, @Nullable Arithmetic input) {
    Tally(Measure measure, @Nullable RexNode filter) {
      this(measure, filter, null);
    }

    Stream<Field> fields() {
      return input == null ? measure.inputs().stream() : input.inputs();
    }
  }

  /** How a scan hands its groups over. */
  private enum Delivery {
    WHOLE,
    IN_LOTS,
    EARLY_AND_IN_LOTS
  }

  private final CubeRelation relation;
  private final CubeAccess access;
  private final Interpreter interpreter;
  private final Map<RexNode, Computed> compiled = new HashMap<>();
  private @Nullable Leading leading;

  RelationScanner(CubeRelation relation, CubeAccess access, Interpreter interpreter) {
    this.relation = relation;
    this.access = access;
    this.interpreter = interpreter;
  }

  /** Lets later scans leave out rows that do not lead. */
  void keepOnly(Leading rows) {
    leading = rows;
  }

  /** What such a scan would need, at the cube's grain. */
  Cuboid need(List<RexNode> keys, List<Tally> tallies) {
    List<Field> fields =
        relation.fieldsOf(CubeRelation.concat(relation.conditions(), others(keys, tallies)));
    List<Measure> measures =
        tallies.stream()
            .map(Tally::measure)
            .distinct()
            .sorted(Comparator.comparing(Measure::toString))
            .toList();
    if (relation.raw() && !measures.isEmpty()) {
      List<Field> keysAndInputs =
          Stream.concat(fields.stream(), tallies.stream().flatMap(Tally::fields))
              .distinct()
              .toList();
      return new Cuboid(relation.cube().time().grain(), keysAndInputs, List.of(Measure.COUNT_ALL));
    }
    return new Cuboid(relation.cube().time().grain(), fields, measures);
  }

  private List<RexNode> others(List<RexNode> keys, List<Tally> tallies) {
    List<RexNode> others = new ArrayList<>(keys);
    tallies.stream().map(Tally::filter).filter(Objects::nonNull).forEach(others::add);
    relation.joins().forEach(joined -> others.addAll(joined.conditions()));
    return others;
  }

  Groups scan(List<RexNode> keys, List<Tally> tallies) {
    return scan(keys, tallies, 0);
  }

  /** Reads totals per key, and not counters, from the segments of at most so many events. */
  Groups scan(List<RexNode> keys, List<Tally> tallies, long totalsUpTo) {
    List<Groups> whole = new ArrayList<>();
    scan(keys, tallies, totalsUpTo, Delivery.WHOLE, whole::add);
    return whole.get(0);
  }

  /** Gives groups in lots, so that any number fits in memory. A group may be in several. */
  void scanInLots(List<RexNode> keys, List<Tally> tallies, Consumer<Groups> consumer) {
    scan(
        keys,
        tallies,
        0,
        Delivery.IN_LOTS,
        groups -> {
          consumer.accept(groups);
          return true;
        });
  }

  /** The same, starting with a few row groups, for as long as the consumer returns true. */
  void scanInSteps(List<RexNode> keys, List<Tally> tallies, Predicate<Groups> consumer) {
    scan(keys, tallies, 0, Delivery.EARLY_AND_IN_LOTS, consumer);
  }

  private void scan(
      List<RexNode> keys,
      List<Tally> tallies,
      long totalsUpTo,
      Delivery delivery,
      Predicate<Groups> consumer) {
    Cube cube = relation.cube();
    Cuboid need = need(keys, tallies);
    Refusals.checkStored(cube, need);
    List<Segment> segments = access.segments().apply(cube);
    TimeExpressions time =
        new TimeExpressions(relation.conditions(), others(keys, tallies), interpreter);
    Routing routing = new Routing(cube, segments, need, totalsUpTo, time, access.reader());
    Scan scan = compile(keys, tallies);
    PartialKeys partials =
        access.cachePartials() && leading == null
            ? ScanSignature.of(relation, keys, tallies, time, interpreter)
            : PartialKeys.NONE;

    Map<Cuboid, Long> rowsRead = new HashMap<>();
    Predicate<Groups> counted =
        groups -> {
          access.checkGroups(groups.size());
          groups.rowsRead().forEach((cuboid, rows) -> rowsRead.merge(cuboid, rows, Long::sum));
          return consumer.test(groups);
        };
    for (List<Read> step :
        delivery == Delivery.EARLY_AND_IN_LOTS
            ? routing.readsInSteps()
            : List.of(routing.reads())) {
      if (!access.scanner().run(scan, step, partials, delivery != Delivery.WHOLE, counted)) {
        break;
      }
    }
    access.trace().read(cube, routing.routes(rowsRead), routing.needs());
    if (!segments.isEmpty() && !time.parts().isEmpty()) {
      GrainCuts cuts = new GrainCuts(cube, segments, interpreter);
      time.parts().stream()
          .flatMap(part -> cuts.warning(part).stream())
          .findFirst()
          .ifPresent(access.trace()::warn);
    }
  }

  private Scan compile(List<RexNode> keys, List<Tally> tallies) {
    List<RexNode> conditions = new ArrayList<>(relation.conditions());
    // Routing has applied most of a condition on time, so it goes last, when the fewest rows are
    // left.
    conditions.sort(
        Comparator.comparing(
            condition -> CubeRelation.inputs(condition).get(CubeRelation.TIME_INPUT)));
    List<RexNode> own = takeWithin(conditions, relation.fields().size());
    List<Attachment> attachments = new ArrayList<>();
    for (CubeRelation.Joined joined : relation.joins()) {
      attachments.add(
          JoinMatcher.attach(
              joined,
              joined.outer() ? joined.conditions() : takeWithin(conditions, joined.end()),
              interpreter));
    }
    return new Scan(
        relation.fields(),
        compile(own),
        attachments,
        compile(conditions),
        leading,
        compile(keys),
        tallies.stream()
            .map(
                tally ->
                    new Scan.Tally(
                        tally.measure,
                        tally.filter == null ? null : compile(tally.filter),
                        tally.input))
            .toList(),
        access.checkCancelled());
  }

  /** Removes and gives the conditions that read only the first columns of the scanned row. */
  private static List<RexNode> takeWithin(List<RexNode> conditions, int columns) {
    List<RexNode> within =
        conditions.stream()
            .filter(condition -> CubeRelation.inputs(condition).length() <= columns)
            .toList();
    conditions.removeAll(within);
    return within;
  }

  private List<Computed> compile(List<RexNode> expressions) {
    return expressions.stream().map(this::compile).toList();
  }

  private Computed compile(RexNode expression) {
    return compiled.computeIfAbsent(
        expression,
        node ->
            new Computed(
                CubeRelation.inputs(node).asList(),
                interpreter.compile(node),
                relation.plainField(node),
                ListedValues.of(node, relation, interpreter)));
  }
}
