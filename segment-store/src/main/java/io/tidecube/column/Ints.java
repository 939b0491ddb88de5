package io.tidecube.column;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads the values of {@link ColumnType#INTS} in place. Offsets are in bytes. */
public final class Ints {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Ints() {}

  public static int get(byte[] bytes, int offset) {
    return (int) INTS.get(bytes, offset);
  }

  public static void set(byte[] bytes, int offset, int value) {
    INTS.set(bytes, offset, value);
  }

  public static void setPair(byte[] bytes, int offset, long pair) {
    LONGS.set(bytes, offset, pair);
  }

  /** Two neighbours as one long, the first being its low half. */
  public static long pair(byte[] bytes, int offset) {
    return (long) LONGS.get(bytes, offset);
  }
}
