/** Writes a store as one zip file, and reads that back into any kind of store. */
@NullMarked
package io.tidecube.backup;

import org.jspecify.annotations.NullMarked;
