package io.tidecube.column;

import it.unimi.dsi.fastutil.bytes.ByteArrays;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** A growing byte array that takes little-endian and variable-length integers. */
public final class ByteWriter {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private byte[] array;
  private int size;

  public ByteWriter(int expectedBytes) {
    array = new byte[expectedBytes];
  }

  public byte[] array() {
    return array;
  }

  public int size() {
    return size;
  }

  public void truncate(int bytes) {
    size = bytes;
  }

  /** Appends room for the caller to fill, and gives its offset in {@link #array()}. */
  public int append(int bytes) {
    ensure(bytes);
    size += bytes;
    return size - bytes;
  }

  public void write(byte[] bytes, int from, int to) {
    int offset = append(to - from);
    System.arraycopy(bytes, from, array, offset, to - from);
  }

  /** Writes the low {@code bytes} bytes of a value. */
  public void writeFixed(long value, int bytes) {
    ensure(Long.BYTES);
    LONGS.set(array, size, value);
    size += bytes;
  }

  /** Writes unsigned LEB128. */
  public void writeVarint(long value) {
    ensure(10);
    long rest = value;
    while ((rest & ~0x7FL) != 0) {
      array[size++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    array[size++] = (byte) rest;
  }

  /** Writes a zigzag varint. */
  public void writeSigned(long value) {
    writeVarint((value << 1) ^ (value >> 63));
  }

  private void ensure(int bytes) {
    if (array.length - size < bytes) {
      array = ByteArrays.grow(array, Math.addExact(size, bytes), size);
    }
  }
}
