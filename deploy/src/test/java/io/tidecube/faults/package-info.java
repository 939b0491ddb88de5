/**
 * The fault suite: a cluster of real processes is harmed in seeded ways, and must still give exact
 * answers. See docs/faults.md.
 */
@NullMarked
package io.tidecube.faults;

import org.jspecify.annotations.NullMarked;
