/** Runs plans on rows of boxed values, and compiles their expressions to closures. */
@NullMarked
package io.tidecube.sql.run;

import org.jspecify.annotations.NullMarked;
