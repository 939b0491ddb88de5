/** Aggregate functions, computed exactly over boxed values that may each stand for many rows. */
@NullMarked
package io.tidecube.sql.aggregate;

import org.jspecify.annotations.NullMarked;
