package io.tidecube.query.pushdown;

import static java.util.Objects.requireNonNull;

import io.tidecube.column.Field;
import io.tidecube.cube.Cube;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.measure.Distribution;
import io.tidecube.measure.IdSet;
import io.tidecube.measure.Measure;
import io.tidecube.measure.Measure.Kind;
import io.tidecube.query.scan.Arithmetic;
import io.tidecube.sql.Expression;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.aggregate.AggregateFunction;
import io.tidecube.sql.aggregate.Aggregation;
import io.tidecube.sql.aggregate.Aggregator;
import io.tidecube.sql.function.Calls;
import io.tidecube.sql.run.Interpreter;
import io.tidecube.sql.value.Casts;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Works out how to compute an aggregate call. A stored measure serves for its column; an aggregate
 * of dimensions is fed each value with its number of events; CASE is a mix of the two.
 */
final class Recipes {
  private final CubeRelation relation;
  private final Cube cube;
  private final Interpreter interpreter;
  private final Aggregation aggregation;
  private final AggregateFunction function;
  private final boolean distinct;
  private final List<RexNode> arguments;
  private final @Nullable RexNode filter;

  Recipes(CubeRelation relation, Aggregate aggregate, AggregateCall call, Interpreter interpreter) {
    this.relation = relation;
    this.interpreter = interpreter;
    cube = relation.cube();
    aggregation = Aggregation.of(call, aggregate.getInput().getRowType());
    function = aggregation.function();
    distinct = call.isDistinct();
    arguments = call.getArgList().stream().map(relation.columns()::get).toList();
    filter = call.hasFilter() ? relation.columns().get(call.filterArg) : null;
  }

  boolean isSketch() {
    return function == AggregateFunction.APPROX_COUNT_DISTINCT
        || function == AggregateFunction.APPROX_PERCENTILE;
  }

  /** The measure that the call simply is, if it is a plain SUM or COUNT(*). */
  Optional<Measure> plainTotal() {
    if (distinct || filter != null) {
      return Optional.empty();
    }
    if (function == AggregateFunction.COUNT
        && arguments.stream()
            .allMatch(argument -> argument instanceof RexLiteral literal && !literal.isNull())) {
      return Optional.of(Measure.COUNT_ALL);
    }
    return function == AggregateFunction.SUM
        ? Optional.ofNullable(relation.plainField(arguments.get(0)))
            .map(field -> Measure.of(Kind.SUM, field))
        : Optional.empty();
  }

  /** With {@code inLongs}, for raw events only, a scan may throw as {@link Arithmetic} does. */
  Recipe recipe(boolean inLongs) {
    Recipe ofSets = arguments.isEmpty() ? null : fromSetsOrSketches();
    if (ofSets != null) {
      return ofSets;
    }
    boolean mergeable =
        switch (function) {
          case COUNT, SUM, AVG -> !distinct;
          case MIN, MAX, BOOL_AND, BOOL_OR -> true;
          default -> false;
        };
    List<Term> terms =
        mergeable && !arguments.isEmpty()
            ? Branch.of(filter, arguments.get(0)).stream()
                .flatMap(branch -> terms(branch, inLongs).stream())
                .toList()
            : List.of(ofDimensions(filter, arguments, null));
    return new Recipe(terms, () -> aggregation.newAggregator(interpreter.checkCancelled()));
  }

  /** Null if the call is of another kind, or can be computed from dimensions. */
  private @Nullable Recipe fromSetsOrSketches() {
    List<Kind> kinds =
        switch (function) {
          case COUNT -> distinct ? List.of(Kind.COUNT_DISTINCT) : List.of();
          case INTERSECT_COUNT -> List.of(Kind.COUNT_DISTINCT);
          case APPROX_COUNT_DISTINCT -> List.of(Kind.APPROX_COUNT_DISTINCT, Kind.COUNT_DISTINCT);
          case APPROX_PERCENTILE -> distinct ? List.of() : List.of(Kind.PERCENTILE);
          default -> List.of();
        };
    List<Branch> branches = kinds.isEmpty() ? List.of() : Branch.of(filter, arguments.get(0));
    boolean percentile = function == AggregateFunction.APPROX_PERCENTILE;
    List<RexNode> values =
        branches.stream()
            .map(branch -> percentile ? Multiples.uncast(branch.value()) : branch.value())
            .distinct()
            .toList();
    Field field = values.size() == 1 ? relation.plainField(values.get(0)) : null;
    if (field == null || relation.keys().contains(field)) {
      return null;
    }
    Optional<Measure> stored =
        kinds.stream().flatMap(kind -> stored(kind, field).stream()).findFirst();
    if (stored.isEmpty()) {
      if (!percentile && isTopNKey(field)) {
        return null;
      }
      throw Refusals.missingMeasure(cube, describe(), Measure.of(kinds.get(0), field));
    }
    RexNode condition = Branch.any(branches);
    if (function == AggregateFunction.INTERSECT_COUNT) {
      return Intersections.recipe(
          stored.get(), condition, arguments.get(1), interpreter.constant(arguments.get(2)));
    }
    Function<Object, @Nullable Object> finish =
        percentile
            ? percentile()
            : result -> result instanceof IdSet ids ? (Object) ids.count() : result;
    Term term =
        new Term(
            List.of(),
            condition,
            List.of(stored.get()),
            (aggregator, splits, results) ->
                aggregator.add(new Object[] {finish.apply(requireNonNull(results[0]))}, 1));
    return new Recipe(List.of(term), OnlyValue::new);
  }

