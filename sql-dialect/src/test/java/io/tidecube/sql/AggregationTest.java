package io.tidecube.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidecube.sql.aggregate.Aggregation;
import io.tidecube.sql.aggregate.Aggregator;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AggregationTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "count(*)",
        "count(i)",
        "count(DISTINCT i)",
        "sum(i)",
        "sum(DISTINCT n)",
        "sum(f)",
        "avg(b)",
        "avg(ts - d)",
        "min(s)",
        "bool_and(ok)",
        "stddev(n)",
        "var_pop(f)",
        "string_agg(k, ',' ORDER BY id)",
        "array_agg(i)",
        "percentile_cont(0.3) WITHIN GROUP (ORDER BY n)",
        "percentile_disc(0.8) WITHIN GROUP (ORDER BY s DESC)",
        "mode() WITHIN GROUP (ORDER BY i)",
        "approx_count_distinct(s)",
        "approx_percentile(n, 0.9)",
        "intersect_count(i, k, ARRAY['a', 'b'])"
      })
  void aWeightIsTheSameAsRepeatingTheRow(String sql) {
    RelNode node = Samples.PLANNER.plan("SELECT " + sql + " FROM t").root();
    while (!(node instanceof Aggregate)) {
      node = node.getInput(0);
    }
    AggregateCall call = ((Aggregate) node).getAggCallList().get(0);
    Aggregation aggregation = Aggregation.of(call, node.getInput(0).getRowType());
    Aggregator weighted = aggregation.newAggregator(() -> {});
    Aggregator repeated = aggregation.newAggregator(() -> {});
    Aggregator once = aggregation.newAggregator(() -> {});
    SplittableRandom random = new SplittableRandom(3);
    for (Object[] row : Samples.interpreter(ZoneOffset.UTC).run(node.getInput(0))) {
      Object[] arguments = call.getArgList().stream().map(column -> row[column]).toArray();
      int times = random.nextInt(1, 30);
      weighted.add(arguments, times);
      once.add(arguments, 1);
      IntStream.range(0, times).forEach(unused -> repeated.add(arguments, 1));
    }
    assertThat(answer(weighted).differenceFrom(answer(repeated))).isEmpty();
    if (aggregation.ignoresDuplicates()) {
      assertThat(once.result()).isEqualTo(repeated.result());
    }
  }

  private static Answer answer(Aggregator aggregator) {
    return new Answer(List.of(), List.of(List.of(aggregator.result())));
  }

  @Test
  void theAddedAggregatesAreExactOnPlainRows() {
    assertThat(
            Samples.firstRow(
                "SELECT approx_count_distinct(s), approx_percentile(n, 0.9), percentile(i, 0), percentile_approx(f, '1') FROM t"))
        .isEqualTo(
            Samples.firstRow(
                "SELECT count(DISTINCT s), percentile_disc(0.9) WITHIN GROUP (ORDER BY n::float8), min(i), max(f) FROM t"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          action, ARRAY['view', 'buy']; 1
          action, ARRAY['view', 'buy|cart']; 2
          action, ARRAY['view', 'view']; 3
          action, ARRAY['view', 'absent']; 0
          action, ARRAY['view', NULL]; 0
          action, '{}'; 0
          day, ARRAY['2024-01-01', '2024-01-02']; 2
          day::timestamptz, ARRAY[DATE '2024-01-02']; 2
          extract(day from day), ARRAY[1.0, 2]; 2
          """)
  void intersectCountCountsValuesSeenWithEveryElement(String arguments, String count) {
    String visits =
        """
        (VALUES ('ann', 'view', DATE '2024-01-01'), ('ann', 'buy', '2024-01-02'), ('bo', 'view', '2024-01-01'),
          ('bo', 'cart', '2024-01-02'), ('cy', 'view', '2024-01-01'), ('di', NULL, NULL),
          (NULL, 'view', '2024-01-01'), (NULL, 'buy', '2024-01-02')) v(user, action, day)""";
    assertThat(Samples.firstRow("SELECT intersect_count(user, " + arguments + ") FROM " + visits))
        .isEqualTo(count);
  }

  @Test
  void totalsAreFinishedInTheResultType() {
    assertThat(Aggregation.sum(BigDecimal.TEN, 4, SqlType.BIGINT)).isEqualTo(10L);
    assertThat(Aggregation.sum(BigDecimal.ZERO, 0, SqlType.NUMERIC)).isNull();
    assertThat(Aggregation.average(BigDecimal.TEN, 4))
        .isEqualTo(new BigDecimal("2.5000000000000000"));
    assertThatThrownBy(() -> Aggregation.sum(new BigDecimal("1e19"), 1, SqlType.BIGINT))
        .hasMessage("bigint out of range");
  }
}
