package io.tidecube.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Each line that is not blank, as it is. Whether it is an event is for the cube to judge. */
final class JsonLines implements EventFile {
  private final InputText text;
  private long line;
  private long firstOddLine;

  JsonLines(InputText text) {
    this.text = text;
  }

  @Override
  public byte @Nullable [] next() {
    for (String event; (event = text.readLine()) != null; ) {
      line++;
      if (!event.isBlank()) {
        // Files that were joined carry their byte-order marks with them.
        String json = event.charAt(0) == '\uFEFF' ? event.substring(1) : event;
        if (firstOddLine == 0
            && !(json.stripLeading().startsWith("{") && json.stripTrailing().endsWith("}"))) {
          firstOddLine = line;
        }
        return json.getBytes(UTF_8);
      }
    }
    return null;
  }

  @Override
  public long line() {
    return line;
  }

  @Override
  public List<String> notes() {
    return firstOddLine == 0
        ? List.of()
        : List.of(
            "Line "
                + firstOddLine
                + " is the first that is not one JSON object. A cube rejects such lines: see 'tidecube rejects'.");
  }
}
