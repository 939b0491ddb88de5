package io.tidecube.flink;

import java.nio.file.Path;
import org.apache.flink.api.common.JobID;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.jspecify.annotations.Nullable;

/** A {@link LocalCluster}, which starts when it is first needed, and again if it has stopped. */
public final class EmbeddedFlink implements Flink {
  /** A shuffle's buffers grow with the square of the parallelism. At this, 30 cubes fit in them. */
  private static final int MAX_SUGGESTED_PARALLELISM = 8;

  private final Path scratch;
  private final int parallelism;
  private @Nullable LocalCluster cluster;

  /** Takes a folder for Flink alone, which is emptied at each start. */
  public EmbeddedFlink(Path scratch, int parallelism) {
    this.scratch = scratch;
    this.parallelism = parallelism;
  }

  public static int suggestedParallelism() {
    return Math.min(Runtime.getRuntime().availableProcessors(), MAX_SUGGESTED_PARALLELISM);
  }

  @Override
  public boolean isOneProcess() {
    return true;
  }

  @Override
  public void warmUp() throws Exception {
    cluster();
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Cancelling fails only if the job has ended.
  public Submitted submit(StreamGraph job) throws Exception {
    LocalCluster flink = cluster();
    JobID id = flink.submitJob(job.getJobGraph()).get().getJobID();
    return new Submitted(
        flink.requestJobResult(id).thenCompose(Failures::outcomeOf),
        () -> flink.cancelJob(id),
        () -> false);
  }

  private synchronized LocalCluster cluster() throws Exception {
    if (cluster == null || !cluster.isRunning()) {
      cluster = LocalCluster.start(scratch, parallelism);
    }
    return cluster;
  }

  @Override
  public synchronized void stop() throws Exception {
    if (cluster != null) {
      cluster.close();
    }
  }
}
