package io.tidecube.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** A growing buffer of big-endian numbers and UTF-8 text. */
final class Output {
  private static final int INITIAL_BYTES = 1 << 12;
  private static final int KEPT_BYTES = 1 << 18;

  private ByteBuffer bytes = ByteBuffer.allocate(INITIAL_BYTES);

  int size() {
    return bytes.position();
  }

  void truncate(int size) {
    bytes.position(size);
  }

  void int8(int value) {
    room(Byte.BYTES).put((byte) value);
  }

  void int16(int value) {
    room(Short.BYTES).putShort((short) value);
  }

  void int32(int value) {
    room(Integer.BYTES).putInt(value);
  }

  void int64(long value) {
    room(Long.BYTES).putLong(value);
  }

  void text(String text) {
    byte[] encoded = text.getBytes(UTF_8);
    room(encoded.length).put(encoded);
  }

  /** Text that a zero byte ends, and that so cannot hold one. */
  void string(String text) {
    text(text.replace('\0', ' '));
    int8(0);
  }

  /** Leaves room for a length, and gives its place. */
  int reserveLength() {
    int32(0);
    return size() - Integer.BYTES;
  }

  /** Fills in the length of what follows the place. */
  void endValue(int place) {
    bytes.putInt(place, size() - place - Integer.BYTES);
  }

  /** Fills in a length that counts itself. */
  void endMessage(int place) {
    bytes.putInt(place, size() - place);
  }

  void moveTo(OutputStream stream) throws IOException {
    stream.write(bytes.array(), bytes.arrayOffset(), size());
    bytes = bytes.capacity() > KEPT_BYTES ? ByteBuffer.allocate(INITIAL_BYTES) : bytes.clear();
  }

  private ByteBuffer room(int more) {
    if (bytes.remaining() < more) {
      bytes = ByteBuffer.allocate(Math.max(size() * 2, size() + more)).put(bytes.flip());
    }
    return bytes;
  }
}
