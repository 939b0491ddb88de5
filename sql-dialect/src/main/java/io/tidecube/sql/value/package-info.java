/** Boxed SQL values: their order, arithmetic, casts and text forms, as in PostgreSQL. */
@NullMarked
package io.tidecube.sql.value;

import org.jspecify.annotations.NullMarked;
