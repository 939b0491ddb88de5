package io.tidecube.measure;

import io.tidecube.column.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;

/** An unbounded sum of decimals of more than 18 digits, as big-endian two's complement. */
final class WideSumAccumulator extends BytesAccumulator {
  private final int scale;

  WideSumAccumulator(int scale) {
    this.scale = scale;
  }

  @Override
  byte[] combine(byte[] state, byte[] other) {
    return new BigInteger(state).add(new BigInteger(other)).toByteArray();
  }

  @Override
  byte[] stateOf(byte[] value) {
    return ColumnType.wideValue(value, 0).toByteArray();
  }

  @Override
  Object result(byte[] state) {
    return new BigDecimal(new BigInteger(state), scale);
  }
}
