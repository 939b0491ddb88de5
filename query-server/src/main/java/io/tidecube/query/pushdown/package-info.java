/** Turns the parts of a plan that read a cube into scans, or refuses them by name. */
@NullMarked
package io.tidecube.query.pushdown;

import org.jspecify.annotations.NullMarked;
