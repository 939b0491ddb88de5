/** Checks that a store's files are whole, and agree with each other and with its catalog. */
@NullMarked
package io.tidecube.verify;

import org.jspecify.annotations.NullMarked;
