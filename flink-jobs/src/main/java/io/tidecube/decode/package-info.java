/** Turns records into batches of typed events, and says why the others are rejected. */
@NullMarked
package io.tidecube.decode;

import org.jspecify.annotations.NullMarked;
