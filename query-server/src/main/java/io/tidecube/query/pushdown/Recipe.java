package io.tidecube.query.pushdown;

import io.tidecube.sql.aggregate.Aggregator;
import java.util.List;
import java.util.function.Supplier;

/** How to compute one aggregate call from a cube. */
record Recipe(List<Term> terms, Supplier<Aggregator> newAggregator) {}
