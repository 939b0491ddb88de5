package io.tidecube.catalog;

import org.jspecify.annotations.Nullable;

/** A record that a cube could not accept, byte for byte. */
@SuppressWarnings("ArrayRecordComponent") // The bytes are only carried, never compared or changed.
public record Reject(
    int partition, long offset, byte @Nullable [] key, byte[] value, String reason) {}
