/** Keeps one streaming job running for each cube, and reports on them. */
@NullMarked
package io.tidecube.ingestion;

import org.jspecify.annotations.NullMarked;
