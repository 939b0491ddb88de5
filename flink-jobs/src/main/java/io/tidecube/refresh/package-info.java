/**
 * Changes to a cube's past: replacing a range, rebuilding it for a new definition, and replaying
 * rejects.
 */
@NullMarked
package io.tidecube.refresh;

import org.jspecify.annotations.NullMarked;
