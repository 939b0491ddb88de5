/** Proposes a cube file from sample events. */
@NullMarked
package io.tidecube.propose;

import org.jspecify.annotations.NullMarked;
