package io.tidecube.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidecube.column.Field;
import io.tidecube.query.QueryResult;
import io.tidecube.sql.SqlColumn;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.parse.KylinSpelling;
import io.tidecube.sql.value.TextOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.sql.DatabaseMetaData;
import java.sql.JDBCType;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tables, results and errors under the keys that Kylin 4 gives them, misspellings included. */
final class KylinJson {
  private static final int DECIMAL_PRECISION = 38;
  private static final int VARCHAR_PRECISION = 65_535;

  private KylinJson() {}

  /** The driver refuses any key here that it does not know. */
  static ObjectNode table(String tableName, List<Field> fields) {
    ObjectNode name =
        Call.JSON
            .createObjectNode()
            .put("table_CAT", KylinSpelling.CATALOG)
            .put("table_SCHEM", KylinSpelling.SCHEMA)
            .put("table_NAME", tableName.toUpperCase(Locale.ROOT));
    ObjectNode table = name.deepCopy().put("table_TYPE", "TABLE").putNull("remarks");
    ArrayNode columns = table.putArray("columns");
    for (Field field : fields) {
      JDBCType type = jdbcType(SqlType.of(field.type()));
      boolean decimal = type == JDBCType.DECIMAL;
      int size = decimal ? field.type().precision() : precision(type);

      columns.add(
          name.deepCopy()
              .put("column_NAME", field.name().toUpperCase(Locale.ROOT))
              .put("data_TYPE", type.getVendorTypeNumber())
              .put(
                  "type_NAME",
                  decimal
                      ? "DECIMAL(%s, %s)".formatted(size, field.type().scale())
                      : type.getName())
              .put("column_SIZE", size)
              .put("decimal_DIGITS", decimal ? field.type().scale() : 0)
              .put("num_PREC_RADIX", 10)
              .put("nullable", DatabaseMetaData.columnNullable)
              .put("is_NULLABLE", "YES")
              .put("char_OCTET_LENGTH", size)
              .put("ordinal_POSITION", columns.size() + 1)
              .putNull("remarks"));
    }
    return table;
  }

  static void write(QueryResult result, long maxRows, KylinSpelling spelling, OutputStream out)
      throws IOException {
    List<Object[]> rows = result.rows().subList(0, (int) Math.min(maxRows, result.rows().size()));
    try (JsonGenerator json =
        Call.JSON.createGenerator(out).disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)) {
      json.writeStartObject();
      json.writeArrayFieldStart("columnMetas");
      for (int i = 0; i < result.columns().size(); i++) {
        SqlColumn column = result.columns().get(i);
        json.writeTree(column(spelling.label(column.name()), column.type(), rows, i));
      }
      json.writeEndArray();
      json.writeArrayFieldStart("results");
      for (Object[] row : rows) {
        json.writeStartArray();
        for (Object value : row) {
          json.writeString(text(value, result.zone()));
        }
        json.writeEndArray();
      }
      json.writeEndArray();
      json.writeStringField(
          "cube",
          result.stats().routes().stream()
              .map(route -> "CUBE[name=" + route.cube() + "]")
              .distinct()
              .collect(Collectors.joining(",")));
      json.writeNumberField("affectedRowCount", 0);
      json.writeBooleanField("isException", false);
      json.writeNullField("exceptionMessage");
      json.writeNumberField("duration", result.stats().elapsed().toMillis());
      json.writeNumberField("totalScanCount", result.stats().rowsScanned());
      json.writeBooleanField("hitExceptionCache", false);
      json.writeBooleanField("storageCacheUsed", result.stats().cached());
      json.writeBooleanField("pushDown", false);
      json.writeBooleanField("partial", false);
      json.writeBooleanField("exact", result.exact());
      json.writeObjectField("warnings", result.warnings());
      json.writeEndObject();
    }
  }

  /** Has both the keys of Kylin's error reply and those of its failed query. */
  static byte[] error(@Nullable String message) {
    return Call.JSON
        .createObjectNode()
        .put("code", "999")
        .put("msg", message)
        .put("exception", message)
        .put("isException", true)
        .put("exceptionMessage", message)
        .putNull("data")
        .toString()
        .getBytes(UTF_8);
  }

  private static ObjectNode column(String label, SqlType sqlType, List<Object[]> rows, int index) {
    JDBCType type = jdbcType(sqlType);
    // A numeric has no declared scale, and the driver sets each value to the column's.
    int scale = 0;
    int wholeDigits = 0;
    for (int row = 0; type == JDBCType.DECIMAL && row < rows.size(); row++) {
      if (rows.get(row)[index] instanceof BigDecimal number) {
        scale = Math.max(scale, number.scale());
        wholeDigits = Math.max(wholeDigits, number.precision() - number.scale());
      }
    }
    int precision = Math.max(precision(type), wholeDigits + scale);
    return Call.JSON
        .createObjectNode()
        .put("label", label)
        .put("name", label)
        .putNull("catelogName")
        .putNull("schemaName")
        .putNull("tableName")
        .put("columnType", type.getVendorTypeNumber())
        .put("columnTypeName", type.getName())
        .put("precision", precision)
        .put("scale", scale)
        .put("displaySize", precision)
        .put("isNullable", DatabaseMetaData.columnNullable)
        .put("signed", sqlType.isNumber())
        .put("caseSensitive", true)
        .put("searchable", false)
        .put("currency", false)
        .put("autoIncrement", false)
        .put("readOnly", true)
        .put("writable", false)
        .put("definitelyWritable", false);
  }

  private static JDBCType jdbcType(SqlType type) {
    return switch (type) {
      case BOOLEAN -> JDBCType.BOOLEAN;
      case SMALLINT -> JDBCType.SMALLINT;
      case INTEGER -> JDBCType.INTEGER;
      case BIGINT -> JDBCType.BIGINT;
      case NUMERIC -> JDBCType.DECIMAL;
      case REAL, DOUBLE -> JDBCType.DOUBLE;
      case DATE -> JDBCType.DATE;
      case TIMESTAMP, TIMESTAMPTZ -> JDBCType.TIMESTAMP;
      // The driver's TIME has no fractions, and it reads neither intervals nor arrays.
      default -> JDBCType.VARCHAR;
    };
  }

  private static int precision(JDBCType type) {
    return switch (type) {
      case BOOLEAN -> 1;
      case SMALLINT -> 5;
      case INTEGER, DATE -> 10;
      case DOUBLE -> 15;
      case BIGINT -> 19;
      case TIMESTAMP -> 26;
      case DECIMAL -> DECIMAL_PRECISION;
      default -> VARCHAR_PRECISION;
    };
  }

  private static @Nullable String text(@Nullable Object value, ZoneId zone) {
    if (value == null) {
      return null;
    }
    if (value instanceof Boolean || value instanceof Double) {
      return value.toString();
    }
    return TextOutput.of(
        value instanceof Instant time ? LocalDateTime.ofInstant(time, zone) : value, zone);
  }
}