  private Function<Object, @Nullable Object> percentile() {
    if (!CubeRelation.inputs(arguments.get(1)).isEmpty()) {
      throw new TidecubeException(
          ErrorCode.INVALID_QUERY,
          "The fraction of a percentile must be a constant, such as 0.95.");
    }
    if (interpreter.constant(arguments.get(1)) instanceof Double fraction) {
      Aggregation.checkFraction(fraction);
      return result -> ((Distribution) result).percentile(fraction);
    }
    return result -> null;
  }

  private Term ofArithmetic(Branch branch, ScaledArithmetic arithmetic) {
    return new Term(
        List.of(),
        branch.condition(),
        measuresFor(arithmetic.asField()),
        arithmetic.unscaled(),
        (aggregator, splits, results) -> {
          if (results[0] != null) {
            addMultiple(aggregator, 1L, results);
          }
        });
  }

  private List<Term> terms(Branch branch, boolean inLongs) {
    RexNode value = branch.value();
    ScaledArithmetic arithmetic =
        (inLongs
                && value instanceof RexCall
                && (function == AggregateFunction.SUM || function == AggregateFunction.AVG))
            ? ScaledArithmetic.of(value, relation)
            : null;
    if (arithmetic != null) {
      return List.of(ofArithmetic(branch, arithmetic));
    }
    List<Field> others = nonDimensions(List.of(value));
    Field named = relation.plainField(Multiples.uncast(value));
    Field field = others.size() == 1 ? others.get(0) : named;
    boolean fromKeys =
        others.isEmpty()
            || (aggregation.ignoresDuplicates() && others.stream().allMatch(this::isTopNKey));
    if (fromKeys
        && (named == null
            || measuresFor(named).stream()
                .anyMatch(measure -> !relation.measures().contains(measure)))) {
      return List.of(ofDimensions(branch.condition(), List.of(value), null));
    }
    if (field == null) {
      throw Refusals.needsEvents(cube, describe(), others);
    }
    if (value instanceof RexCall call
        && call.isA(SqlKind.COALESCE)
        && call.getOperands().size() == 2
        && field.equals(relation.plainField(Multiples.uncast(call.getOperands().get(0))))) {
      return List.of(
          ofMeasure(new Branch(branch.condition(), call.getOperands().get(0)), field),
          ofDimensions(
              branch.condition(),
              call.getOperands().subList(1, 2),
              required(Measure.of(Kind.COUNT, field))));
    }
    return List.of(ofMeasure(branch, field));
  }

  private List<Measure> measuresFor(Field field) {
    List<Kind> kinds =
        switch (function) {
          case COUNT -> List.of(Kind.COUNT);
          case SUM -> List.of(Kind.SUM);
          case AVG -> List.of(Kind.SUM, Kind.COUNT);
          case MIN, BOOL_AND -> List.of(Kind.MIN);
          default -> List.of(Kind.MAX);
        };
    return kinds.stream().map(kind -> Measure.of(kind, field)).toList();
  }

  private Term ofMeasure(Branch branch, Field field) {
    RexNode value = branch.value();
    boolean plain = field.equals(relation.plainField(Multiples.uncast(value)));
    boolean extreme = aggregation.ignoresDuplicates();
    RexNode factor =
        extreme
            ? null
            : Multiples.factor(value, relation.fields().indexOf(field), field.type(), interpreter);
    if (!plain && factor == null) {
      throw Refusals.needsEvents(cube, describe(), List.of(field));
    }
    List<Measure> measures = measuresFor(field).stream().map(this::required).toList();
    if (extreme) {
      SqlType type = Calls.typeOf(value);
      return new Term(
          List.of(),
          branch.condition(),
          measures,
          (aggregator, splits, results) ->
              aggregator.add(
                  new Object[] {Casts.cast(results[0], type, interpreter.session())}, 1));
    }
    Operands operands = new Operands(branch, List.of(factor == null ? Calls.integer(1) : factor));
    return new Term(
        operands.splits,
        branch.condition(),
        measures,
        (aggregator, splits, results) -> {
          boolean any = results[0] != null && !results[0].equals(0L);
          Object times = any ? operands.values(splits)[0] : null;
          if (times != null) {
            addMultiple(aggregator, times, results);
          }
        });
  }

