package io.tidecube.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import org.jspecify.annotations.Nullable;

/** A client's message, or a value in one, read from its start. Reading past its end is refused. */
final class Message {
  private final char type;
  private final ByteBuffer body;
  private final boolean oversize;

  private Message(char type, ByteBuffer body, boolean oversize) {
    this.type = type;
    this.body = body;
    this.oversize = oversize;
  }

  static Message read(char type, int bytes, DataInputStream input) throws IOException {
    byte[] body = input.readNBytes(bytes);
    if (body.length < bytes) {
      throw new EOFException();
    }
    return new Message(type, ByteBuffer.wrap(body), false);
  }

  /** Stands for a message that is too long to keep. */
  static Message oversize(char type) {
    return new Message(type, ByteBuffer.allocate(0), true);
  }

  char type() {
    return type;
  }

  int size() {
    return body.capacity();
  }

  int remaining() {
    return body.remaining();
  }

  byte int8() {
    return having(Byte.BYTES).get();
  }

  short int16() {
    return having(Short.BYTES).getShort();
  }

  /** An unsigned 16-bit number. */
  int count() {
    return Short.toUnsignedInt(int16());
  }

  int int32() {
    return having(Integer.BYTES).getInt();
  }

  long int64() {
    return having(Long.BYTES).getLong();
  }

  /** The next so many bytes. */
  Message slice(int bytes) {
    ByteBuffer part = having(bytes).slice(body.position(), bytes);
    body.position(body.position() + bytes);
    return new Message(type, part, false);
  }

  /** A value after its length, or null for NULL. */
  @Nullable Message value() {
    int bytes = int32();
    return bytes == -1 ? null : slice(bytes);
  }

  /** Text up to a zero byte. */
  String string() {
    int end = body.position();
    while (end < body.limit() && body.get(end) != 0) {
      end++;
    }
    String text = slice(end - body.position()).rest();
    int8();
    return text;
  }

  /** All that is left, as text. */
  String rest() {
    try {
      return UTF_8.newDecoder().decode(body).toString();
    } catch (CharacterCodingException invalid) {
      throw new WireException(
          "22021", "invalid byte sequence for encoding \"UTF8\". Make the client send UTF-8");
    }
  }

  private ByteBuffer having(int bytes) {
    if (oversize) {
      throw new WireException(
          "54000",
          "a message cannot be longer than "
              + PostgresLimits.MESSAGE_BYTES
              + " bytes. Send a shorter query or fewer values");
    }
    if (bytes < 0 || bytes > body.remaining()) {
      throw WireException.violation("invalid message format");
    }
    return body;
  }
}
