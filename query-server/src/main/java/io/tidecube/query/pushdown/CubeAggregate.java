package io.tidecube.query.pushdown;

import static java.util.Objects.requireNonNull;

import io.tidecube.column.Selection;
import io.tidecube.query.pushdown.RelationScanner.Tally;
import io.tidecube.query.scan.Groups;
import io.tidecube.sql.aggregate.AggregateFunction;
import io.tidecube.sql.aggregate.Aggregation;
import io.tidecube.sql.aggregate.Aggregator;
import io.tidecube.sql.run.Interpreter;
import io.tidecube.sql.value.ValueOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Computes an Aggregate over a cube. Each grouping set is routed on its own, and takes one scan for
 * each way in which its terms split the groups; usually they do not, and one scan does it all.
 */
final class CubeAggregate {
  /** A term of the call at some position. */
  private record Placed(int call, Term term) {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Group(@Nullable Object[] keys, Aggregator[] aggregators) {}

  private final Aggregate aggregate;
  private final CubeRelation relation;
  private final RelationScanner scanner;
  private final CubeAccess access;
  private final List<Recipe> recipes = new ArrayList<>();
  private final Map<List<RexNode>, List<Placed>> termsBySplits = new LinkedHashMap<>();

  private @Nullable LeadingGroups leaders;

  CubeAggregate(
      Aggregate aggregate, CubeRelation relation, CubeAccess access, Interpreter interpreter) {
    this(aggregate, relation, access, interpreter, false);
  }

  private CubeAggregate(
      Aggregate aggregate,
      CubeRelation relation,
      CubeAccess access,
      Interpreter interpreter,
      boolean inLongs) {
    this.aggregate = aggregate;
    this.relation = relation;
    scanner = new RelationScanner(relation, access, interpreter);
    this.access = access;
    for (AggregateCall call : aggregate.getAggCallList()) {
      if (!Aggregation.isGrouping(call)) {
        Recipes cookbook = new Recipes(relation, aggregate, call, interpreter);
        Recipe recipe = cookbook.recipe(inLongs);
        recipe
            .terms()
            .forEach(
                term ->
                    termsBySplits
                        .computeIfAbsent(term.splits(), unused -> new ArrayList<>())
                        .add(new Placed(recipes.size(), term)));
        recipes.add(recipe);
        if (cookbook.isSketch()) {
          access.trace().approximate(List.of());
        }
      }
    }
    if (termsBySplits.isEmpty()) {
      termsBySplits.put(List.of(), List.of());
    }
  }

  List<Object[]> rows() {
    return rows(List.of());
  }

  /** Arithmetic is tried in longs, and done again by SQL's own rules if they overflow. */
  static List<Object[]> fromRaw(
      Aggregate aggregate,
      CubeRelation relation,
      @Nullable LeadingGroups wanted,
      CubeAccess access,
      Interpreter interpreter) {
    try {
      return new CubeAggregate(aggregate, relation.fromRaw(), access, interpreter, true)
          .rowsOf(wanted);
    } catch (ArithmeticException overflow) {
      return new CubeAggregate(aggregate, relation.fromRaw(), access, interpreter).rowsOf(wanted);
    }
  }

  /** At least the rows of these groups, or all for null. */
  List<Object[]> rowsOf(@Nullable LeadingGroups wanted) {
    leaders = termsBySplits.keySet().equals(Set.of(List.<RexNode>of())) ? wanted : null;
    return rows();
  }

  /** Takes more rows of the aggregate's input, in which all of the cube's columns are NULL. */
  List<Object[]> rows(List<Object[]> padded) {
    List<Object[]> rows = new ArrayList<>();
    for (ImmutableBitSet set : aggregate.getGroupSets()) {
      List<RexNode> keys = set.asList().stream().map(relation.columns()::get).toList();
      if (padded.isEmpty() && termsBySplits.keySet().equals(Set.of(List.<RexNode>of()))) {
        scan(keys, List.of(), this::newGroup, group -> rows.add(row(group, set)));
      } else {
        Map<List<?>, Group> groups = new LinkedHashMap<>();
        Function<@Nullable Object[], Group> find =
            values -> groups.computeIfAbsent(ValueOrder.rowKey(values), unused -> newGroup(values));
        if (keys.isEmpty()) {
          groups.put(List.of(), newGroup(new Object[0]));
        }
        termsBySplits
            .keySet()
            .forEach(
                splits -> scan(keys, splits, find, group -> access.checkGroups(groups.size())));
        addPadded(padded, set, groups);
        for (Group group : groups.values()) {
          access.checkCancelled().run();
          rows.add(row(group, set));
        }
      }
    }
    return rows;
  }

