/** Cuboids, the levels of time, and the rule for which cuboid can answer for which. */
@NullMarked
package io.tidecube.cuboid;

import org.jspecify.annotations.NullMarked;
