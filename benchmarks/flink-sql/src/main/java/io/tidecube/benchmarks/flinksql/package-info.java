/** The Flink SQL peer, on a class path of its own. */
@NullMarked
package io.tidecube.benchmarks.flinksql;

import org.jspecify.annotations.NullMarked;