  private void addMultiple(Aggregator aggregator, Object factor, @Nullable Object[] results) {
    Object first = requireNonNull(results[0]);
    if (function == AggregateFunction.COUNT) {
      aggregator.add(new Object[] {factor}, (Long) first);
      return;
    }
    Object total = Multiples.multiply(first, factor);
    aggregator.add(new Object[] {total}, 1);
    long count = function == AggregateFunction.AVG ? (Long) requireNonNull(results[1]) : 1;
    if (count > 1) {
      // The total stood for one value. Zeros make up the rest of the count.
      aggregator.add(
          new Object[] {total instanceof Double ? (Object) 0.0 : BigDecimal.ZERO}, count - 1);
    }
  }

  /** Feeds values of dimensions once for each event, less those that {@code except} counts. */
  private Term ofDimensions(
      @Nullable RexNode condition, List<RexNode> values, @Nullable Measure except) {
    List<Field> others = nonDimensions(values);
    boolean weighted = !aggregation.ignoresDuplicates() || except != null;
    if (!others.isEmpty() && (weighted || !others.stream().allMatch(this::isTopNKey))) {
      throw Refusals.needsEvents(cube, describe(), others);
    }
    Branch branch = new Branch(condition, Calls.integer(1));
    Operands operands = new Operands(branch, values);
    if (!weighted && !operands.splits.isEmpty()) {
      // Without a count, totals per key can serve too. A last split tells where the filter passed.
      return new Term(
          CubeRelation.concat(operands.splits, List.of(branch.guard(branch.value()))),
          null,
          List.of(),
          (aggregator, splits, results) -> {
            if (splits[splits.length - 1] != null) {
              aggregator.add(operands.values(splits), 1);
            }
          });
    }
    return new Term(
        operands.splits,
        condition,
        except == null ? List.of(Measure.COUNT_ALL) : List.of(Measure.COUNT_ALL, except),
        (aggregator, splits, results) -> {
          long events =
              (Long) requireNonNull(results[0])
                  - (except == null ? 0 : (Long) requireNonNull(results[1]));
          if (events > 0) {
            aggregator.add(operands.values(splits), events);
          }
        });
  }

  /** Expressions whose values a term needs. Only those that vary split its groups. */
  private final class Operands {
    final List<RexNode> splits = new ArrayList<>();
    private final List<Expression> values = new ArrayList<>();

    Operands(Branch branch, List<RexNode> expressions) {
      for (RexNode expression : expressions) {
        int split = splits.size();
        if (CubeRelation.inputs(expression).isEmpty()) {
          values.add(interpreter.compile(expression));
        } else {
          splits.add(branch.guard(expression));
          values.add(row -> row[split]);
        }
      }
    }

    @Nullable Object[] values(@Nullable Object[] splitValues) {
      @Nullable Object[] all = new Object[values.size()];
      for (int i = 0; i < all.length; i++) {
        all[i] = values.get(i).evaluate(splitValues);
      }
      return all;
    }
  }

  private Optional<Measure> stored(Kind kind, Field field) {
    return relation.measures().stream()
        .filter(measure -> measure.kind() == kind && measure.inputs().equals(List.of(field)))
        .findFirst();
  }

  private Measure required(Measure measure) {
    if (!relation.measures().contains(measure)) {
      throw Refusals.missingMeasure(cube, describe(), measure);
    }
    return measure;
  }

  private List<Field> nonDimensions(List<RexNode> values) {
    return relation.fieldsOf(values).stream()
        .filter(field -> !relation.keys().contains(field))
        .toList();
  }

  private boolean isTopNKey(Field field) {
    return cube.rollups().stream().anyMatch(root -> root.keys().contains(field));
  }

  private String describe() {
    Field field = relation.plainField(arguments.get(0));
    return function.name()
        + "("
        + (distinct ? "DISTINCT " : "")
        + (field == null ? "..." : field.name())
        + ")";
  }

  /** Holds the one result that a group gets. */
  private static final class OnlyValue implements Aggregator {
    private @Nullable Object value;

    @Override
    public void add(@Nullable Object[] arguments, long times) {
      value = arguments[0];
    }

    @Override
    public @Nullable Object result() {
      return value;
    }
  }
}
