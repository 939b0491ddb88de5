package io.tidecube.job;

import java.io.Serializable;
import org.apache.flink.api.connector.source.SourceSplit;

/** A partition, and where the catalog says to read it from. */
record PartitionSplit(int partition, long offset, int leaderEpoch)
    implements SourceSplit, Serializable {
  @Override
  public String splitId() {
    return Integer.toString(partition);
  }
}
