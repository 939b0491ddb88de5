/** Cuts a query's time range into pieces, and picks the cheapest stored cuboid for each. */
@NullMarked
package io.tidecube.query.routing;

import org.jspecify.annotations.NullMarked;
