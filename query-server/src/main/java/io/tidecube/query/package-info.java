/** The query service, which every protocol calls: SQL in, rows out. */
@NullMarked
package io.tidecube.query;

import org.jspecify.annotations.NullMarked;
