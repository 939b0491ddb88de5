/**
 * The service that compacts, expires and sweeps a store's segments, and runs the operator's jobs.
 */
@NullMarked
package io.tidecube.compactor;

import org.jspecify.annotations.NullMarked;
