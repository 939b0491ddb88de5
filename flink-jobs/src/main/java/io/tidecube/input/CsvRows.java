package io.tidecube.input;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import io.tidecube.error.TidecubeException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of CSV text that are not empty, each with its line. */
final class CsvRows {
  static final int MAX_ROW_CHARS = 1 << 24;

  private final InputText text;
  private final char separator;
  private final CsvTape tape;
  private final long linesBeforeTape;
  private Iterator<CsvRecord> records;

  /** How many lines of the tape were behind it when the parser started. */
  private long linesBeforeParser;

  /** The last row that this parser gave. */
  private @Nullable CsvRecord last;

  /** Where the last row began on the tape. */
  private long line;

  /** Takes text of which some lines have been read. */
  CsvRows(InputText text, char separator, long linesRead) {
    this.text = text;
    this.separator = separator;
    linesBeforeTape = linesRead;
    tape = new CsvTape(text.reader());
    records = parser();
  }

  private Iterator<CsvRecord> parser() {
    return CsvLayout.reader(separator)
        .allowUnclosedQuote(false)
        .build(CsvTable.trimmingUnquoted(), tape)
        .iterator();
  }

  /** The line on which the last row began. */
  long line() {
    return linesBeforeTape + line;
  }

  /**
   * The next row's fields, or null at the end.
   *
   * @throws MalformedRowException for a line whose quotes pair up but are misplaced
   */
  @Nullable List<String> next() {
    try {
      try {
        while (records.hasNext()) {
          CsvRecord record = records.next();
          last = record;
          line = linesBeforeParser + record.getStartingLineNumber();
          tape.passed(line);
          if (record.getFields().stream().anyMatch(field -> !field.isBlank())) {
            return record.getFields();
          }
        }
        return null;
      } catch (CsvParseException failure) {
        throw skipRefusedRow();
      }
    } catch (UncheckedIOException failure) {
      throw text.unreadable(requireNonNull(failure.getCause()));
    } catch (IOException failure) {
      throw text.unreadable(failure);
    }
  }

  /** A row of several lines may be several rows, joined by stray quotes, so it fails the file. */
  TidecubeException refuseLast(String problem) {
    try {
      return linesOfLast() > 1
          ? text.invalid(line(), problem)
          : new MalformedRowException(text, line(), requireNonNull(tape.line(line)), problem);
    } catch (IOException failure) {
      return text.unreadable(failure);
    }
  }

  private long linesOfLast() {
    return last == null ? 1 : ("<" + String.join(",", last.getFields()) + ">").lines().count();
  }

  private TidecubeException skipRefusedRow() throws IOException {
    line += linesOfLast();
    String row = tape.line(line);
    while (row != null && row.isEmpty()) {
      row = tape.line(++line);
    }
    if (row == null || row.length() > MAX_ROW_CHARS || !isWrongInItself(row)) {
      return text.invalid(
          line(),
          "the row that starts here has a stray or unclosed quote, or is over 16 million characters long. Inside a quoted value, write a quote twice.");
    }
    tape.rewindTo(line + 1);
    linesBeforeParser = line;
    last = null;
    records = parser();
    return new MalformedRowException(
        text,
        line(),
        row,
        "the row has a stray quote. Inside a quoted value, write a quote twice.");
  }

  /** With a quote left open, the next line might belong to the row. */
  private boolean isWrongInItself(String row) {
    try {
      long unused =
          CsvLayout.reader(separator).allowUnclosedQuote(true).ofCsvRecord(row).stream().count();
      return false;
    } catch (CsvParseException stray) {
      return row.chars().filter(letter -> letter == '"').count() % 2 == 0;
    }
  }
}
