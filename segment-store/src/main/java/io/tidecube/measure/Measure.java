package io.tidecube.measure;

import io.tidecube.column.Column;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Events;
import io.tidecube.column.Field;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One stored aggregate. A cube file's {@code sum(x)} is two of these: the sum and the count.
 *
 * @param parameter the precision of a sketch or the capacity of a counter, otherwise 0
 */
public record Measure(Kind kind, List<Field> inputs, int parameter) implements Serializable {
  public static final Measure COUNT_ALL = new Measure(Kind.COUNT, List.of(), 0);
  public static final int DEFAULT_SKETCH_PRECISION = 14;
  public static final int MIN_SKETCH_PRECISION = 4;
  public static final int MAX_SKETCH_PRECISION = 20;

  /** The kinds of measure, each with what {@link Accumulator#finish} gives. */
  public enum Kind {
    /** Events, or values that are not NULL: a Long. */
    COUNT,
    /** A Double for doubles, otherwise a BigDecimal; null for no values. */
    SUM,
    /** A boxed value, or null. */
    MIN,
    MAX,
    /** An {@link IdSet}. Its input column is of dictionary ids. */
    COUNT_DISTINCT,
    /** A Long. */
    APPROX_COUNT_DISTINCT,
    /** A {@link Distribution}. */
    PERCENTILE,
    /** A {@link Leaders}. The inputs are the key's columns and then the weight. */
    TOP_SUM,
    /** A {@link Leaders}. The inputs are the key's columns. */
    TOP_COUNT
  }

  /** One column of a stored state. The suffix tells it from the measure's other columns. */
  public record StateColumn(String suffix, ColumnType type) {}

  public Measure {
    inputs = List.copyOf(inputs);
  }

  public static Measure of(Kind kind, Field input) {
    return new Measure(kind, List.of(input), 0);
  }

  /** A counter of the keys with the greatest totals, where the total is a sum or COUNT_ALL. */
  public static Measure counter(List<Field> key, Measure total, int capacity) {
    List<Field> inputs = Stream.concat(key.stream(), total.inputs.stream()).toList();
    return new Measure(total.kind == Kind.SUM ? Kind.TOP_SUM : Kind.TOP_COUNT, inputs, capacity);
  }

  /** The same measure, but if it is a counter, one that drops no key when it is written. */
  public Measure uncapped() {
    return counter() ? new Measure(kind, inputs, Integer.MAX_VALUE) : this;
  }

  public boolean counter() {
    return kind == Kind.TOP_SUM || kind == Kind.TOP_COUNT;
  }

  /** The columns whose values a counter ranks. */
  public List<Field> counterKey() {
    return kind == Kind.TOP_SUM ? inputs.subList(0, inputs.size() - 1) : inputs;
  }

  /** What a counter ranks its keys by. */
  public Measure counterTotal() {
    return kind == Kind.TOP_SUM ? of(Kind.SUM, inputs.get(inputs.size() - 1)) : COUNT_ALL;
  }

  public List<StateColumn> state() {
    return switch (kind) {
      case COUNT -> List.of(new StateColumn("", ColumnType.BIGINT));
      case MIN, MAX -> List.of(new StateColumn("", inputType()));
      case SUM ->
          summedAsLongs()
              ? List.of(
                  new StateColumn("", ColumnType.BIGINT),
                  new StateColumn(" carry", ColumnType.BIGINT))
              : List.of(
                  new StateColumn(
                      "", inputType().heldAsBytes() ? ColumnType.BINARY : ColumnType.DOUBLE));
      case COUNT_DISTINCT, APPROX_COUNT_DISTINCT, PERCENTILE ->
          List.of(new StateColumn("", ColumnType.INTS));
      case TOP_SUM, TOP_COUNT -> List.of(new StateColumn("", ColumnType.BINARY));
    };
  }

  public Accumulator newAccumulator() {
    return switch (kind) {
      case COUNT -> new CountAccumulator();
      case SUM -> {
        if (summedAsLongs()) {
          yield new LongSumAccumulator(inputType().scale());
        }
        yield inputType().heldAsBytes()
            ? new WideSumAccumulator(inputType().scale())
            : new DoubleSumAccumulator();
      }
      case MIN, MAX ->
          inputType().heldAsBytes()
              ? new BytesExtremeAccumulator(inputType(), kind == Kind.MAX)
              : new LongExtremeAccumulator(inputType(), kind == Kind.MAX);
      case COUNT_DISTINCT -> new DistinctAccumulator();
      case APPROX_COUNT_DISTINCT -> new HyperLogLogAccumulator(parameter);
      case PERCENTILE -> new PercentileAccumulator(inputType());
      case TOP_SUM, TOP_COUNT -> new TopNAccumulator(this);
    };
  }

  /** The columns of a batch of events that {@link Accumulator#add} takes. */
  public List<Column> inputsFrom(Events events) {
    return inputs.stream()
        .map(
            field ->
                kind == Kind.COUNT_DISTINCT ? events.ids(field.id()) : events.values(field.id()))
        .toList();
  }

  private ColumnType inputType() {
    return inputs.get(0).type();
  }

  private boolean summedAsLongs() {
    return !inputType().heldAsBytes() && !inputType().equals(ColumnType.DOUBLE);
  }

  /** The measure as a cube file spells it, without its parameter. */
  @Override
  public String toString() {
    if (counter()) {
      List<Field> key = counterKey();
      return "top_n("
          + (key.size() == 1 ? names(key) : "(" + names(key) + ")")
          + ", "
          + counterTotal()
          + ")";
    }
    return kind.name().toLowerCase(Locale.ROOT)
        + "("
        + (inputs.isEmpty() ? "*" : names(inputs))
        + ")";
  }

  private static String names(List<Field> fields) {
    return fields.stream().map(Field::name).collect(Collectors.joining(", "));
  }
}
