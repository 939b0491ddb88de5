/** Batches of rows held as primitive columns, and the types of their values. */
@NullMarked
package io.tidecube.column;

import org.jspecify.annotations.NullMarked;
