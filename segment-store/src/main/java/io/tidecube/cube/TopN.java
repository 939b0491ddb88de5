package io.tidecube.cube;

import io.tidecube.measure.Measure;
import java.io.Serializable;

/**
 * A declared top-N.
 *
 * @param counter a measure of kind TOP_SUM or TOP_COUNT, which holds the key and the capacity
 * @param approximate whether only counters are stored, with no totals per key to fall back on
 */
public record TopN(Measure counter, int n, boolean approximate) implements Serializable {}
