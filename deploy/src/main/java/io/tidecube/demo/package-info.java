/** A made-up shop, for trying Tidecube without data of one's own. */
@NullMarked
package io.tidecube.demo;

import org.jspecify.annotations.NullMarked;
