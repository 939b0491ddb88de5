package io.tidecube.catalog;

import java.io.Serializable;

/** Records by what became of them. Each is in exactly one count. */
public record RecordCounts(
    long accepted, long rejected, long tombstones, long filtered, long pastRetention)
    implements Serializable {
  public static final RecordCounts NONE = new RecordCounts(0, 0, 0, 0, 0);

  public RecordCounts plus(RecordCounts other) {
    return new RecordCounts(
        accepted + other.accepted,
        rejected + other.rejected,
        tombstones + other.tombstones,
        filtered + other.filtered,
        pastRetention + other.pastRetention);
  }

  public long total() {
    return accepted + rejected + tombstones + filtered + pastRetention;
  }
}
