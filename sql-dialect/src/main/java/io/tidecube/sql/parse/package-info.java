/**
 * Parses PostgreSQL's syntax with Calcite's Babel parser, after respelling what Babel reads
 * otherwise.
 */
@NullMarked
package io.tidecube.sql.parse;

import org.jspecify.annotations.NullMarked;
