/** Filters, groups and merges stored rows with the kernel, on all cores. */
@NullMarked
package io.tidecube.query.scan;

import org.jspecify.annotations.NullMarked;
