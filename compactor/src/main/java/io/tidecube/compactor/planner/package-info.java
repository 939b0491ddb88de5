/** Chooses which cuboids to build, from their estimated sizes and the queries that were asked. */
@NullMarked
package io.tidecube.compactor.planner;

import org.jspecify.annotations.NullMarked;
