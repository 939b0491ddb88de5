package io.tidecube.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidecube.error.TidecubeException;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Runs each statement here and in PostgreSQL, and compares names, types, rows and refusals. */
class DifferentialTest {
  private static PostgresOracle postgres;

  private final List<String> differences = new ArrayList<>();

  @BeforeAll
  static void load() throws IOException, SQLException {
    postgres = PostgresOracle.shared();
    for (MemoryTable table : Samples.TABLES) {
      postgres.load(table, table.rows());
    }
  }

  @Test
  void queries() throws IOException {
    lines("queries.sql").forEach(sql -> compare(sql, ZoneOffset.UTC, true));
    assertThat(differences).isEmpty();
  }

  @Test
  void expressions() throws IOException {
    lines("expressions.sql").forEach(list -> compare(overRows(list), ZoneOffset.UTC, true));
    assertThat(differences).isEmpty();
  }

  @Test
  void timesInEveryZone() throws IOException {
    for (String list : lines("times.sql")) {
      Samples.ZONES.forEach(zone -> compare(overRows(list), zone, true));
    }
    assertThat(differences).isEmpty();
  }

  /**
   * The catalog's own types are reported as plainer ones, so only names and values are compared.
   */
  @Test
  void catalog() throws IOException, SQLException {
    for (String sql : lines("catalog.sql")) {
      Answer expected = postgres.query(sql, ZoneOffset.UTC);
      try {
        Answer actual = Samples.query(sql, ZoneOffset.UTC);
        if (!namesAndValues(actual).equals(namesAndValues(expected))) {
          differences.add(
              "\n"
                  + sql
                  + "\n  expected "
                  + namesAndValues(expected)
                  + "\n  but got  "
                  + namesAndValues(actual));
        }
      } catch (TidecubeException refused) {
        differences.add("\n" + sql + "\n  " + refused.getMessage());
      }
    }
    assertThat(differences).isEmpty();
  }

  private static String namesAndValues(Answer answer) {
    return answer.columns().stream().map(SqlColumn::name).toList() + " " + answer.rows();
  }

  @Test
  void refusals() throws IOException {
    lines("refused.sql").forEach(sql -> compare(sql, ZoneOffset.UTC, false));
    assertThat(differences).isEmpty();
  }

  @Test
  void randomExpressions() {
    RandomExpressions expressions = new RandomExpressions(Long.getLong("seed", 1));
    for (int i = 0; i < Integer.getInteger("expressions", 1000); i++) {
      compare(overRows(expressions.next()), Samples.ZONES.get(i % Samples.ZONES.size()), null);
    }
    assertThat(differences).isEmpty();
  }

  private static String overRows(String selectList) {
    return "SELECT " + selectList + " FROM t ORDER BY t.id";
  }

  static List<String> lines(String resource) throws IOException {
    try (InputStream in = DifferentialTest.class.getResourceAsStream(resource)) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("--"))
          .toList();
    }
  }

  /** {@code valid} says whether PostgreSQL is meant to accept the statement; null allows either. */
  private void compare(String sql, ZoneId zone, Boolean valid) {
    Answer expected = null;
    String refusal = null;
    try {
      expected = postgres.query(sql, zone);
    } catch (SQLException refused) {
      refusal = refused.getMessage();
    }
    Optional<String> difference;
    try {
      Answer actual = Samples.query(sql, zone);
      if (expected == null) {
        difference = Optional.of("answered, but PostgreSQL says " + refusal);
      } else {
        boolean ordered = sql.matches(".*ORDER BY [^)]*");
        difference =
            ordered
                ? actual.differenceFrom(expected)
                : actual.sorted().differenceFrom(expected.sorted());
      }
    } catch (TidecubeException refused) {
      boolean unexplained = refused.getCause() != null;
      difference =
          Optional.of(refused.getMessage() + " " + refused.getCause())
              .filter(unused -> unexplained);
      difference =
          expected == null ? difference : difference.or(() -> Optional.of(refused.getMessage()));
    } catch (RuntimeException | AssertionError crash) {
      difference = Optional.of(crash + " at " + Stream.of(crash.getStackTrace()).limit(3).toList());
    }
    if (difference.isEmpty() && valid != null && valid != (refusal == null)) {
      difference = Optional.of("the case is in the wrong file: " + refusal);
    }
    difference.ifPresent(text -> differences.add("\n" + zone + ": " + sql + "\n    " + text));
  }
}
