package io.tidecube.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.JulianFields;
import java.util.HexFormat;
import java.util.UUID;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.Float16LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * Writes Parquet values as JSON. Structs and maps are objects, numbers keep every digit, and times
 * are ISO 8601, with no offset where the file gives none.
 */
final class ParquetJson {
  private static final long JULIAN_EPOCH = LocalDate.EPOCH.getLong(JulianFields.JULIAN_DAY);

  private ParquetJson() {}

  /** Writes nothing for a NULL. */
  static void writeField(JsonGenerator out, String name, Group row, int field) throws IOException {
    int count = row.getFieldRepetitionCount(field);
    if (row.getType().getType(field).isRepetition(Type.Repetition.REPEATED)) {
      out.writeArrayFieldStart(name);
      for (int i = 0; i < count; i++) {
        write(out, row, field, i);
      }
      out.writeEndArray();
    } else if (count > 0) {
      out.writeFieldName(name);
      write(out, row, field, 0);
    }
  }

  private static void write(JsonGenerator out, Group row, int field, int index) throws IOException {
    if (index >= row.getFieldRepetitionCount(field)) {
      out.writeNull();
    } else if (!row.getType().getType(field).isPrimitive()) {
      writeGroup(out, row.getGroup(field, index));
    } else {
      Object value = value(row, field, index);
      if (value instanceof BigDecimal decimal) {
        out.writeNumber(decimal.toPlainString());
      } else {
        out.writeObject(value);
      }
    }
  }

  private static void writeGroup(JsonGenerator out, Group group) throws IOException {
    GroupType type = group.getType();
    LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
    if (logical instanceof ListLogicalTypeAnnotation) {
      Type element = type.getType(0);
      boolean wrapped = !element.isPrimitive() && element.asGroupType().getFieldCount() == 1;
      out.writeStartArray();
      for (int i = 0; i < group.getFieldRepetitionCount(0); i++) {
        write(out, wrapped ? group.getGroup(0, i) : group, 0, wrapped ? 0 : i);
      }
      out.writeEndArray();
      return;
    }
    out.writeStartObject();
    if (logical instanceof MapLogicalTypeAnnotation
        || logical instanceof MapKeyValueTypeAnnotation) {
      for (int i = 0; i < group.getFieldRepetitionCount(0); i++) {
        Group entry = group.getGroup(0, i);
        writeField(
            out,
            String.valueOf(entry.getType().getType(0).isPrimitive() ? value(entry, 0, 0) : i),
            entry,
            1);
      }
    } else {
      for (int field = 0; field < type.getFieldCount(); field++) {
        writeField(out, type.getFieldName(field), group, field);
      }
    }
    out.writeEndObject();
  }

  /** A Boolean, a Number or a String. */
  private static Object value(Group row, int field, int index) {
    Type type = row.getType().getType(field);
    LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
    PrimitiveTypeName stored = type.asPrimitiveType().getPrimitiveTypeName();
    boolean unsigned = logical instanceof IntLogicalTypeAnnotation integer && !integer.isSigned();
    return switch (stored) {
      case BOOLEAN -> row.getBoolean(field, index);
      case FLOAT -> row.getFloat(field, index);
      case DOUBLE -> row.getDouble(field, index);
      case INT32 ->
          unsigned
              ? Integer.toUnsignedLong(row.getInteger(field, index))
              : integer(row.getInteger(field, index), logical);
      case INT64 ->
          unsigned
              ? new BigInteger(Long.toUnsignedString(row.getLong(field, index)))
              : integer(row.getLong(field, index), logical);
      case INT96 -> {
        ByteBuffer bytes = row.getInt96(field, index).toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
        long nanos = bytes.getLong();
        yield Instant.EPOCH
            .plus(bytes.getInt() - JULIAN_EPOCH, ChronoUnit.DAYS)
            .plusNanos(nanos)
            .toString();
      }
      case BINARY, FIXED_LEN_BYTE_ARRAY -> bytes(row.getBinary(field, index), logical);
    };
  }

  private static Object integer(long value, @Nullable LogicalTypeAnnotation logical) {
    if (logical instanceof DecimalLogicalTypeAnnotation decimal) {
      return BigDecimal.valueOf(value, decimal.getScale());
    }
    if (logical instanceof DateLogicalTypeAnnotation) {
      return LocalDate.ofEpochDay(value).toString();
    }
    if (logical instanceof TimestampLogicalTypeAnnotation timestamp) {
      String utc = instant(value, timestamp.getUnit()).toString();
      return timestamp.isAdjustedToUTC() ? utc : utc.substring(0, utc.length() - 1);
    }
    if (logical instanceof TimeLogicalTypeAnnotation time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(
          LocalTime.ofInstant(instant(value, time.getUnit()), ZoneOffset.UTC));
    }
    return value;
  }

  private static Instant instant(long value, LogicalTypeAnnotation.TimeUnit unit) {
    return Instant.EPOCH.plus(value, ChronoUnit.valueOf(unit.name()));
  }

  private static Object bytes(Binary value, @Nullable LogicalTypeAnnotation logical) {
    if (logical instanceof DecimalLogicalTypeAnnotation decimal) {
      return new BigDecimal(new BigInteger(value.getBytes()), decimal.getScale());
    }
    ByteBuffer bytes = value.toByteBuffer();
    if (logical instanceof UUIDLogicalTypeAnnotation) {
      return new UUID(bytes.order(ByteOrder.BIG_ENDIAN).getLong(), bytes.getLong()).toString();
    }
    if (logical instanceof Float16LogicalTypeAnnotation) {
      return halfFloat(bytes.order(ByteOrder.LITTLE_ENDIAN).getShort());
    }
    try {
      return UTF_8.newDecoder().decode(bytes).toString();
    } catch (CharacterCodingException binary) {
      // As PostgreSQL writes a bytea, so that different values stay different.
      return "\\x" + HexFormat.of().formatHex(value.getBytes());
    }
  }

  private static double halfFloat(short bits) {
    int exponent = (bits >> 10) & 0x1f;
    int fraction = bits & 0x3ff;
    double size =
        exponent == 0x1f
            ? Double.NaN
            : Math.scalb((double) (exponent == 0 ? 2 * fraction : 0x400 + fraction), exponent - 25);
    return bits < 0 ? -size : size;
  }
}
