package io.tidecube.decode;

import io.tidecube.column.BytesColumn;
import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.column.PlainColumn;
import io.tidecube.lookup.RowKey;
import org.jspecify.annotations.Nullable;

/** A declared column, and its value in the current record. */
final class Slot {
  final Field field;
  final Token token;
  final ValueReader value;
  final boolean nullOnError;
  boolean isNull;
  long nulls;

  /** What a value took in the last batch, if it was held as bytes. */
  int usualBytes;

  Slot(Field field, Token token, ValueReader value, boolean nullOnError) {
    this.field = field;
    this.token = token;
    this.value = value;
    this.nullOnError = nullOnError;
  }

  /** Takes the value of a column's row. Only for a slot that never reads its token. */
  void set(PlainColumn column, int row) {
    isNull = column.isNull(row);
    if (column instanceof BytesColumn texts) {
      value.bytes.set(
          Token.Kind.OTHER, texts.data(), texts.offsets()[row], texts.offsets()[row + 1]);
    } else {
      value.number = ((LongColumn) column).values()[row];
    }
  }

  void addTo(RowKey key) {
    if (isNull) {
      key.addNull();
    } else if (field.type().heldAsBytes()) {
      key.add(value.bytes.bytes, value.bytes.from, value.bytes.to);
    } else {
      key.add(value.number);
    }
  }

  @Nullable Object box() {
    if (isNull) {
      return null;
    }
    return field.type().heldAsBytes()
        ? field.type().box(value.bytes.bytes, value.bytes.from, value.bytes.to)
        : field.type().box(value.number);
  }
}
