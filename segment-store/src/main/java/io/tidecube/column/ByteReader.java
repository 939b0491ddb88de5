package io.tidecube.column;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads what a {@link ByteWriter} wrote. */
public final class ByteReader {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final byte[] array;
  private int position;

  public ByteReader(byte[] array, int position) {
    this.array = array;
    this.position = position;
  }

  public byte[] array() {
    return array;
  }

  public int position() {
    return position;
  }

  public void seek(int offset) {
    position = offset;
  }

  /** Passes over bytes, and gives the offset of the first. */
  public int skip(int bytes) {
    position += bytes;
    return position - bytes;
  }

  /** Reads an unsigned value of one to eight bytes. */
  public long readFixed(int bytes) {
    int from = skip(bytes);
    if (from + Long.BYTES <= array.length) {
      return (long) LONGS.get(array, from) & (-1L >>> (Long.SIZE - bytes * Byte.SIZE));
    }
    long value = 0;
    for (int i = 0; i < bytes; i++) {
      value |= (array[from + i] & 0xFFL) << (i * Byte.SIZE);
    }
    return value;
  }

  public long readVarint() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = array[position++];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  public long readSigned() {
    long zigzag = readVarint();
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }
}
