/** Who is asking, and what they may do. */
@NullMarked
package io.tidecube.access;

import org.jspecify.annotations.NullMarked;
