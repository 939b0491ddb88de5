package io.tidecube.sql.aggregate;

/** A function that can be called with OVER. */
public sealed interface OverFunction permits WindowFunction, AggregateOperator {}
