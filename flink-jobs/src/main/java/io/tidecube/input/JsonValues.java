package io.tidecube.input;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The elements of JSON arrays, or values that follow one another. Numbers keep their text. */
final class JsonValues implements EventFile {
  private static final JsonFactory JSON = new JsonFactory();

  private final InputText text;
  private final JsonParser parser;
  private long line;

  JsonValues(InputText text) {
    this.text = text;
    try {
      parser = JSON.createParser(text.reader());
    } catch (IOException failure) {
      throw text.unreadable(failure);
    }
  }

  @Override
  public byte @Nullable [] next() {
    try {
      JsonToken token = parser.nextToken();
      while (token == JsonToken.END_ARRAY
          || (token == JsonToken.START_ARRAY
              && parser.getParsingContext().getNestingDepth() == 1)) {
        token = parser.nextToken();
      }
      if (token == null) {
        return null;
      }
      line = parser.currentTokenLocation().getLineNr();
      return copyValue();
    } catch (JsonProcessingException failure) {
      String cause =
          failure
              .getOriginalMessage()
              .replaceFirst("(?s) \\((start marker|for \\w+ starting) at .*", "");
      throw text.invalid(
          parser.currentLocation().getLineNr(),
          "this is not valid JSON (" + cause + "). Mend it and try again.");
    } catch (IOException failure) {
      throw text.unreadable(failure);
    }
  }

  private byte[] copyValue() throws IOException {
    ByteArrayOutputStream event = new ByteArrayOutputStream();
    try (JsonGenerator out = JSON.createGenerator(event)) {
      do {
        if (parser.currentToken().isNumeric()) {
          out.writeNumber(parser.getText());
        } else {
          out.copyCurrentEvent(parser);
        }
      } while (!out.getOutputContext().inRoot() && parser.nextToken() != null);
    }
    return event.toByteArray();
  }

  @Override
  public long line() {
    return line;
  }
}
