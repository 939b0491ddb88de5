/** The scalar functions and operators: which overload a call means, and what it computes. */
@NullMarked
package io.tidecube.sql.function;

import org.jspecify.annotations.NullMarked;
