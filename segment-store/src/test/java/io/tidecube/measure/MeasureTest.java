package io.tidecube.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.column.Selection;
import io.tidecube.kernel.GroupedRows;
import io.tidecube.measure.Measure.Kind;
import io.tidecube.testing.RandomValues;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Every measure gives the right result, and the same one however its input is split and merged. */
class MeasureTest {
  private static final double[] FRACTIONS = {0, 0.01, 0.25, 0.5, 0.95, 0.999, 1};

  private final Random random = new Random(1);

  static List<ColumnType> types() {
    return RandomValues.TYPES;
  }

  static List<ColumnType> numericTypes() {
    return types().stream().filter(ColumnType::numeric).toList();
  }

  @ParameterizedTest
  @MethodSource("types")
  void countsAndExtremes(ColumnType type) {
    for (List<Object> values : samples(type, 50)) {
      assertLaws(
          measure(Kind.COUNT, type),
          values,
          result -> result,
          (got, group) -> assertThat(got).isEqualTo((long) group.size()));
      assertLaws(
          measure(Kind.MIN, type),
          values,
          result -> result,
          (got, group) ->
              assertThat(got).isEqualTo(group.stream().min(RandomValues::compare).orElse(null)));
      assertLaws(
          measure(Kind.MAX, type),
          values,
          result -> result,
          (got, group) ->
              assertThat(got).isEqualTo(group.stream().max(RandomValues::compare).orElse(null)));
    }
  }

  @Test
  void countOfAllRowsIncludesNulls() {
    List<Object[]> rows = Collections.nCopies(1000, new Object[0]);
    assertThat(MergeLaws.throughRandomTree(Measure.COUNT_ALL, rows, 4, random).finish(3))
        .isEqualTo(250L);
  }

  @ParameterizedTest
  @MethodSource("numericTypes")
  void sumsAreExactPast64Bits(ColumnType type) {
    for (List<Object> values : samples(type, 8)) {
      assertLaws(
          measure(Kind.SUM, type),
          values,
          result -> result == null ? null : decimal(result),
          (got, group) ->
              assertThat(got)
                  .isEqualTo(
                      group.stream()
                          .map(MeasureTest::decimal)
                          .reduce(BigDecimal::add)
                          .map(BigDecimal::stripTrailingZeros)
                          .orElse(null)));
    }
  }

  @ParameterizedTest
  @CsvSource({"10, 300", "5000, 60000", "200000, 60000", "2000000, 40000", "2000000000, 9000"})
  void distinctIdsAreExactAsListsAndAsBitmaps(int dictionarySize, int count) {
    List<Object> ids =
        Stream.<Object>generate(
                () ->
                    random.nextInt(20) == 0 ? null : (Object) (long) random.nextInt(dictionarySize))
            .limit(count)
            .toList();
    assertLaws(
        measure(Kind.COUNT_DISTINCT, ColumnType.BIGINT),
        ids,
        result ->
            List.of(
                ((IdSet) result).count(),
                ((IdSet) result).toBitmap().stream().asLongStream().boxed().toList()),
        (got, group) ->
            assertThat(got)
                .isEqualTo(
                    List.of(
                        group.stream().distinct().count(),
                        group.stream().distinct().sorted().toList())));
  }

  @ParameterizedTest
  @MethodSource("types")
  void approximateDistinctCountsAreCloseAndUnchangedByMerging(ColumnType type) {
    Measure measure =
        new Measure(
            Kind.APPROX_COUNT_DISTINCT,
            List.of(new Field(1, "x", type)),
            Measure.DEFAULT_SKETCH_PRECISION);
    for (List<Object> values : samples(type, 30_000)) {
      assertLaws(
          measure,
          values,
          result -> result,
          (got, group) ->
              assertThat((Long) got)
                  .isCloseTo(group.stream().distinct().count(), withinPercentage(3)));
    }
  }

  @Test
  void theDefaultSketchHasAStandardErrorUnderOnePercent() {
    Measure measure =
        new Measure(
            Kind.APPROX_COUNT_DISTINCT,
            List.of(new Field(1, "x", ColumnType.BIGINT)),
            Measure.DEFAULT_SKETCH_PRECISION);
    int trials = 60;
    int count = 100_000;
    double squaredErrors = 0;
    for (long trial = 0; trial < trials; trial++) {
      Accumulator sketch = measure.newAccumulator();
      sketch.add(
          List.of(new LongColumn(LongStream.range(trial * count, (trial + 1) * count).toArray())),
          new GroupedRows(Selection.all(count), new int[count], 1));
      squaredErrors += Math.pow((Long) sketch.finish(0) / (double) count - 1, 2);
    }
    assertThat(Math.sqrt(squaredErrors / trials)).isLessThan(0.01);
  }

