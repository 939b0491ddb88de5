package io.tidecube.query.pushdown;

import io.tidecube.catalog.LookupSnapshot;
import io.tidecube.column.Field;
import io.tidecube.cube.Cube;
import io.tidecube.cube.FlatTable;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.query.routing.Routing;
import io.tidecube.segment.Segment;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.function.Calls;
import io.tidecube.sql.run.Interpreter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Replaces joins to lookups, on keys that are not dimensions, with the lookup columns that
 * ingestion filled by the same joins. A key matches at most one row, so the events stay the same.
 */
final class FlatJoins {
  /** A lookup column that stands in for part of a join. */
  private record Reliance(LookupSnapshot lookup, Field field, FlatTable.Join join) {}

  private final CubeAccess access;
  private final Set<Reliance> reliances = new LinkedHashSet<>();
  private CubeRelation relation;

  private FlatJoins(CubeRelation relation, CubeAccess access) {
    this.relation = relation;
    this.access = access;
  }

  /**
   * The aggregate's input without such joins, or null if it has none.
   *
   * @throws TidecubeException if the columns are out of date for events in the query's range
   */
  static @Nullable CubeRelation replace(
      Aggregate aggregate, CubeRelation input, CubeAccess access, Interpreter interpreter) {
    Set<Integer> used = RelOptUtil.getAllFields(aggregate);
    List<RexNode> columns = new ArrayList<>(input.columns());
    for (int column = 0; column < columns.size(); column++) {
      if (!used.contains(column)) {
        columns.set(column, Calls.nullOf(Calls.typeOf(columns.get(column))));
      }
    }
    FlatJoins flat = new FlatJoins(input.withColumns(columns), access);
    for (int join = 0; join < flat.relation.joins().size(); ) {
      join += flat.remove(flat.relation.joins().get(join)) ? 0 : 1;
    }
    if (flat.relation.joins().size() == input.joins().size()) {
      return null;
    }
    flat.reliances.forEach(reliance -> flat.checkCurrent(reliance, interpreter));
    return flat.relation;
  }

  private boolean remove(CubeRelation.Joined joined) {
    LookupSnapshot lookup = access.lookups().scannedBy(joined.relation());
    if (lookup == null) {
      return false;
    }
    Set<List<Field>> keys = new LinkedHashSet<>();
    relation.cube().flat().joins().values().stream()
        .filter(join -> join.lookup().equalsIgnoreCase(lookup.name()))
        .filter(join -> !relation.keys().containsAll(join.by()))
        .forEach(join -> keys.add(join.by()));
    return keys.stream().anyMatch(by -> remove(joined, lookup, by));
  }

