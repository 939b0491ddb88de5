package io.tidecube.input;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** The separator of a CSV file and the line of its header, as its first lines show them. */
public record CsvLayout(char separator, long headerLine) {
  private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
  private static final int SAMPLE_LINES = 50;

  /** A layout, with the expected names in its header, and the rows that are as wide as most. */
  private record Candidate(CsvLayout layout, long namesFound, long evenRows, int width) {}

  static CsvLayout of(InputText text, InputOptions options, List<ExpectedColumn> expected) {
    Set<String> keys =
        expected.stream()
            .map(column -> ExpectedColumn.key(column.name()))
            .collect(Collectors.toSet());
    List<Character> separators =
        options.separator() == null ? SEPARATORS : List.of(options.separator());
    AtomicInteger lines = new AtomicInteger();
    // Stopping at a sure header keeps a slow pipe from being waited for.
    String sample =
        text.peek(
            line ->
                !line.isBlank()
                    && (lines.incrementAndGet() == SAMPLE_LINES
                        || (!keys.isEmpty()
                            && namesFound(List.of(line.split("[,;\t|\"]", -1)), keys)
                                == keys.size())));
    CsvLayout best =
        separators.stream()
            .flatMap(separator -> candidate(sample, separator, keys).stream())
            .max(
                Comparator.comparingLong(Candidate::namesFound)
                    .thenComparingLong(Candidate::evenRows)
                    .thenComparingInt(Candidate::width))
            .map(Candidate::layout)
            .orElse(new CsvLayout(separators.get(0), 1));
    return options.headerLine() == null
        ? best
        : new CsvLayout(best.separator, options.headerLine());
  }

  /** Reads rows of any width. */
  public static CsvReader.CsvReaderBuilder reader(char separator) {
    return CsvReader.builder()
        .fieldSeparator(separator)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        // The library takes a tab for whitespace, even where it separates.
        .trimWhitespacesAroundQuotes(separator != '\t');
  }

  static long filled(List<String> fields) {
    return fields.stream().filter(field -> !field.isBlank()).count();
  }

  private static Optional<Candidate> candidate(String sample, char separator, Set<String> keys) {
    List<CsvRecord> rows = new ArrayList<>();
    try {
      reader(separator).allowUnclosedQuote(true).ofCsvRecord(sample).stream()
          .filter(row -> filled(row.getFields()) > 0)
          .forEachOrdered(rows::add);
    } catch (CsvParseException wrongSeparator) {
      // The rows before this one still count. If the separator is right, reading reports the fault.
    }
    if (rows.isEmpty()) {
      return Optional.empty();
    }
    Map.Entry<Integer, Long> usual =
        Collections.max(
            rows.stream()
                .collect(Collectors.groupingBy(CsvRecord::getFieldCount, Collectors.counting()))
                .entrySet(),
            Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()));
    int width = usual.getKey();
    // A title fills few of the table's columns.
    CsvRecord header =
        rows.stream()
            .filter(row -> filled(row.getFields()) * 2 > width)
            .findFirst()
            .orElse(rows.get(0));
    for (CsvRecord row : rows) {
      if (namesFound(row.getFields(), keys) > namesFound(header.getFields(), keys)) {
        header = row;
      }
    }
    return Optional.of(
        new Candidate(
            new CsvLayout(separator, header.getStartingLineNumber()),
            namesFound(header.getFields(), keys),
            width > 1 ? usual.getValue() : 0,
            width));
  }

  private static long namesFound(List<String> fields, Set<String> keys) {
    return fields.stream().map(ExpectedColumn::key).distinct().filter(keys::contains).count();
  }
}
