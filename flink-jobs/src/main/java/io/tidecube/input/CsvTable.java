package io.tidecube.input;

import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldModifier;
import io.tidecube.error.Names;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The header and rows of a CSV file. Empty rows, repeats of the header and lines above it are
 * skipped. Fields are trimmed unless quoted, and an empty field is null.
 */
public final class CsvTable {
  private static final Pattern NUMBER = Pattern.compile("[-+]?\\d+([.,]\\d+)?");
  private static final Pattern DECIMAL_COMMA =
      Pattern.compile("[-+]?(\\d*|\\d{1,3}([.\\h]\\d{3})++)(,\\d+)?([eE][-+]?\\d+)?");
  private static final List<String> MARKDOWN_FENCE = List.of("```");
  private static final FieldModifier TRIM_UNQUOTED =
      new FieldModifier() {
        @Override
        public String modify(long line, int index, boolean quoted, String field) {
          return quoted ? field : field.strip();
        }
      };

  private final InputText text;
  private final InputOptions options;
  private final CsvRows rows;
  private final List<String> notes = new ArrayList<>();
  private final List<String> columns = new ArrayList<>();
  private final BitSet numeric = new BitSet();
  private final List<String> header;
  private final ColumnSums sums;
  private boolean sawShortRow;

  public CsvTable(InputText text, InputOptions options, List<ExpectedColumn> expected) {
    this.text = text;
    this.options = options;
    CsvLayout layout = CsvLayout.of(text, options, expected);
    skipTo(layout.headerLine());
    rows = new CsvRows(text, layout.separator(), layout.headerLine() - 1);
    List<String> first = rows.next();
    header = first == null ? List.of() : first;
    sums = new ColumnSums(header.size(), options);
    if (first != null) {
      nameColumns(expected);
    }
  }

  public static CsvRecordHandler trimmingUnquoted() {
    return CsvRecordHandler.of(handler -> handler.fieldModifier(TRIM_UNQUOTED));
  }

  private void skipTo(long headerLine) {
    boolean title = false;
    for (long skipped = 1; skipped < headerLine; skipped++) {
      String above = text.readLine();
      if (above == null) {
        throw text.invalid(headerLine, "the file ends before this line. Check --header-line.");
      }
      title |= !above.isBlank();
    }
    if (title) {
      notes.add(
          "The header is on line "
              + headerLine
              + ", and what is above it was skipped. If that is wrong, use --header-line.");
    }
  }

  private void nameColumns(List<ExpectedColumn> expected) {
    if (header.stream().anyMatch(name -> name.indexOf('\0') >= 0)) {
      throw text.invalid(
          line(),
          "this is not "
              + text.encoding()
              + " text. Name its encoding, as in --encoding utf-16le.");
    }
    for (String written : header) {
      String name = written.strip();
      Optional<ExpectedColumn> match = ExpectedColumn.named(name, header, expected);
      String column = match.map(ExpectedColumn::name).orElse(name);
      if (!column.isEmpty() && columns.contains(column)) {
        throw text.invalid(line(), "two columns are named " + column + ". Rename or remove one.");
      }
      numeric.set(columns.size(), match.filter(ExpectedColumn::numeric).isPresent());
      columns.add(column);
    }
    if (expected.isEmpty()
        && columns.stream().anyMatch(name -> NUMBER.matcher(name).matches())
        && options.headerLine() == null) {
      throw text.invalid(
          line(),
          "this looks like data, not a header. Add a line that names the columns, or point to it with --header-line.");
    }
    for (ExpectedColumn column : expected) {
      if (!columns.contains(column.name())) {
        String near =
            Names.nearest(column.name(), columns)
                .map(name -> " The nearest is " + name + ".")
                .orElse("");
        if (column.required()) {
          throw text.invalid(
              line(),
              "the header has no column "
                  + column.name()
                  + "."
                  + near
                  + " Add or rename it, or check --separator and --header-line.");
        }
        notes.add("There is no column " + column.name() + ", so it is NULL." + near);
      }
    }
  }

  /** The columns' names. A column without one has the empty name. */
  public List<String> columns() {
    return Collections.unmodifiableList(columns);
  }

  /** What the user should know about how the file has been read so far. */
  public List<String> notes() {
    return List.copyOf(notes);
  }

  /** The line on which the last row began. */
  public long line() {
    return rows.line();
  }

  /**
   * One value for each column, or null at the end.
   *
   * @throws MalformedRowException after which the next row can be asked for
   */
  public @Nullable String @Nullable [] next() {
    List<String> fields = rows.next();
    while (header.equals(fields) || (header.size() > 1 && MARKDOWN_FENCE.equals(fields))) {
      fields = rows.next();
    }
    if (fields == null) {
      return null;
    }
    if (fields.size() > header.size()
        && CsvLayout.filled(fields.subList(header.size(), fields.size())) > 0) {
      throw rows.refuseLast(
          "there are "
              + fields.size()
              + " fields, but the header has "
              + header.size()
              + ". Put quotes around values that hold the separator, or check --separator.");
    }
    if (!sums.addUnlessTotals(fields)) {
      throw rows.refuseLast(
          "this row holds the totals of those above it. Remove it, or if it is data, move it to the top.");
    }
    if (!sawShortRow
        && fields.size() < header.size()
        && CsvLayout.filled(header.subList(fields.size(), header.size())) > 0) {
      sawShortRow = true;
      notes.add(
          "Line "
              + line()
              + " is the first with fewer fields than the header. The last columns of such lines are NULL.");
    }
    @Nullable String[] values = new String[header.size()];
    for (int column = 0; column < Math.min(values.length, fields.size()); column++) {
      String field = fields.get(column);
      if (!field.isEmpty() && !field.equals(options.nullText())) {
        values[column] = numeric.get(column) ? number(field.strip(), columns.get(column)) : field;
      }
    }
    return values;
  }

  /** 1.234,5 as 1234.5, or empty if the text is not a number written that way. */
  public static Optional<String> withDecimalPoint(String text) {
    return DECIMAL_COMMA.matcher(text).matches()
        ? Optional.of(text.replaceAll("[.\\h]", "").replace(',', '.'))
        : Optional.empty();
  }

  private String number(String field, String column) {
    Optional<String> converted =
        options.decimalComma() ? withDecimalPoint(field) : Optional.empty();
    if (converted.isPresent()) {
      return converted.get();
    }
    if (options.decimalComma() && field.indexOf('.') >= 0) {
      throw text.invalid(
          line(),
          column
              + " is "
              + field
              + ", which does not fit --decimal-comma. Write all numbers in one way.");
    }
    if (field.indexOf(',') >= 0) {
      throw text.invalid(
          line(),
          column
              + " is "
              + field
              + ". If the comma marks decimals, use --decimal-comma. Otherwise save numbers without thousands separators.");
    }
    return field;
  }
}
