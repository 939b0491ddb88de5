package io.tidecube.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import io.tidecube.cube.Encoding;
import io.tidecube.input.CsvLayout;
import io.tidecube.input.CsvTable;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Splits a record that is one row of CSV. As in files, fields are trimmed and an empty one is NULL.
 */
final class CsvFormat implements RecordFormat {
  private final List<String> names;
  private final List<Token> tokens;
  private final CsvReader.CsvReaderBuilder reader;

  CsvFormat(Encoding encoding) {
    names = encoding.fields();
    tokens = names.stream().map(name -> new Token()).toList();
    reader = CsvLayout.reader(encoding.separator()).allowUnclosedQuote(false);
  }

  @Override
  public Token tokenAt(List<String> path) {
    return IntStream.range(0, names.size())
        .filter(field -> names.get(field).equalsIgnoreCase(String.join(".", path)))
        .mapToObj(tokens::get)
        .findFirst()
        .orElseGet(Token::new);
  }

  @Override
  public void scan(byte[] record, int from, int to) {
    if (!Utf8.isWellFormed(record, from, to - from)) {
      throw new Refusal("The record is not UTF-8 text.");
    }
    List<CsvRecord> rows;
    try {
      rows =
          reader
              .build(CsvTable.trimmingUnquoted(), new String(record, from, to - from, UTF_8))
              .stream()
              .limit(2)
              .toList();
    } catch (CsvParseException invalid) {
      throw new Refusal("The record has a stray or unclosed quote.");
    }
    if (rows.size() != 1) {
      throw new Refusal(
          rows.isEmpty()
              ? "The record is empty."
              : "The record has several rows. Send each as a record of its own.");
    }
    List<String> fields = rows.get(0).getFields();
    if (fields.size() != names.size()) {
      throw new Refusal(
          "The record has "
              + fields.size()
              + " fields, but source.fields names "
              + names.size()
              + ". Check that, and source.separator.");
    }
    for (int field = 0; field < fields.size(); field++) {
      tokens
          .get(field)
          .set(fields.get(field).isEmpty() ? Token.Kind.NULL : Token.Kind.TEXT, fields.get(field));
    }
  }
}
