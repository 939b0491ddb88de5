/** Merges segments and builds their cuboids, in bounded memory. */
@NullMarked
package io.tidecube.compactor.merge;

import org.jspecify.annotations.NullMarked;
