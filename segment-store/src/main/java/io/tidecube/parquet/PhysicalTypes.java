package io.tidecube.parquet;

import io.tidecube.column.ByteReader;
import io.tidecube.column.ByteWriter;
import io.tidecube.column.BytesColumn;
import io.tidecube.column.ColumnBuilder;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.column.PlainColumn;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;

/** How each {@link ColumnType} appears in a Parquet schema, and its values in plain encoding. */
final class PhysicalTypes {
  private PhysicalTypes() {}

  static Type of(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> Type.BOOLEAN;
      case INTEGER, DATE -> Type.INT32;
      case DOUBLE -> Type.DOUBLE;
      case BINARY -> type.equals(ColumnType.INTS) ? Type.INT32 : Type.BYTE_ARRAY;
      default -> type.heldAsBytes() ? Type.BYTE_ARRAY : Type.INT64;
    };
  }

  /** The bytes of an integer, or 0 for a type that is not stored as one. */
  static int integerWidth(ColumnType type) {
    return switch (of(type)) {
      case INT32 -> Integer.BYTES;
      case INT64 -> Long.BYTES;
      default -> 0;
    };
  }

  /** The elements from a field down to its values. */
  static List<SchemaElement> describe(Field field) {
    if (!field.type().equals(ColumnType.INTS)) {
      return List.of(describeScalar(field));
    }
    return List.of(
        new SchemaElement(field.name())
            .setRepetition_type(FieldRepetitionType.REQUIRED)
            .setNum_children(1)
            .setConverted_type(ConvertedType.LIST)
            .setLogicalType(LogicalType.LIST(new ListType())),
        new SchemaElement("list")
            .setRepetition_type(FieldRepetitionType.REPEATED)
            .setNum_children(1),
        new SchemaElement("element")
            .setRepetition_type(FieldRepetitionType.REQUIRED)
            .setType(Type.INT32));
  }

  private static SchemaElement describeScalar(Field field) {
    ColumnType type = field.type();
    SchemaElement element =
        new SchemaElement(field.name())
            .setType(of(type))
            .setRepetition_type(FieldRepetitionType.OPTIONAL);
    if (field.id() >= 0) {
      element.setField_id(field.id());
    }
    return switch (type.kind()) {
      case VARCHAR ->
          element
              .setConverted_type(ConvertedType.UTF8)
              .setLogicalType(LogicalType.STRING(new StringType()));
      case DATE ->
          element
              .setConverted_type(ConvertedType.DATE)
              .setLogicalType(LogicalType.DATE(new DateType()));
      case TIMESTAMP ->
          element
              .setConverted_type(ConvertedType.TIMESTAMP_MICROS)
              .setLogicalType(
                  LogicalType.TIMESTAMP(
                      new TimestampType(true, TimeUnit.MICROS(new MicroSeconds()))));
      case DECIMAL ->
          element
              .setConverted_type(ConvertedType.DECIMAL)
              .setPrecision(type.precision())
              .setScale(type.scale())
              .setLogicalType(LogicalType.DECIMAL(new DecimalType(type.scale(), type.precision())));
      default -> element;
    };
  }

  /** Writes a column that has no NULL. */
  static void writePlain(ColumnType type, PlainColumn column, ByteWriter out) {
    if (column instanceof BytesColumn bytes) {
      for (int row = 0; row < column.size(); row++) {
        out.writeFixed(bytes.length(row), Integer.BYTES);
        out.write(bytes.data(), bytes.offsets()[row], bytes.offsets()[row + 1]);
        flipDecimalSign(type, out.array(), out.size() - bytes.length(row));
      }
      return;
    }
    long[] values = ((LongColumn) column).values();
    Type physical = of(type);
    if (physical == Type.BOOLEAN) {
      boolean[] falses = new boolean[column.size()];
      for (int row = 0; row < falses.length; row++) {
        falses[row] = values[row] == 0;
      }
      Runs.writeBits(falses.length, falses, out);
      return;
    }
    for (int row = 0; row < column.size(); row++) {
      long value =
          physical == Type.DOUBLE
              ? Double.doubleToLongBits(ColumnType.toDouble(values[row]))
              : values[row];
      out.writeFixed(value, physical == Type.INT32 ? Integer.BYTES : Long.BYTES);
    }
  }

  /** Reads values other than booleans, and appends a NULL to them if asked. */
  static PlainColumn readPlain(ColumnType type, int count, boolean thenNull, ByteReader in) {
    ColumnBuilder column =
        type.heldAsBytes() ? readBytes(type, count, in) : readLongs(of(type), count, in);
    if (thenNull) {
      column.addNull();
    }
    return column.build();
  }

  private static ColumnBuilder readBytes(ColumnType type, int count, ByteReader in) {
    BytesColumn.Builder column = new BytesColumn.Builder(count + 1);
    for (int row = 0; row < count; row++) {
      int length = (int) in.readFixed(Integer.BYTES);
      flipDecimalSign(type, in.array(), in.position());
      column.add(in.array(), in.skip(length), in.position());
    }
    return column;
  }

  private static ColumnBuilder readLongs(Type physical, int count, ByteReader in) {
    LongColumn.Builder column = new LongColumn.Builder(count + 1);
    for (int row = 0; row < count; row++) {
      column.add(
          switch (physical) {
            case INT32 -> (int) in.readFixed(Integer.BYTES);
            case DOUBLE -> ColumnType.fromDouble(Double.longBitsToDouble(in.readFixed(Long.BYTES)));
            default -> in.readFixed(Long.BYTES);
          });
    }
    return column;
  }

  /** Converts between a wide decimal as it is held and Parquet's two's complement. */
  private static void flipDecimalSign(ColumnType type, byte[] bytes, int offset) {
    if (type.kind() == ColumnType.Kind.DECIMAL) {
      bytes[offset] = (byte) (bytes[offset] ^ 0x80);
    }
  }
}
