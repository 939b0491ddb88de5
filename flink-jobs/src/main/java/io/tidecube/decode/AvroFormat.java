package io.tidecube.decode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Utf8;
import io.tidecube.column.ByteReader;
import io.tidecube.cube.Encoding;
import io.tidecube.decode.Token.Kind;
import it.unimi.dsi.fastutil.bytes.ByteArrays;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Splits Avro's binary encoding by the schema that each record was written with, so that fields are
 * found by name however schemas evolve. Unlike a general reader it builds no objects, and never
 * allocates by a length that a record claims.
 */
final class AvroFormat implements RecordFormat {
  private static final int REGISTRY_PREFIX_BYTES = 5;
  private static final int MAX_DEPTH = 500;
  private static final int MAX_DECIMAL_BYTES = 64;

  /** Values can take no bytes at all, so their number is limited on its own. */
  private static final int MAX_VALUES_PER_BYTE = 64;

  private final AvroField root = new AvroField();
  private final @Nullable Schema fixedSchema;
  private final @Nullable SchemaRegistry registry;
  private ByteReader in = new ByteReader(ByteArrays.EMPTY_ARRAY, 0);
  private int end;
  private long valuesLeft;

  AvroFormat(Encoding encoding, @Nullable String registryWithPassword) {
    fixedSchema =
        encoding.schema() == null
            ? null
            : new Schema.Parser().setValidateDefaults(false).parse(encoding.schema());
    registry =
        encoding.registry() == null
            ? null
            : new SchemaRegistry(encoding.registry(), registryWithPassword);
  }

  @Override
  public Token tokenAt(List<String> path) {
    return root.descend(path).token;
  }

  @Override
  public void scan(byte[] record, int from, int to) {
    in = new ByteReader(record, from);
    end = to;
    valuesLeft = (to - from + 16L) * MAX_VALUES_PER_BYTE;
    Schema schema = fixedSchema;
    if (registry != null) {
      if (to - from < REGISTRY_PREFIX_BYTES || in.readFixed(1) != 0) {
        throw new Refusal(
            "The record does not start with a zero byte and a schema's id, as a registry's records do.");
      }
      schema = registry.schema(Integer.reverseBytes((int) in.readFixed(Integer.BYTES)));
    }
    root.clear();
    value(requireNonNull(schema), root, 0);
    require(in.position() == end);
  }

  private void value(Schema schema, @Nullable AvroField field, int depth) {
    require(depth <= MAX_DEPTH && valuesLeft-- > 0);
    Token token = field == null ? null : field.token;
    switch (schema.getType()) {
      case NULL -> {}
      case UNION -> value(schema.getTypes().get(index(schema.getTypes().size())), field, depth + 1);
      case BOOLEAN -> set(token, Kind.BOOLEAN, index(2, fixed(1)) == 1);
      case INT, LONG -> whole(schema.getLogicalType(), signed(), token);
      case FLOAT -> fraction(Float.intBitsToFloat((int) fixed(Float.BYTES)), token);
      case DOUBLE -> fraction(Double.longBitsToDouble(fixed(Double.BYTES)), token);
      case ENUM ->
          set(token, Kind.TEXT, schema.getEnumSymbols().get(index(schema.getEnumSymbols().size())));
      case STRING, BYTES -> bytes(schema, skip(signed()), token);
      case FIXED -> bytes(schema, skip(schema.getFixedSize()), token);
      case RECORD -> {
        @Nullable AvroField[] members = field == null ? null : field.membersOf(schema);
        for (Schema.Field member : schema.getFields()) {
          value(member.schema(), members == null ? null : members[member.pos()], depth + 1);
        }
        set(token, Kind.OTHER, "a record");
      }
      case ARRAY, MAP -> {
        items(schema, field, depth);
        set(token, Kind.OTHER, "an array or a map");
      }
    }
  }

  /** Items come in blocks. A negative count is followed by the block's size. */
  private void items(Schema schema, @Nullable AvroField field, int depth) {
    for (long count = signed(); count != 0; count = signed()) {
      if (count < 0) {
        signed();
      }
      for (long left = count < 0 ? -(count + 1) : count - 1; left >= 0; left--) {
        if (schema.getType() == Schema.Type.ARRAY) {
          value(schema.getElementType(), null, depth + 1);
        } else {
          int key = skip(signed());
          value(
              schema.getValueType(),
              field == null
                  ? null
                  : field.member(new String(in.array(), key, in.position() - key, UTF_8)),
              depth + 1);
        }
      }
    }
  }

  private static void whole(@Nullable LogicalType type, long value, @Nullable Token token) {
    if (token == null) {
      return;
    }
    String name = type == null ? "" : type.getName();
    try {
      if (name.equals("date")) {
        token.set(Kind.TIME, LocalDate.ofEpochDay(value).toString());
      } else if (name.contains("timestamp-")) {
        ChronoUnit unit =
            name.endsWith("millis")
                ? ChronoUnit.MILLIS
                : name.endsWith("micros") ? ChronoUnit.MICROS : ChronoUnit.NANOS;
        String utc = Instant.EPOCH.plus(value, unit).toString();
        token.set(Kind.TIME, name.startsWith("local-") ? utc.substring(0, utc.length() - 1) : utc);
      } else {
        token.set(Kind.NUMBER, Long.toString(value));
      }
    } catch (DateTimeException outOfRange) {
      token.set(Kind.OTHER, Long.toString(value));
    }
  }

  private static void fraction(Number value, @Nullable Token token) {
    set(token, Double.isFinite(value.doubleValue()) ? Kind.NUMBER : Kind.OTHER, value);
  }

  /** Takes the offset of bytes that end at the reader's position. */
  private void bytes(Schema schema, int from, @Nullable Token token) {
    if (token == null) {
      return;
    }
    int length = in.position() - from;
    if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal
        && length > 0
        && length <= MAX_DECIMAL_BYTES) {
      token.set(
          Kind.NUMBER,
          new BigDecimal(new BigInteger(in.array(), from, length), decimal.getScale())
              .toPlainString());
    } else if (schema.getType() == Schema.Type.FIXED
        && schema.getLogicalType() instanceof LogicalTypes.Uuid
        && length == 2 * Long.BYTES) {
      ByteBuffer halves = ByteBuffer.wrap(in.array(), from, length);
      token.set(Kind.TEXT, new UUID(halves.getLong(), halves.getLong()).toString());
    } else {
      boolean text =
          schema.getType() == Schema.Type.STRING && Utf8.isWellFormed(in.array(), from, length);
      token.set(text ? Kind.TEXT : Kind.OTHER, in.array(), from, in.position());
    }
  }

  private static void set(@Nullable Token token, Kind kind, Object value) {
    if (token != null) {
      token.set(kind, value.toString());
    }
  }

  private long signed() {
    // A varint must end within the record, and within ten bytes.
    int last = in.position();
    while (last < end && in.array()[last] < 0) {
      last++;
    }
    require(last < end && last - in.position() < 10);
    return in.readSigned();
  }

  private long fixed(int bytes) {
    require(bytes <= end - in.position());
    return in.readFixed(bytes);
  }

  private int skip(long bytes) {
    require(bytes >= 0 && bytes <= end - in.position());
    return in.skip((int) bytes);
  }

  private int index(int choices) {
    return index(choices, signed());
  }

  private static int index(int choices, long index) {
    require(index >= 0 && index < choices);
    return (int) index;
  }

  private static void require(boolean fits) {
    if (!fits) {
      throw new Refusal(
          "The record is not Avro of its schema. Check source.schema or source.registry against the producer's.");
    }
  }
}
