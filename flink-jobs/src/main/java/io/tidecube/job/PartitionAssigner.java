package io.tidecube.job;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.jspecify.annotations.Nullable;

/**
 * Deals partitions out to readers, and sets the pace of checkpoints.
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
    List<PartitionSplit> splits =
        IntStream.range(0, job.topic().partitions())
            .filter(partition -> partition % context.currentParallelism() == reader)
            .mapToObj(PartitionSplit::new)
            .toList();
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
