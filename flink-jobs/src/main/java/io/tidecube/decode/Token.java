package io.tidecube.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidecube.sql.value.ValueErrors;
import it.unimi.dsi.fastutil.bytes.ByteArrays;

/**
 * One field of the current record as its format gave it, before it has a type. A token is reused
 * for every record, and points into bytes that it does not own.
 */
final class Token {
  /** What the format knows about a value. */
  enum Kind {
    /** Null or missing. It has no bytes. */
    NULL,
    /** Valid UTF-8. */
    TEXT,
    /** A number in JSON's grammar. */
    NUMBER,
    /** {@code true} or {@code false}. */
    BOOLEAN,
    /** ISO 8601 text that the format knows to be a time, whatever the cube's time format. */
    TIME,
    /** What fits no type: an object, an array, NaN, or text with half a surrogate pair. */
    OTHER
  }

  Kind kind = Kind.NULL;
  byte[] bytes = ByteArrays.EMPTY_ARRAY;
  int from;
  int to;

  void set(Kind newKind, byte[] newBytes, int newFrom, int newTo) {
    kind = newKind;
    bytes = newBytes;
    from = newFrom;
    to = newTo;
  }

  void set(Kind newKind, String text) {
    byte[] encoded = text.getBytes(UTF_8);
    set(newKind, encoded, 0, encoded.length);
  }

  int length() {
    return to - from;
  }

  String text() {
    return new String(bytes, from, length(), UTF_8);
  }

  /** The value in quotes, cut short if it is long. */
  String quoted() {
    return ValueErrors.quote(new String(bytes, from, Math.min(length(), 512), UTF_8));
  }
}
