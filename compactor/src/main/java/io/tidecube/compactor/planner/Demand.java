package io.tidecube.compactor.planner;

import io.tidecube.cuboid.Cuboid;

/** What some queries need, and how much they matter relative to others. */
public record Demand(Cuboid need, double weight) {}
