package io.tidecube.catalog;

import java.io.Serializable;
import java.util.Map;

/**
 * Records by what became of them. Each is in exactly one count.
 *
 * @param unmatched by lookup column, the accepted events whose key the lookup did not have
 */
public record RecordCounts(
    long accepted,
    long rejected,
    long tombstones,
    long filtered,
    long pastRetention,
    Map<String, Long> unmatched)
    implements Serializable {
  public static final RecordCounts NONE = new RecordCounts(0, 0, 0, 0, 0);

  public RecordCounts(
      long accepted, long rejected, long tombstones, long filtered, long pastRetention) {
    this(accepted, rejected, tombstones, filtered, pastRetention, Map.of());
  }

  public RecordCounts plus(RecordCounts other) {
    return new RecordCounts(
        accepted + other.accepted,
        rejected + other.rejected,
        tombstones + other.tombstones,
        filtered + other.filtered,
        pastRetention + other.pastRetention,
        Tally.sum(unmatched, other.unmatched));
  }

  public RecordCounts acceptedOnly() {
    return new RecordCounts(accepted, 0, 0, 0, 0, unmatched);
  }

  public long total() {
    return accepted + rejected + tombstones + filtered + pastRetention;
  }
}
