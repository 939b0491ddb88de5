package io.tidecube.job;

import java.io.Serializable;
import org.apache.flink.api.connector.source.SourceSplit;

/** A partition. Its reader asks the catalog where to read it from. */
record PartitionSplit(int partition) implements SourceSplit, Serializable {
  @Override
  public String splitId() {
    return Integer.toString(partition);
  }
}
