package io.tidecube.job;

import io.tidecube.catalog.StreamProgress;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.jspecify.annotations.Nullable;

/**
 * Deals partitions out to readers at the catalog's offsets, and sets the pace of checkpoints.
 *
 * <p>Flink checkpoints less often while a source reports a backlog. This one reports it unless some
 * reader wants a commit, so an idle job costs next to nothing, and one that is catching up writes
 * large segments.
 */
final class PartitionAssigner implements SplitEnumerator<PartitionSplit, Boolean> {
  /** A reader's word on whether it has something that should be committed promptly. */
  record CommitWanted(boolean wanted) implements SourceEvent {}

  private final StreamJob job;
  private final SplitEnumeratorContext<PartitionSplit> context;
  private final Set<Integer> wantingCommit = new HashSet<>();

  PartitionAssigner(StreamJob job, SplitEnumeratorContext<PartitionSplit> context) {
    this.job = job;
    this.context = context;
  }

  @Override
  public void start() {
    context.setIsProcessingBacklog(true);
  }

  @Override
  public void addReader(int reader) {
    job.services()
        .catalog()
        .findByUuid(job.writer().cubeUuid())
        .ifPresent(cube -> assign(cube.progress(), reader));
  }

  private void assign(StreamProgress progress, int reader) {
    List<PartitionSplit> splits = new ArrayList<>();
    progress
        .offsets()
        .forEach(
            (partition, offset) -> {
              if (partition % context.currentParallelism() == reader) {
                splits.add(new PartitionSplit(partition, offset, progress.leaderEpoch(partition)));
              }
            });
    if (!splits.isEmpty()) {
      context.assignSplits(new SplitsAssignment<>(Map.of(reader, splits)));
    }
  }

  @Override
  public void handleSourceEvent(int reader, SourceEvent event) {
    boolean relaxed = wantingCommit.isEmpty();
    if (((CommitWanted) event).wanted()) {
      wantingCommit.add(reader);
    } else {
      wantingCommit.remove(reader);
    }
    if (relaxed != wantingCommit.isEmpty()) {
      context.setIsProcessingBacklog(wantingCommit.isEmpty());
    }
  }

  @Override
  public void handleSplitRequest(int reader, @Nullable String host) {}

  /** A reader that comes back gets its partitions afresh. */
  @Override
  public void addSplitsBack(List<PartitionSplit> splits, int reader) {}

  @Override
  public Boolean snapshotState(long checkpointId) {
    return true;
  }

  @Override
  public void close() {}
}
