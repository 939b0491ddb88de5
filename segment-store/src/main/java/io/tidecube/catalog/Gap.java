package io.tidecube.catalog;

import java.io.Serializable;
import java.time.Instant;

/** Offsets {@code [from, to)} that were gone before the cube read them, and why. */
public record Gap(int partition, long from, long to, String reason, Instant acceptedAt)
    implements Serializable {}
