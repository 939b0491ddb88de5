/** The one exception that reaches users, and its codes. */
@NullMarked
package io.tidecube.error;

import org.jspecify.annotations.NullMarked;
