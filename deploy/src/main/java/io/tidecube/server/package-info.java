/** Wires the roles together in one process. */
@NullMarked
package io.tidecube.server;

import org.jspecify.annotations.NullMarked;
