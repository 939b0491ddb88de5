/** PostgreSQL's wire protocol, version 3.0, in front of the query service. */
@NullMarked
package io.tidecube.postgres;

import org.jspecify.annotations.NullMarked;
