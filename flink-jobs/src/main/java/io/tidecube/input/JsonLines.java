package io.tidecube.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** Each line that is not blank, as it is. Whether it is an event is for the cube to judge. */
final class JsonLines implements EventFile {
  private final InputText text;
  private long line;

  JsonLines(InputText text) {
    this.text = text;
  }

  @Override
  public byte @Nullable [] next() {
    for (String event; (event = text.readLine()) != null; ) {
      line++;
      if (!event.isBlank()) {
        // Files that were joined carry their byte-order marks with them.
        return (event.charAt(0) == '\uFEFF' ? event.substring(1) : event).getBytes(UTF_8);
      }
    }
    return null;
  }

  @Override
  public long line() {
    return line;
  }
}
