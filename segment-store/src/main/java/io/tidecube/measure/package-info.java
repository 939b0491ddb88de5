/** Mergeable measures: each is a small algebra over batches of rows, and knows nothing of SQL. */
@NullMarked
package io.tidecube.measure;

import org.jspecify.annotations.NullMarked;
