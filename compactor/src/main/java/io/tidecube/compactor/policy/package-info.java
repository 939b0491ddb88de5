/** Which segments to merge, and into which periods: pure functions that do no I/O. */
@NullMarked
package io.tidecube.compactor.policy;

import org.jspecify.annotations.NullMarked;
