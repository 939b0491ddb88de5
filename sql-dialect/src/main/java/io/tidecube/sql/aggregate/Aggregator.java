package io.tidecube.sql.aggregate;

import org.jspecify.annotations.Nullable;

/** The running state of one aggregate over one group. Not thread-safe. */
public interface Aggregator {
  /** Takes in {@code times} equal rows, where {@code times} is positive. The array is not kept. */
  void add(@Nullable Object[] arguments, long times);

  /** The result so far. More rows can be added afterwards. */
  @Nullable Object result();
}
