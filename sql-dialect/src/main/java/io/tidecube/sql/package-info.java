/**
 * PostgreSQL's dialect on Calcite: the types, tables and sessions that its other packages share.
 */
@NullMarked
package io.tidecube.sql;

import org.jspecify.annotations.NullMarked;
