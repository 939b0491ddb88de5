package io.tidecube.input;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Each row as an object of strings, so that no digit or leading zero is lost before it has a type.
 */
record CsvEvents(CsvTable table) implements EventFile {
  private static final JsonFactory JSON = new JsonFactory();

  @Override
  public byte @Nullable [] next() {
    @Nullable String[] values = table.next();
    if (values == null) {
      return null;
    }
    List<String> columns = table.columns();
    ByteArrayOutputStream event = new ByteArrayOutputStream(256);
    try (JsonGenerator out = JSON.createGenerator(event)) {
      out.writeStartObject();
      for (int column = 0; column < values.length; column++) {
        if (values[column] != null && !columns.get(column).isEmpty()) {
          out.writeStringField(columns.get(column), values[column]);
        }
      }
      out.writeEndObject();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return event.toByteArray();
  }

  @Override
  public boolean hasHeader() {
    return true;
  }

  @Override
  public long line() {
    return table.line();
  }

  @Override
  public List<String> notes() {
    return table.notes();
  }
}
