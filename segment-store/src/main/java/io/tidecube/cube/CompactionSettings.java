package io.tidecube.cube;

import java.io.Serializable;
import java.time.Duration;

/**
 * What a cube file may say about compaction.
 *
 * @param mergeCount live segments merge once this many of a size have gathered
 * @param volatileRange a period closes this long after its end
 * @param sealBytes live rows of closed periods are sealed without delay once they take this much
 * @param rewriteRatio a period's largest segment is rewritten once the rest are this share of it
 * @param yearLevel whether the months of a closed year merge
 */
public record CompactionSettings(
    int mergeCount, Duration volatileRange, long sealBytes, double rewriteRatio, boolean yearLevel)
    implements Serializable {
  public static final CompactionSettings DEFAULT =
      new CompactionSettings(12, Duration.ofHours(1), 256L << 20, 0.5, false);
}
