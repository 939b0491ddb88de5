/**
 * The rows of lookups: indexed by key in memory, compared between versions, and kept as Parquet.
 */
@NullMarked
package io.tidecube.lookup;

import org.jspecify.annotations.NullMarked;
