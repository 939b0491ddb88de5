package io.tidecube.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidecube.segment.Level;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Queries over segments that were written under an earlier definition. */
class ChangedCubeTest {
  private static final Instant MAY = Instant.parse("2024-05-06T10:00:00Z");
  private static final Instant JUNE = Instant.parse("2024-06-06T10:00:00Z");
  private static final String FIRST =
      "columns: {a: varchar, b: varchar, n: integer}, dimensions: [a, b], measures: [sum(n), max(n)]";

  @TempDir Path folder;
  private TestStore store;

  private void start(String definition) {
    store = new TestStore(folder, file(definition));
    store.cube.commit(
        List.of(
            new Object[] {MAY, "x", "p", 1L},
            new Object[] {MAY, "x", "p", 2L},
            new Object[] {MAY, "x", "p", 2L},
            new Object[] {MAY, "x", "q", 4L}));
  }

  @AfterEach
  void close() {
    store.close();
  }

  @Test
  void aNewDimensionAnswersFromWhenItWasAdded() {
    start(FIRST);
    store.cube.change(
        file(
            "columns: {a: varchar, n: integer, c: varchar}, dimensions: [c, a], measures: [sum(n)]"));
    store.cube.commit(
        List.of(new Object[] {JUNE, "x", 8L, "new"}, new Object[] {MAY, "y", 16L, "late"}));
    for (int round = 0; round < 2; round++) {
      assertThat(store.rows("SELECT a, SUM(n) FROM t GROUP BY 1 ORDER BY 1"))
          .isEqualTo("[[x, 17], [y, 16]]");
      assertThat(
              store.rows("SELECT c, SUM(n) FROM t WHERE ts >= '2024-05-06 11:00:00+00' GROUP BY 1"))
          .isEqualTo("[[new, 8]]");
      assertThatThrownBy(() -> store.query("SELECT c, SUM(n) FROM t GROUP BY 1"))
          .hasMessageContaining("has [c] only from 2024-05-06 11:00:00+00 on");
      store.compact(Level.MONTH, List.of());
    }
  }

  @Test
  void aValueForThePastFillsKeysAndMeasures() {
    start(FIRST);
    store.cube.change(
        file(
            """
            columns: {a: varchar, n: integer, c: {type: varchar, before: old}, m: {type: bigint, before: 4000000000000000000},
              u: {type: varchar, before: null}},
            dimensions: [a, c], measures: [sum(n), sum(m), min(m), percentile(m), count_distinct(u)]
            """));
    store.cube.commit(List.<Object[]>of(new Object[] {MAY, "x", 8L, "new", 5L, "ann"}));
    for (int round = 0; round < 2; round++) {
      assertThat(
              store.rows(
                  "SELECT c, SUM(n), SUM(m), COUNT(m), MIN(m), COUNT(DISTINCT u), APPROX_PERCENTILE(m, 0.5) > 6 FROM t GROUP BY 1 ORDER BY 1"))
          .isEqualTo(
              "[[new, 8, 5, 1, 5, 1, false], [old, 9, 16000000000000000000, 4, 4000000000000000000, 0, true]]");
      store.compact(Level.MONTH, List.of());
    }
    assertThat(store.cube.snapshot().segments()).hasSize(1);
  }

  @Test
  void aValueForThePastNeverHidesRealValues() {
    start(FIRST);
    store.cube.change(
        file(
            "columns: {a: varchar, n: {type: integer, before: 0}}, dimensions: [a], measures: [sum(n), min(n)]"));
    assertThatThrownBy(() -> store.query("SELECT MIN(n) FROM t"))
        .hasMessageContaining("has [min(n)] only from");
  }

  @Test
  void rawEventsAnswerForThePastAndOnlyWhereTheyAreWhole() {
    start(FIRST + ", keep_raw: forever");
    store.cube.change(
        file(
            "columns: {a: varchar, b: varchar, n: integer}, dimensions: [a], measures: [min(n)], keep_raw: forever"));
    assertThat(store.rows("SELECT b, MIN(n), SUM(n) FROM t GROUP BY 1 ORDER BY 1"))
        .isEqualTo("[[p, 1, 5], [q, 4, 4]]");
    assertThat(store.rows("SELECT MIN(n) FROM t")).isEqualTo("[[1]]");
    assertThat(store.query("SELECT * FROM t LIMIT 3").rows()).hasSize(3);

    store.cube.change(file("columns: {a: varchar, b: varchar, n: integer}, dimensions: [a]"));
    store.cube.change(
        file("columns: {a: varchar, b: varchar, n: integer}, dimensions: [a], keep_raw: 30d"));
    store.cube.commit(List.<Object[]>of(new Object[] {JUNE, "x", "r", 8L}));
    assertThatThrownBy(() -> store.query("SELECT SUM(n) FROM t"))
        .hasMessageContaining("raw events with [n] only from 2024-05-06 11:00:00+00");
    assertThat(store.rows("SELECT SUM(n) FROM t WHERE ts > '2024-06-01'")).isEqualTo("[[8]]");
  }

  private static String file(String definition) {
    return "{name: t, source: {topic: t}, time: {column: ts, grain: hour}, " + definition + "}";
  }
}
