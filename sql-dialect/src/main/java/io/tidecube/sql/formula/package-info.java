/** The SQL expressions of a cube file, which ingestion evaluates for each event. */
@NullMarked
package io.tidecube.sql.formula;

import org.jspecify.annotations.NullMarked;
