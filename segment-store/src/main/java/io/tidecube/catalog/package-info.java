/** The one record of what a store holds: its cubes, segments, offsets, rejects, files and jobs. */
@NullMarked
package io.tidecube.catalog;

import org.jspecify.annotations.NullMarked;
