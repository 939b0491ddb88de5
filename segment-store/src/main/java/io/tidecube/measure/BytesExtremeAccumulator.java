package io.tidecube.measure;

import io.tidecube.column.ColumnType;
import java.util.Arrays;

/** The least or greatest of values held as bytes. */
final class BytesExtremeAccumulator extends BytesAccumulator {
  private final ColumnType type;
  private final boolean greatest;

  BytesExtremeAccumulator(ColumnType type, boolean greatest) {
    this.type = type;
    this.greatest = greatest;
  }

  @Override
  byte[] combine(byte[] state, byte[] other) {
    return (Arrays.compareUnsigned(state, other) > 0) == greatest ? state : other;
  }

  @Override
  byte[] stateOf(byte[] value) {
    return value;
  }

  @Override
  Object result(byte[] state) {
    return type.box(state, 0, state.length);
  }
}
