package io.tidecube.measure;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import io.tidecube.testing.RandomValues;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TopNCounterTest {
  private static final Field ITEM = new Field(1, "item", ColumnType.VARCHAR);
  private static final Field SIZE = new Field(2, "size", ColumnType.INTEGER);
  private static final List<ColumnType> WEIGHT_TYPES =
      List.of(
          ColumnType.INTEGER,
          ColumnType.DOUBLE,
          ColumnType.decimal(12, 2),
          ColumnType.decimal(38, 6));

  @Test
  void boundsHoldAndProofsAreRightForAnyMergeTree() {
    int provenDespiteTruncation = 0;
    int unproven = 0;
    for (int seed = 0; seed < 600; seed++) {
      Random random = new Random(seed);
      ColumnType type = WEIGHT_TYPES.get(seed % WEIGHT_TYPES.size());
      Measure measure =
          Measure.counter(
              List.of(ITEM, SIZE),
              Measure.of(Measure.Kind.SUM, new Field(3, "w", type)),
              1 + random.nextInt(30));
      List<Object[]> rows = rows(random, type);
      int groups = 1 + random.nextInt(2);
      Leaders leaders =
          (Leaders) MergeLaws.throughRandomTree(measure, rows, groups, random).finish(0);
      Map<List<Object>, BigDecimal> truth = new HashMap<>();
      for (int row = 0; row < rows.size(); row += groups) {
        BigDecimal weight = decimal(rows.get(row)[2]);
        List<Object> key = Arrays.asList(rows.get(row)[0], rows.get(row)[1]);
        BigDecimal before = truth.get(key);
        truth.put(key, before == null ? weight : weight == null ? before : before.add(weight));
      }
      for (Leaders.Ranked ranked : leaders.all().keys()) {
        assertThat(truth).containsKey(ranked.key());
        assertThat(Objects.requireNonNullElse(truth.get(ranked.key()), BigDecimal.ZERO))
            .as("seed %d", seed)
            .isBetween(decimal(ranked.atLeast()), decimal(ranked.atMost()));
      }
      for (int n : new int[] {1, 3, 10, 1000}) {
        for (boolean nullsFirst : new boolean[] {false, true}) {
          Leaders.Ranking ranking = leaders.first(n, nullsFirst);
          if (ranking.proven()) {
            assertIsRight(ranking, truth, n, nullsFirst, seed);
            provenDespiteTruncation += leaders.all().proven() ? 0 : 1;
          } else {
            unproven++;
          }
        }
      }
    }
    assertThat(provenDespiteTruncation).isGreaterThan(200);
    assertThat(unproven).isGreaterThan(200);
  }

  /** Every key that some way of breaking ties would put among the first n is there, exactly. */
  private static void assertIsRight(
      Leaders.Ranking ranking,
      Map<List<Object>, BigDecimal> truth,
      int n,
      boolean nullsFirst,
      int seed) {
    Comparator<BigDecimal> order =
        nullsFirst
            ? Comparator.nullsFirst(Comparator.<BigDecimal>reverseOrder())
            : Comparator.nullsLast(Comparator.<BigDecimal>reverseOrder());
    for (Leaders.Ranked ranked : ranking.keys()) {
      assertThat(order.compare(decimal(ranked.total()), truth.get(ranked.key())))
          .as("seed %d", seed)
          .isZero();
    }
    List<BigDecimal> totals = truth.values().stream().sorted(order).limit(n).toList();
    List<List<Object>> leading =
        truth.keySet().stream()
            .filter(key -> order.compare(truth.get(key), totals.get(totals.size() - 1)) <= 0)
            .toList();
    assertThat(ranking.keys().stream().map(Leaders.Ranked::key))
        .as("seed %d", seed)
        .containsAll(leading);
  }

  /** Skewed or flat keys, with or without refunds, zeros, ties and NULLs. */
  private static List<Object[]> rows(Random random, ColumnType type) {
    double skew = random.nextInt(3) == 0 ? 1 : 5;
    int keys = 2 + random.nextInt(80);
    double nullChance = new double[] {0, 0.05, 0.7}[random.nextInt(3)];
    int least = new int[] {1, 1, 0, -3, -9}[random.nextInt(5)];
    int spread = random.nextBoolean() ? 1 : 10;
    List<Object[]> rows = new ArrayList<>();
    for (int row = 2 + random.nextInt(600); row > 0; row--) {
      int key = (int) (Math.pow(random.nextDouble(), skew) * keys);
      long weight = (long) least + random.nextInt(spread);
      Object boxed =
          switch (type.kind()) {
            case DOUBLE -> (Object) (weight / 4.0);
            case DECIMAL -> BigDecimal.valueOf(weight, type.scale());
            default -> (Object) weight;
          };
      rows.add(
          new Object[] {
            key / 2 == 1 ? null : RandomValues.nth(ColumnType.VARCHAR, key / 2),
            key % 2 == 0 ? null : Long.valueOf(-1),
            random.nextDouble() < nullChance ? null : boxed
          });
    }
    return rows;
  }

  @Test
  void anUnlistedKeyLiesWithinTheBoundForAllOfThem() {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      long[] truth = new long[60];
      TopNSummary summary = new TopNSummary();
      TopNCounter counter = new TopNCounter(false);
      for (int segment = 0; segment < 8; segment++) {
        counter.clear();
        counter.merge(0, summary);
        for (int event = 0; event < 50; event++) {
          int key = random.nextInt(truth.length);
          long weight = random.nextInt(20) - 8L;
          truth[key] += weight;
          counter.offer(0, key, weight);
        }
        counter.summarize(0, 10, summary);
      }
      Set<Integer> listed =
          Arrays.stream(summary.keys, 0, summary.size).boxed().collect(Collectors.toSet());
      assertThat(listed).hasSize(10);
      IntStream.range(0, truth.length)
          .filter(key -> !listed.contains(key))
          .forEach(
              key ->
                  assertThat(truth[key])
                      .isBetween(-summary.unlisted.below(), summary.unlisted.above()));
    }
  }

  @Test
  void quickselectAgreesWithSorting() {
    Random random = new Random(1);
    for (int trial = 0; trial < 500; trial++) {
      int spread = random.nextInt(64);
      long[] values =
          random.longs(1 + random.nextInt(2000)).map(value -> value >> spread).toArray();
      int n = 1 + random.nextInt(values.length);
      long expected = Arrays.stream(values).sorted().toArray()[values.length - n];
      assertThat(Quickselect.greatest(values, values.length, n)).isEqualTo(expected);
    }
  }

  @Test
  void aTotalPast64BitsProvesNothing() {
    Measure measure =
        Measure.counter(
            List.of(ITEM), Measure.of(Measure.Kind.SUM, new Field(3, "w", ColumnType.BIGINT)), 10);
    List<Object[]> rows = Collections.nCopies(3, new Object[] {"a", 4_000_000_000_000_000_000L});
    Leaders leaders =
        (Leaders) MergeLaws.throughRandomTree(measure, rows, 1, new Random(1)).finish(0);
    assertThat(leaders.overflowed()).isTrue();
    assertThat(leaders.first(1, false).proven()).isFalse();
  }

  private static BigDecimal decimal(Object number) {
    return number == null ? null : new BigDecimal(number.toString());
  }
}