  @ParameterizedTest
  @MethodSource("numericTypes")
  void percentilesAreWithinOnePercentAndUnchangedByMerging(ColumnType type) {
    samples(type, 3000).forEach(values -> assertPercentiles(type, values));
  }

  @ParameterizedTest
  @CsvSource({"1", "2"})
  void aBucketsCountSurvivesAtAnySize(int values) {
    Measure measure = measure(Kind.PERCENTILE, ColumnType.BIGINT);
    Accumulator doubling = measure.newAccumulator();
    doubling.add(
        List.of(new LongColumn(new long[] {7, -7})),
        new GroupedRows(Selection.all(values), new int[values], 1));
    GroupedRows one = new GroupedRows(Selection.all(1), new int[1], 1);

    for (long count = 2; count < 1L << 40; count *= 2) {
      doubling.merge(doubling.write(one.selection()), one);
      Map<Integer, Long> counts = new HashMap<>();
      ((Distribution) doubling.finish(0))
          .forEach((bucket, each) -> counts.merge(bucket, each, Long::sum));
      assertThat(counts.values()).containsExactlyElementsOf(Collections.nCopies(values, count));
    }
  }

  @Test
  void percentilesReachTheEndsOfTheDoubles() {
    assertPercentiles(
        ColumnType.DOUBLE,
        List.of(
            -Double.MAX_VALUE,
            -1e-300,
            0.0,
            Double.MIN_NORMAL,
            1.0,
            1.0,
            1.0,
            1e300,
            Double.MAX_VALUE));
  }

  private void assertPercentiles(ColumnType type, List<Object> values) {
    assertLaws(
        measure(Kind.PERCENTILE, type),
        values,
        result -> Arrays.stream(FRACTIONS).mapToObj(((Distribution) result)::percentile).toList(),
        (got, group) -> {
          double[] sorted =
              group.stream()
                  .mapToDouble(value -> ((Number) value).doubleValue())
                  .sorted()
                  .toArray();
          for (int i = 0; i < FRACTIONS.length; i++) {
            Double estimate = (Double) ((List<?>) got).get(i);
            if (sorted.length == 0) {
              assertThat(estimate).isNull();
            } else {
              double truth = sorted[Math.max(0, (int) Math.ceil(FRACTIONS[i] * sorted.length) - 1)];
              assertThat(estimate).isCloseTo(truth, within(Math.abs(truth) * 0.01));
            }
          }
        });
  }

  /** No values, only NULLs, a few values, and enough to outgrow any list form. */
  private List<List<Object>> samples(ColumnType type, int distinct) {
    return List.of(
        List.of(),
        values(type, 5, distinct, 1),
        values(type, 9, distinct, 0.3),
        values(type, Math.max(600, distinct / 2), distinct, 0.1));
  }

  private List<Object> values(ColumnType type, int count, int distinct, double nullChance) {
    return Stream.generate(() -> RandomValues.next(random, type, distinct, nullChance))
        .limit(count)
        .toList();
  }

  /** The check is given a group's result and its values that are not NULL. */
  private void assertLaws(
      Measure measure,
      List<Object> values,
      UnaryOperator<Object> comparable,
      BiConsumer<Object, List<Object>> check) {
    List<Object[]> rows = values.stream().map(value -> new Object[] {value}).toList();
    for (int groups : new int[] {1, 3}) {
      Accumulator whole = MergeLaws.whole(measure, rows, groups);
      List<Accumulator> trees =
          Stream.generate(() -> MergeLaws.throughRandomTree(measure, rows, groups, random))
              .limit(3)
              .toList();
      for (int group = 0; group < groups; group++) {
        Object result = comparable.apply(whole.finish(group));
        check.accept(
            result,
            IntStream.iterate(group, row -> row < values.size(), row -> row + groups)
                .mapToObj(values::get)
                .filter(Objects::nonNull)
                .toList());
        for (Accumulator tree : trees) {
          assertThat(comparable.apply(tree.finish(group))).isEqualTo(result);
        }
      }
    }
  }

  private static Measure measure(Kind kind, ColumnType type) {
    return Measure.of(kind, new Field(1, "x", type));
  }

  private static BigDecimal decimal(Object number) {
    return new BigDecimal(number.toString()).stripTrailingZeros();
  }
}