  private boolean remove(CubeRelation.Joined joined, LookupSnapshot lookup, List<Field> by) {
    List<Field> key = lookup.lookup().key();
    List<RexNode> rest =
        new ArrayList<>(joined.outer() ? joined.conditions() : relation.conditions());
    for (int i = 0; i < key.size(); i++) {
      Set<Integer> sides =
          Set.of(relation.fields().indexOf(by.get(i)), joined.offset() + key.get(i).id());
      if (!rest.removeIf(condition -> equates(condition, sides))) {
        return false;
      }
    }
    List<Reliance> copies = new ArrayList<>();
    relation
        .cube()
        .flat()
        .joins()
        .forEach(
            (field, join) -> {
              if (join.lookup().equalsIgnoreCase(lookup.name()) && join.by().equals(by)) {
                copies.add(new Reliance(lookup, field, join));
              }
            });
    copies.sort(Comparator.comparing(copy -> !relation.keys().contains(copy.field)));
    // A column that every row has is NULL exactly where an event matches no row.
    Reliance witness =
        copies.stream()
            .filter(
                copy ->
                    lookup.historyOf(copy.join).filter(column -> !column.hasNulls()).isPresent())
            .findFirst()
            .orElse(null);

    List<CubeRelation.Joined> others = new ArrayList<>(relation.joins());
    others.remove(joined);
    List<RexNode> readers = new ArrayList<>(relation.columns());
    readers.addAll(rest);
    readers.addAll(joined.outer() ? relation.conditions() : List.of());
    others.forEach(other -> readers.addAll(other.conditions()));
    ImmutableBitSet read = RelOptUtil.InputFinder.bits(readers, null);

    List<Reliance> needed = new ArrayList<>();
    Map<Integer, RexNode> values = new HashMap<>();
    for (Field column : lookup.lookup().columns()) {
      int input = joined.offset() + column.id();
      if (!read.get(input)) {
        continue;
      }
      Reliance copy =
          copies.stream()
              .filter(each -> each.join.column().equalsIgnoreCase(column.name()))
              .findFirst()
              .orElse(null);
      if (copy != null) {
        needed.add(copy);
        values.put(input, reference(copy.field));
      } else if (key.contains(column) && witness != null) {
        needed.add(witness);
        RexNode own = Calls.cast(reference(by.get(key.indexOf(column))), SqlType.of(column.type()));
        values.put(input, joined.outer() ? new Branch(matched(witness), own).guard(own) : own);
      } else {
        return false;
      }
    }

    List<RexNode> conditions = relation.conditions();
    if (!joined.outer()) {
      if (witness == null) {
        return false;
      }
      needed.add(witness);
      conditions = CubeRelation.concat(List.of(matched(witness)), rest);
    } else if (!rest.isEmpty()) {
      if (witness == null) {
        return false;
      }
      needed.add(witness);
      RexNode on = matched(witness);
      for (RexNode condition : rest) {
        on =
            Branch.and(
                on,
                CubeRelation.replaceInputs(
                    condition, input -> values.getOrDefault(input.getIndex(), input)));
      }
      RexNode holds = on;
      values.replaceAll((input, value) -> new Branch(holds, value).guard(value));
    }
    reliances.addAll(needed);
    relation = without(joined, others, conditions, values);
    return true;
  }

  private static boolean equates(RexNode condition, Set<Integer> inputs) {
    return condition.isA(SqlKind.EQUALS)
        && ((RexCall) condition)
            .getOperands().stream()
                .map(PinnedLookups::inputNamedBy)
                .collect(Collectors.toSet())
                .equals(inputs);
  }

  private RexNode reference(Field field) {
    return new RexInputRef(relation.fields().indexOf(field), SqlType.of(field.type()).relType());
  }

  private RexNode matched(Reliance witness) {
    return Calls.call(
        SqlType.BOOLEAN, SqlStdOperatorTable.IS_NOT_NULL, List.of(reference(witness.field)));
  }

  /** Puts values in place of the join's columns, and closes the gap that they leave in the row. */
  private CubeRelation without(
      CubeRelation.Joined joined,
      List<CubeRelation.Joined> others,
      List<RexNode> conditions,
      Map<Integer, RexNode> values) {
    int width = joined.end() - joined.offset();
    Function<RexInputRef, RexNode> moved =
        input ->
            input.getIndex() >= joined.end()
                ? new RexInputRef(input.getIndex() - width, input.getType())
                : values.getOrDefault(input.getIndex(), input);
    UnaryOperator<List<RexNode>> move =
        nodes -> nodes.stream().map(node -> CubeRelation.replaceInputs(node, moved)).toList();
    return new CubeRelation(
        relation.cube(),
        relation.raw(),
        relation.fields(),
        move.apply(relation.columns()),
        move.apply(conditions),
        others.stream()
            .map(
                other ->
                    new CubeRelation.Joined(
                        other.relation(),
                        other.offset() - (other.offset() > joined.offset() ? width : 0),
                        other.outer(),
                        move.apply(other.conditions())))
            .toList());
  }

  private void checkCurrent(Reliance reliance, Interpreter interpreter) {
    Cube cube = relation.cube();
    TimeExpressions time = new TimeExpressions(relation.conditions(), List.of(), interpreter);
    Cuboid anyRow = new Cuboid(cube.time().grain(), List.of(), List.of());
    List<Segment> stale =
        access.segments().apply(cube).stream()
            .filter(segment -> !reliance.lookup.isCurrentIn(segment, reliance.field, reliance.join))
            .filter(
                segment ->
                    !new Routing(cube, List.of(segment), anyRow, 0, time, access.reader())
                        .reads()
                        .isEmpty())
            .toList();
    if (!stale.isEmpty()) {
      throw Refusals.staleLookup(cube, reliance.field, reliance.join, stale);
    }
  }
}
