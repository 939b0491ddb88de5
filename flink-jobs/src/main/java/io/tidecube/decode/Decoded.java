package io.tidecube.decode;

import io.tidecube.column.Events;

/**
 * The records of one batch that were not rejected.
 *
 * @param events has values for the time and each stored or distinct field, and no ids yet
 * @param pastRetention how many were valid, but too old to keep
 */
public record Decoded(Events events, int pastRetention) {}
