package io.tidecube.sql;

import org.jspecify.annotations.Nullable;

/** A compiled expression over boxed values. Thread-safe. */
@FunctionalInterface
public interface Expression {
  @Nullable Object evaluate(@Nullable Object[] row);
}
