/** Runs Tidecube and its peers in turn on the same events. Not shipped. */
@NullMarked
package io.tidecube.benchmarks;

import org.jspecify.annotations.NullMarked;
