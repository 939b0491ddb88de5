package io.tidecube.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatementsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 1",
        "SELECT 'a;''b', \"c;\"",
        "SELECT 'two;\nlines'",
        "SELECT 1 -- it's; so\n + 2",
        "SELECT /* ;\n' */ 1",
        "SELECT E'\\';', 'a\\'",
        "SELECT $$;$$, $x$ $$; $x$, a$b$"
      })
  void cutsOnlyAtSemicolonsThatEndAStatement(String sql) {
    Statements statements = new Statements();
    List<String> found = new ArrayList<>();
    (sql + ";;\n" + sql + "; -- the end\n/* truly */")
        .lines()
        .forEach(line -> found.addAll(statements.add(line)));
    assertThat(found).containsExactly(sql, sql);
    assertThat(statements.finish()).isEmpty();
  }

  @Test
  void passesOnAnUnfinishedStatement() {
    Statements statements = new Statements();
    assertThat(statements.add("SELECT 'a;")).isEmpty();
    assertThat(statements.unfinished()).isTrue();
    assertThat(statements.finish()).contains("SELECT 'a;");
  }
}
