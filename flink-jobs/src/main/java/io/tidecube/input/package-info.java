/** Reads the files that users bring, as people and their programs save them. */
@NullMarked
package io.tidecube.input;

import org.jspecify.annotations.NullMarked;
