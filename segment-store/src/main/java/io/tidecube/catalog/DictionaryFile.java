package io.tidecube.catalog;

import io.tidecube.parquet.StoredFile;
import java.util.List;

/**
 * Some values of a global dictionary.
 *
 * @param runs what the file's rows are, in their order: at most one run a shard, by shard
 */
public record DictionaryFile(StoredFile file, List<Run> runs) {
  /** The values of a shard whose sequence numbers are {@code [from, to)}. */
  public record Run(int shard, int from, int to) {}

  public long values() {
    return runs.stream().mapToLong(run -> run.to - run.from).sum();
  }
}
