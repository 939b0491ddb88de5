package io.tidecube.postgres;

import static io.tidecube.postgres.BinaryOutput.EPOCH;
import static io.tidecube.postgres.BinaryOutput.GROUP_DIGITS;
import static io.tidecube.postgres.BinaryOutput.NEGATIVE;
import static java.util.Objects.requireNonNull;

import io.tidecube.sql.function.TextFunctions;
import io.tidecube.sql.system.CatalogType;
import io.tidecube.sql.value.Interval;
import io.tidecube.sql.value.Numerics;
import io.tidecube.sql.value.TextInput;
import io.tidecube.sql.value.TextOutput;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads parameters in PostgreSQL's binary forms. */
final class BinaryInput {
  private static final int MAX_GROUP = 9999;
  private static final int MAX_SCALE = 0x3FFF;

  private BinaryInput() {}

  /** The value as text, which the query then reads and checks as it does any parameter's. */
  static String text(Message value, long typeOid) {
    CatalogType type = CatalogType.find(typeOid);
    if (type == null) {
      throw new WireException(
          "0A000", "a binary parameter of type " + typeOid + " is not supported. Send it as text");
    }
    return TextOutput.of(read(value, type), ZoneOffset.UTC);
  }

  private static Object read(Message in, CatalogType type) {
    Object value =
        switch (type.type()) {
          case BOOLEAN -> in.int8() != 0;
          case SMALLINT -> in.int16();
          case INTEGER -> in.int32();
          case BIGINT, REGCLASS, REGTYPE, REGNAMESPACE, REGPROC, REGROLE ->
              type.bytes() == Long.BYTES ? in.int64() : Integer.toUnsignedLong(in.int32());
          case NUMERIC -> numeric(in, type);
          case REAL -> Float.intBitsToFloat(in.int32());
          case DOUBLE -> Double.longBitsToDouble(in.int64());
          case TEXT, UNKNOWN -> in.rest();
          case DATE -> EPOCH.toLocalDate().plusDays(in.int32());
          case TIME -> LocalTime.MIDNIGHT.plus(timeOfDay(in.int64(), type), ChronoUnit.MICROS);
          case TIMESTAMP -> EPOCH.plus(in.int64(), ChronoUnit.MICROS);
          case TIMESTAMPTZ -> EPOCH.plus(in.int64(), ChronoUnit.MICROS).toInstant(ZoneOffset.UTC);
          case INTERVAL -> {
            long micros = in.int64();
            int days = in.int32();
            yield new Interval(in.int32(), days, micros);
          }
          default -> array(in, type);
        };
    require(in.remaining() == 0, type);
    return value;
  }

  private static long timeOfDay(long micros, CatalogType type) {
    require(micros >= 0 && micros < Interval.DAY, type);
    return micros;
  }

  /** With an exponent, so that the text is no longer than the bytes warrant. */
  private static String numeric(Message in, CatalogType type) {
    int groups = in.count();
    int weight = in.int16();
    int sign = in.count();
    int scale = in.count();
    require((sign == 0 || sign == NEGATIVE) && scale <= MAX_SCALE, type);
    StringBuilder digits = new StringBuilder(sign == 0 ? "0" : "-0");
    for (int i = 0; i < groups; i++) {
      int group = in.count();
      require(group <= MAX_GROUP, type);
      digits.append(TextOutput.padded(group, GROUP_DIGITS));
    }
    BigDecimal value = TextInput.parseNumeric(digits + "e" + (weight + 1 - groups) * GROUP_DIGITS);
    return Numerics.checked(value.setScale(scale, RoundingMode.DOWN)).toString();
  }

  private static List<@Nullable Object> array(Message in, CatalogType type) {
    CatalogType element = requireNonNull(type.element());
    int dimensions = in.int32();
    in.int32();
    require(in.int32() == element.oid() && (dimensions == 0 || dimensions == 1), type);
    int size = dimensions == 0 ? 0 : in.int32();
    if (dimensions == 1) {
      in.int32();
    }
    List<@Nullable Object> elements = new ArrayList<>();
    long characters = 0;
    while (elements.size() < size) {
      Message value = in.value();
      String text = value == null ? null : TextOutput.of(read(value, element), ZoneOffset.UTC);
      characters += text == null ? 0 : text.length();
      TextFunctions.checkLength(characters);
      elements.add(text);
    }
    return elements;
  }

  private static void require(boolean valid, CatalogType type) {
    if (!valid) {
      throw new WireException(
          "22P03", "incorrect binary data for a parameter of type " + type.sqlName());
    }
  }
}
