/** Segments: immutable slices of a cube, each a Parquet file per cuboid. */
@NullMarked
package io.tidecube.segment;

import org.jspecify.annotations.NullMarked;
