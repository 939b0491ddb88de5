package io.tidecube.decode;

import io.tidecube.catalog.RecordCounts;
import io.tidecube.column.Events;
import io.tidecube.segment.LookupUse;
import java.util.Map;

/**
 * The records of one batch that were not rejected.
 *
 * @param events has values for the time and each stored or distinct field, and no ids yet
 * @param pastRetention how many were valid, but too old to keep
 * @param filtered how many the cube's filter left out
 * @param lookups for the lineage of the segments that hold the events; empty if there is no event
 * @param unmatched by lookup column, the events whose key the lookup did not have
 */
public record Decoded(
    Events events,
    int pastRetention,
    int filtered,
    Map<String, LookupUse> lookups,
    Map<String, Long> unmatched) {

  /** The counts of the batch's records, with those that never got this far. */
  public RecordCounts counts(long rejected, long tombstones) {
    return new RecordCounts(
        events.size(), rejected, tombstones, filtered, pastRetention, unmatched);
  }
}
