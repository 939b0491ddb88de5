package io.tidecube.measure;

import io.tidecube.column.ColumnType;

/**
 * Arithmetic on a counter's weights: integers, or doubles held as longs of the same order. Either
 * way they compare as longs, and zero is 0. An overflow is remembered rather than thrown.
 */
final class Weights {
  private final boolean floating;
  private boolean overflowed;

  Weights(boolean floating) {
    this.floating = floating;
  }

  long add(long a, long b) {
    if (floating) {
      double sum = ColumnType.toDouble(a) + ColumnType.toDouble(b);
      overflowed |= !Double.isFinite(sum);
      return ColumnType.fromDouble(sum);
    }
    long sum = a + b;
    if (((a ^ sum) & (b ^ sum)) < 0) {
      overflowed = true;
    }
    return sum;
  }

  long subtract(long a, long b) {
    overflowed |= b == Long.MIN_VALUE;
    return add(a, floating ? ColumnType.fromDouble(-ColumnType.toDouble(b)) : -b);
  }

  double toDouble(long weight) {
    return floating ? ColumnType.toDouble(weight) : (double) weight;
  }

  boolean floating() {
    return floating;
  }

  void overflow() {
    overflowed = true;
  }

  boolean overflowed() {
    return overflowed;
  }
}
