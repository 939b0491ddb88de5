package io.tidecube.decode;

import java.util.List;

/** Splits records into tokens. It knows nothing of types. */
interface RecordFormat {
  /** The token that {@link #scan} fills from the field at a path. Call it before any scan. */
  Token tokenAt(List<String> path);

  /**
   * Fills every token from one record.
   *
   * @throws Refusal if the record does not parse
   */
  void scan(byte[] record, int from, int to);
}
