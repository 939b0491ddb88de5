/** Our TopNCounter beside Kylin's. */
@NullMarked
package io.tidecube.benchmarks.topn;

import org.jspecify.annotations.NullMarked;
