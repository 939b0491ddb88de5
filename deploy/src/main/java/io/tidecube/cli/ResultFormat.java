package io.tidecube.cli;

import com.fasterxml.jackson.databind.JsonNode;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The ways to print the reply to a query. */
enum ResultFormat {
  TABLE,
  CSV,
  JSON;

  /** Text that a spreadsheet would run. A signed number is harmless. */
  private static final Pattern FORMULA = Pattern.compile("\\s*+(?![-+][\\d.]*$)[-+=@]");

  /** Prints the rows as the result, and warnings beside it. */
  void print(Terminal terminal, JsonNode reply) {
    List<String> names =
        reply.path("columns").valueStream().map(column -> column.path("name").asText()).toList();
    switch (this) {
      case TABLE -> printTable(terminal, names, reply);
      case CSV -> printCsv(terminal, names, reply);
      case JSON -> terminal.print(reply.toString());
    }
    if (this != JSON) {
      reply.path("warnings").forEach(warning -> terminal.say("Warning: " + warning.asText()));
      if (this == CSV && approximate(reply)) {
        terminal.say("Note: This answer is approximate.");
      }
    }
    terminal.out().flush();
  }

  private static boolean approximate(JsonNode reply) {
    return !reply.path("exact").asBoolean();
  }

  private static void printTable(Terminal terminal, List<String> names, JsonNode reply) {
    JsonNode rows = reply.path("rows");
    Table table = new Table(names);
    rows.forEach(row -> table.add(row.valueStream().map(ResultFormat::cell).toList()));
    table.print(terminal);
    if (reply.has("bounds")) {
      Table bounds = new Table("key", "at least", "at most");
      for (JsonNode row : reply.path("bounds")) {
        bounds.add(
            Table.text(row.path("key")), cell(row.path("at_least")), cell(row.path("at_most")));
      }
      terminal.print("\nThe true totals lie within these bounds:");
      bounds.print(terminal);
    }
    terminal.print(
        String.format(
            Locale.ROOT,
            "(%,d %s, %s%.1f ms)",
            rows.size(),
            rows.size() == 1 ? "row" : "rows",
            approximate(reply) ? "approximate, " : "",
            reply.at("/stats/elapsed_ms").asDouble()));
  }

  /** NULL is an empty field, and the empty string is a pair of quotes. */
  private static void printCsv(Terminal terminal, List<String> names, JsonNode reply) {
    CsvWriter csv =
        CsvWriter.builder()
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(QuoteStrategies.EMPTY)
            .bufferSize(0)
            .build(terminal.out());
    csv.writeRecord(names.stream().map(ResultFormat::spreadsheetText).toList());
    for (JsonNode row : reply.path("rows")) {
      if (Thread.currentThread().isInterrupted()) {
        return;
      }
      csv.writeRecord(
          row.valueStream()
              .map(
                  value ->
                      value.isNull()
                          ? null
                          : value.isNumber() ? text(value) : spreadsheetText(text(value)))
              .toList());
    }
  }

  private static String cell(JsonNode value) {
    return value.isNull() ? "NULL" : text(value);
  }

  private static String text(JsonNode value) {
    return value.isContainerNode() ? value.toString() : Table.text(value);
  }

  private static String spreadsheetText(String text) {
    return (FORMULA.matcher(text).lookingAt() ? "'" : "") + Terminal.inert(text);
  }
}
