package io.tidecube.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidecube.client.ApiClient;
import io.tidecube.sql.Keywords;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/** The tables that the user may read, and the words that Tab completes in the SQL shell. */
final class ShellWords implements Completer {
  private static final String COLUMNS =
      """
      SELECT table_name, column_name, data_type FROM information_schema.columns
      WHERE table_schema = 'public' ORDER BY table_name, ordinal_position""";
  private static final List<String> KEYWORDS =
      List.of(
          """
          AND ARRAY AS ASC BETWEEN BY CASE CURRENT_DATE DESC DISTINCT ELSE END EXCEPT EXISTS EXPLAIN FILTER
          FIRST FROM GROUP HAVING ILIKE IN INTERSECT INTERVAL IS JOIN LAST LEFT LIKE LIMIT NOT NULL NULLS
          OFFSET ON OR ORDER OVER PARTITION SELECT THEN UNION WHEN WHERE WITH
          APPROX_COUNT_DISTINCT( APPROX_PERCENTILE( AVG( CAST( COALESCE( COUNT( DATE_TRUNC( EXTRACT(
          INTERSECT_COUNT( MAX( MIN( NOW( ROUND( SUM( TIME_BUCKET("""
              .split("\\s+", -1));

  /** Each table's columns, with their types. */
  private final Map<String, Map<String, String>> tables =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  void learn(ApiClient api) {
    JsonNode rows = api.post("sql", Map.of("sql", COLUMNS)).path("rows");
    tables.clear();
    for (JsonNode row : rows) {
      tables
          .computeIfAbsent(Terminal.oneLine(row.path(0).asText()), unused -> new LinkedHashMap<>())
          .put(Terminal.oneLine(row.path(1).asText()), row.path(2).asText());
    }
  }

  Map<String, Map<String, String>> tables() {
    return Collections.unmodifiableMap(tables);
  }

  /** Where a table belongs, only tables. Elsewhere, the columns of the tables named, or of all. */
  @Override
  public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
    String before = line.wordIndex() == 0 ? "" : line.words().get(line.wordIndex() - 1);
    tables.keySet().forEach(table -> candidates.add(new Candidate(table)));
    if (before.matches("(?i)from|join") || line.line().startsWith("\\d")) {
      return;
    }
    List<String> named = line.words().stream().filter(tables::containsKey).toList();
    (named.isEmpty() ? tables.keySet() : named)
        .stream()
            .flatMap(table -> requireNonNull(tables.get(table)).keySet().stream())
            .distinct()
            .forEach(column -> candidates.add(unspaced(asWritten(column))));
    boolean lower = !line.word().equals(line.word().toUpperCase(Locale.ROOT));
    for (String keyword : KEYWORDS) {
      String word = lower ? keyword.toLowerCase(Locale.ROOT) : keyword;
      candidates.add(word.endsWith("(") ? unspaced(word) : new Candidate(word));
    }
  }

  /** Letter case alone needs no quotes. */
  private static String asWritten(String column) {
    String lower = column.toLowerCase(Locale.ROOT);
    return Keywords.quoted(lower).equals(lower) ? column : Keywords.quoted(column);
  }

  private static Candidate unspaced(String word) {
    return new Candidate(word, word, null, null, null, null, false);
  }
}
