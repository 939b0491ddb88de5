package io.tidecube.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** A record that a cube could not accept, byte for byte. */
@SuppressWarnings("ArrayRecordComponent") // The bytes are only carried, never compared or changed.
public record Reject(
    int partition, long offset, byte @Nullable [] key, byte[] value, String reason) {
  /** The partition of a file's row, whose key is the file's name and whose offset is its line. */
  public static final int FILE = -1;

  /** Likewise for a file with types of its own, whose times are in ISO 8601. */
  public static final int TYPED_FILE = -2;

  /** The name of the file that it came from, or null for a record of the topic. */
  public @Nullable String file() {
    return partition <= FILE && key != null ? new String(key, UTF_8) : null;
  }
}