  private void scan(
      List<RexNode> keys,
      List<RexNode> splits,
      Function<@Nullable Object[], Group> groupOf,
      Consumer<Group> whenFed) {
    List<Placed> terms = requireNonNull(termsBySplits.get(splits));
    List<Tally> tallies =
        terms.stream().flatMap(placed -> tallies(placed.term)).distinct().toList();
    List<int[]> positions =
        terms.stream()
            .map(placed -> tallies(placed.term).mapToInt(tallies::indexOf).toArray())
            .toList();
    Consumer<Groups> feed =
        groups -> {
          @Nullable Object[] results = new Object[tallies.size()];
          int total = leaders == null ? -1 : tallies.indexOf(new Tally(leaders.total(), null));
          Selection needed =
              (leaders == null || total < 0)
                  ? Selection.all(groups.size())
                  : leaders.among(groups, total);
          for (int position = 0; position < needed.count(); position++) {
            if (position % 1024 == 0) {
              access.checkCancelled().run();
            }
            int number = needed.row(position);
            Group group = groupOf.apply(groups.keys(number, 0, keys.size()));
            @Nullable Object[] splitValues =
                groups.keys(number, keys.size(), keys.size() + splits.size());
            for (int tally = 0; tally < results.length; tally++) {
              results[tally] = groups.result(number, tally);
            }
            for (int i = 0; i < terms.size(); i++) {
              int[] wanted = positions.get(i);
              @Nullable Object[] own = new Object[wanted.length];
              for (int tally = 0; tally < own.length; tally++) {
                own[tally] = results[wanted[tally]];
              }
              terms.get(i).term.feed().into(group.aggregators[terms.get(i).call], splitValues, own);
            }
            whenFed.accept(group);
          }
        };
    if (splits.isEmpty()) {
      feed.accept(scanner.scan(keys, tallies));
    } else {
      // A split can have as many values as there are events, and its terms add up in any order.
      scanner.scanInLots(CubeRelation.concat(keys, splits), tallies, feed);
    }
  }

  /** An aggregator that merges sets or sketches is of a cube's column, so it is given nothing. */
  private void addPadded(List<Object[]> padded, ImmutableBitSet set, Map<List<?>, Group> groups) {
    List<AggregateCall> calls =
        aggregate.getAggCallList().stream().filter(call -> !Aggregation.isGrouping(call)).toList();
    List<Aggregation> plain =
        calls.stream()
            .map(call -> Aggregation.of(call, aggregate.getInput().getRowType()))
            .toList();
    for (Object[] row : padded) {
      access.checkCancelled().run();
      Object[] keys = set.asList().stream().map(column -> row[column]).toArray();
      Group group =
          groups.computeIfAbsent(
              ValueOrder.rowKey(keys),
              unused ->
                  new Group(
                      keys,
                      plain.stream()
                          .map(call -> call.newAggregator(access.checkCancelled()))
                          .toArray(Aggregator[]::new)));
      for (int i = 0; i < calls.size(); i++) {
        AggregateCall call = calls.get(i);
        Object[] arguments = call.getArgList().stream().map(column -> row[column]).toArray();
        boolean counts =
            arguments.length == 0
                || arguments[0] != null
                || plain.get(i).function() == AggregateFunction.ARRAY_AGG;
        if (counts && (!call.hasFilter() || Objects.equals(row[call.filterArg], true))) {
          group.aggregators[i].add(arguments, 1);
        }
      }
    }
  }

  private static Stream<Tally> tallies(Term term) {
    return term.measures().stream().map(measure -> new Tally(measure, term.filter(), term.input()));
  }

  private Group newGroup(@Nullable Object[] keys) {
    Aggregator[] aggregators = new Aggregator[recipes.size()];
    Arrays.setAll(aggregators, call -> recipes.get(call).newAggregator().get());
    return new Group(keys, aggregators);
  }

  private Object[] row(Group group, ImmutableBitSet set) {
    return Aggregation.row(aggregate, set, group.keys, group.aggregators);
  }
}
