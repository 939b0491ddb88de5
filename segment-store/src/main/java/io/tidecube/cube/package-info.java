/** What a cube is: its source, columns, dimensions and measures. */
@NullMarked
package io.tidecube.cube;

import org.jspecify.annotations.NullMarked;
