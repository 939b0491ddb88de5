/**
 * Turns a query into Calcite's relational algebra. Calcite resolves names and checks grouping;
 * every operator is first replaced by one that types and converts itself by PostgreSQL's rules.
 */
@NullMarked
package io.tidecube.sql.plan;

import org.jspecify.annotations.NullMarked;
