package io.tidecube.cluster;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.StopWritingException;
import io.tidecube.compactor.Compactor;
import io.tidecube.compactor.Offload;
import io.tidecube.compactor.Rewrite;
import io.tidecube.job.BatchJobs;
import io.tidecube.job.Errand;
import io.tidecube.job.JobServices;
import java.nio.file.Path;
import java.util.List;

/**
 * Carries out rewrites as a Flink batch job.
 *
 * @param aboveBytes a task no larger is done sooner than a job starts
 */
public record FlinkCompaction(BatchJobs jobs, Catalog catalog, long aboveBytes) implements Offload {
  @Override
  public boolean takes(long bytes) {
    return bytes > aboveBytes;
  }

  @Override
  public long run(List<Rewrite> rewrites, Runnable whileWaiting) {
    Rewrite first = rewrites.get(0);
    try {
      return jobs.run(
          first.cube().name() + ", compaction",
          catalog.sink(first.writer()),
          rewrites.stream().<Errand>map(Rewriting::new).toList(),
          whileWaiting);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new StopWritingException("The server is stopping.");
    }
  }

  private record Rewriting(Rewrite rewrite) implements Errand {
    @Override
    public long run(JobServices services, Path scratch) {
      return rewrite.carryOut(
          services.catalog(),
          Compactor.mergeBudget(),
          1,
          rows -> {
            if (Thread.currentThread().isInterrupted()) {
              throw new StopWritingException("The job was cancelled.");
            }
          });
    }
  }
}
