package io.tidecube.query;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import io.tidecube.column.Field;
import io.tidecube.measure.Measure;
import io.tidecube.query.pushdown.Trace;
import io.tidecube.query.routing.Route;
import io.tidecube.segment.Level;
import io.tidecube.sql.SqlColumn;
import io.tidecube.sql.value.TextOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a result as the HTTP API's JSON. */
public final class QueryJson {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .build();

  private final JsonGenerator json;
  private final ZoneId zone;

  private QueryJson(JsonGenerator json, ZoneId zone) {
    this.json = json;
    this.zone = zone;
  }

  /** Leaves the stream open. */
  public static void write(QueryResult result, OutputStream out) throws IOException {
    try (JsonGenerator json = JSON.createGenerator(out)) {
      new QueryJson(json, result.zone()).result(result);
    }
  }

  private void result(QueryResult result) throws IOException {
    json.writeStartObject();
    json.writeArrayFieldStart("columns");
    for (SqlColumn column : result.columns()) {
      json.writeStartObject();
      field("name", column.name());
      field("type", column.type().sqlName());
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeArrayFieldStart("rows");
    for (Object[] row : result.rows()) {
      value(Arrays.asList(row));
    }
    json.writeEndArray();
    field("exact", result.exact());
    if (!result.bounds().isEmpty()) {
      json.writeArrayFieldStart("bounds");
      for (Trace.Bounds bounds : result.bounds()) {
        json.writeStartObject();
        field("key", bounds.key());
        field("at_least", bounds.atLeast());
        field("at_most", bounds.atMost());
        json.writeEndObject();
      }
      json.writeEndArray();
    }
    field("warnings", result.warnings());
    stats(result.stats());
    json.writeEndObject();
  }

  private void stats(QueryResult.Stats stats) throws IOException {
    json.writeObjectFieldStart("stats");
    field("elapsed_ms", BigDecimal.valueOf(stats.elapsed().toNanos() / 1000, 3));
    field("rows_scanned", stats.rowsScanned());
    field("cached", stats.cached());
    json.writeArrayFieldStart("routes");
    for (Route route : stats.routes()) {
      json.writeStartObject();
      field("cube", route.cube());
      json.writeObjectFieldStart("cuboid");
      field("time", route.cuboid().level().toString());
      field("dimensions", route.cuboid().keys().stream().map(Field::name).toList());
      field("measures", route.cuboid().measures().stream().map(Measure::toString).toList());
      json.writeEndObject();
      json.writeObjectFieldStart("levels");
      for (Map.Entry<Level, Integer> level : route.segments().entrySet()) {
        json.writeNumberField(level.getKey().toString(), level.getValue());
      }
      json.writeEndObject();
      field("rows", route.rows());
      field("reason", route.reason());
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  private void field(String name, Object value) throws IOException {
    json.writeFieldName(name);
    value(value);
  }

  private void value(@Nullable Object value) throws IOException {
    if (value == null) {
      json.writeNull();
    } else if (value instanceof Long number) {
      json.writeNumber(number);
    } else if (value instanceof BigDecimal number) {
      json.writeNumber(number.toPlainString());
    } else if (value instanceof Double number) {
      json.writeNumber(number);
    } else if (value instanceof Float number) {
      json.writeNumber(number);
    } else if (value instanceof Boolean truth) {
      json.writeBoolean(truth);
    } else if (value instanceof Instant instant) {
      json.writeString(TextOutput.iso(instant, zone));
    } else if (value instanceof LocalDateTime time) {
      json.writeString(TextOutput.iso(time));
    } else if (value instanceof List<?> list) {
      json.writeStartArray();
      for (Object element : list) {
        value(element);
      }
      json.writeEndArray();
    } else {
      json.writeString(TextOutput.of(value, zone));
    }
  }
}
