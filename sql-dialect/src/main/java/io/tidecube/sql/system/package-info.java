/** What PostgreSQL's clients ask a server about itself: its catalog, types and settings. */
@NullMarked
package io.tidecube.sql.system;

import org.jspecify.annotations.NullMarked;
