package io.tidecube.catalog;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import io.tidecube.column.Field;
import io.tidecube.cube.Cube;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.io.IOException;
import java.util.List;

/**
 * Stores records as JSON, component by component. A definition spells its fields out, and
 * everything else refers to them by id.
 */
final class Json {
  private static final ObjectMapper WHOLE = builder().build();
  private static final ObjectMapper BY_ID =
      builder()
          .addModule(
              new SimpleModule()
                  .addSerializer(Field.class, new FieldWriter())
                  .addDeserializer(Field.class, new FieldReader()))
          .build();

  private Json() {}

  private static JsonMapper.Builder builder() {
    return JsonMapper.builder()
        .addModule(new JavaTimeModule())
        .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
        .disable(
            SerializationFeature.WRITE_DATES_AS_TIMESTAMPS,
            SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS);
  }

  static String write(Object value) {
    try {
      return (value instanceof Cube || value instanceof LookupSnapshot ? WHOLE : BY_ID)
          .writeValueAsString(value);
    } catch (JsonProcessingException failure) {
      throw new IllegalStateException(failure);
    }
  }

  static <T> T read(String json, Class<T> type) {
    return read(json, WHOLE.readerFor(type));
  }

  static <T> T read(String json, Class<T> type, Cube cube) {
    return read(json, BY_ID.readerFor(type).withAttribute(Field.class, cube.fields()));
  }

  static <T> List<T> readList(String json, Class<T> type, Cube cube) {
    List<T> list =
        read(json, BY_ID.readerForListOf(type).withAttribute(Field.class, cube.fields()));
    return List.copyOf(list);
  }

  @SuppressWarnings("TypeParameterUnusedInFormals") // The reader was made for the type.
  private static <T> T read(String json, ObjectReader reader) {
    try {
      return reader.readValue(json);
    } catch (JsonProcessingException failure) {
      throw new TidecubeException(
          ErrorCode.CORRUPT_DATA,
          "The catalog is damaged: " + failure.getOriginalMessage() + ". Restore it from a backup.",
          failure);
    }
  }

  private static final class FieldWriter extends JsonSerializer<Field> {
    @Override
    public void serialize(Field field, JsonGenerator out, SerializerProvider unused)
        throws IOException {
      out.writeNumber(field.id());
    }
  }

  private static final class FieldReader extends JsonDeserializer<Field> {
    @Override
    public Field deserialize(JsonParser in, DeserializationContext context) throws IOException {
      for (Object known : (List<?>) context.getAttribute(Field.class)) {
        if (known instanceof Field field && field.id() == in.getIntValue()) {
          return field;
        }
      }
      throw context.weirdNumberException(
          in.getIntValue(), Field.class, "the cube has no such field");
    }
  }
}
