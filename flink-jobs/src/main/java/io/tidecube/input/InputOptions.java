package io.tidecube.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * How to read a file. What is null is recognized from the file itself.
 *
 * @param encoding used unless the file starts with a byte-order mark
 * @param headerLine the line of a CSV file that names the columns, from 1
 * @param nullText a CSV value that stands for NULL, as an empty field always does
 * @param decimalComma whether a CSV file writes numbers as 1.234,5
 */
public record InputOptions(
    @Nullable Format format,
    Charset encoding,
    @Nullable Character separator,
    @Nullable Integer headerLine,
    @Nullable String nullText,
    boolean decimalComma) {
  public static final InputOptions DEFAULTS =
      new InputOptions(null, UTF_8, null, null, null, false);

  /** JSON is JSON Lines, an array of objects, or indented objects one after another. */
  public enum Format {
    JSON,
    CSV
  }
}
