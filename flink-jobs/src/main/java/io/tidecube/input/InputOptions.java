package io.tidecube.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.Locale;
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
    boolean decimalComma)
    implements Serializable {
  public static final InputOptions DEFAULTS =
      new InputOptions(null, UTF_8, null, null, null, false);

  /** JSON is JSON Lines, an array of objects, or indented objects one after another. */
  public enum Format {
    JSON,
    CSV
  }

  /** Checks options as a user wrote them. */
  public static InputOptions of(
      @Nullable String format,
      @Nullable String encoding,
      @Nullable String separator,
      @Nullable Integer headerLine,
      @Nullable String nullText,
      boolean decimalComma) {
    String character =
        "tab".equalsIgnoreCase(separator) || "\\t".equals(separator) ? "\t" : separator;
    if (character != null && !character.matches("[^\"#\r\n]")) {
      throw invalid("--separator takes tab, or one character other than \" and #.");
    }
    if (headerLine != null && headerLine < 1) {
      throw invalid("--header-line counts from 1.");
    }
    if (format != null && !format.matches("(?i)json|csv")) {
      throw invalid("--format takes json or csv. Parquet is recognized by itself.");
    }
    Charset charset;
    try {
      charset = encoding == null ? UTF_8 : Charset.forName(encoding);
    } catch (IllegalArgumentException unknown) {
      throw invalid(
          "There is no encoding " + encoding + ". Use a name such as utf-16le or windows-1252.");
    }
    return new InputOptions(
        format == null ? null : Format.valueOf(format.toUpperCase(Locale.ROOT)),
        charset,
        character == null ? null : character.charAt(0),
        headerLine,
        nullText,
        decimalComma);
  }

  /** A charset cannot be serialized, so its name is. */
  private Object writeReplace() {
    return new Serialized(format, encoding.name(), separator, headerLine, nullText, decimalComma);
  }

  private record Serialized(
      @Nullable Format format,
      String encoding,
      @Nullable Character separator,
      @Nullable Integer headerLine,
      @Nullable String nullText,
      boolean decimalComma)
      implements Serializable {
    private Object readResolve() {
      return new InputOptions(
          format, Charset.forName(encoding), separator, headerLine, nullText, decimalComma);
    }
  }

  private static TidecubeException invalid(String message) {
    return new TidecubeException(ErrorCode.INVALID_VALUE, message);
  }
}
