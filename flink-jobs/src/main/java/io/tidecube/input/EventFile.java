package io.tidecube.input;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A user's file as JSON events. Every failure is a {@link TidecubeException} that names the file.
 */
public interface EventFile {
  /** Reads text as the options say, or else as its name or its first line shows. */
  static EventFile of(InputText text, InputOptions options, List<ExpectedColumn> expected) {
    String first = text.peek(line -> !line.isBlank()).strip();
    String name = text.name().toLowerCase(Locale.ROOT);
    boolean json =
        options.format() == null
            ? name.matches(".*\\.(jsonl?|ndjson)(\\.gz|\\.zst)?")
                || (!name.matches(".*\\.[ct]sv(\\.gz|\\.zst)?")
                    && (first.startsWith("{") || first.startsWith("[")))
            : options.format() == InputOptions.Format.JSON;
    if (!json) {
      return new CsvEvents(new CsvTable(text, options, expected));
    }
    if (first.indexOf('\0') >= 0) {
      throw text.invalid(
          1,
          "this is not "
              + text.encoding()
              + " text. Name its encoding, as in --encoding utf-16le.");
    }
    return first.matches("(?s)\\{|\\[\\s*(\\{.*|\\])?")
        ? new JsonValues(text)
        : new JsonLines(text);
  }

  /**
   * The next event in UTF-8, or null at the end.
   *
   * @throws MalformedRowException after which the next event can be asked for
   */
  byte @Nullable [] next();

  /** The line on which the last event began. */
  long line();

  /** Whether a header names the fields, and is matched to the expected columns. */
  default boolean hasHeader() {
    return false;
  }

  /** What the user should know about how the file has been read so far. */
  default List<String> notes() {
    return List.of();
  }
}
