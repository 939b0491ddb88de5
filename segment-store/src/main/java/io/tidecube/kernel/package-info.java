/** Grouping of rows into dense ids, which ingestion, compaction and queries all share. */
@NullMarked
package io.tidecube.kernel;

import org.jspecify.annotations.NullMarked;
