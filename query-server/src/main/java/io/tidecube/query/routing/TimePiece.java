package io.tidecube.query.routing;

import io.tidecube.cuboid.TimeLevel;

/**
 * Times {@code [from, to)} that a query reads from one segment.
 *
 * @param level the coarsest level that can answer for them
 * @param events about how many events they hold
 */
record TimePiece(long from, long to, TimeLevel level, double events) {}
