package io.tidecube.load;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.Job;
import io.tidecube.catalog.StopWritingException;
import io.tidecube.catalog.Writer;
import io.tidecube.cube.Cube;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.segment.Lineage;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the work of one of the {@link LoadJobs} is given. The job's own thread uses it. */
public final class RunningJob {
  private static final Logger LOG = LoggerFactory.getLogger(RunningJob.class);
  private static final long REPORT_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private final Catalog catalog;
  private final String id;
  private final Writer.Leased writer;
  private long reportedAt = System.nanoTime() - REPORT_NANOS;
  private double progress;
  private @Nullable String result;

  RunningJob(Catalog catalog, Job job, String lease) {
    this.catalog = catalog;
    id = job.id();
    writer = new Writer.Leased(job.cubeUuid(), lease);
  }

  public Catalog catalog() {
    return catalog;
  }

  /** Its lease is renewed until the work returns, and then ended. */
  public Writer.Leased writer() {
    return writer;
  }

  /** The job's cube as it is now. */
  public CubeSnapshot cube() {
    return catalog
        .findByUuid(writer.cubeUuid())
        .orElseThrow(() -> new StopWritingException("The cube was dropped."));
  }

  /** A loader for a snapshot's definition, which stops when the job is cancelled. */
  public Loader loader(CubeSnapshot cube, Lineage.Origin origin) {
    return loader(cube.cube(), cube.definitionVersion(), origin);
  }

  /** Likewise for any definition. It is refused while one of its lookups has no rows. */
  public Loader loader(Cube cube, int definitionVersion, Lineage.Origin origin) {
    catalog
        .lookups()
        .awaitedBy(cube)
        .ifPresent(
            missing -> {
              throw new TidecubeException(ErrorCode.CONFLICT, missing);
            });
    return new Loader(
        catalog,
        writer,
        cube,
        Lineage.uncommitted(origin, definitionVersion),
        () -> report(progress));
  }

  /**
   * Says what share of the work is done. It is cheap enough to call for every batch.
   *
   * @throws StopWritingException once the job is cancelled or the server is stopping
   */
  public void report(double share) {
    progress = Math.min(1, share);
    if (Thread.currentThread().isInterrupted()) {
      throw new StopWritingException("The server is stopping.");
    }
    if (System.nanoTime() - reportedAt >= REPORT_NANOS) {
      if (!catalog.jobs().report(id, writer.lease(), progress)) {
        throw new StopWritingException("The job was cancelled.");
      }
      reportedAt = System.nanoTime();
    }
  }

  /** Sets the JSON object that the job shows once it has succeeded or failed. */
  public void setResult(String json) {
    result = json;
  }

  /** Does the job's work, and records how it ended unless it was stopped. */
  void carryOut(LoadJobs.Work work) {
    Throwable error = null;
    try {
      report(0);
      work.run(this);
    } catch (StopWritingException | InterruptedException stopped) {
      // It was cancelled, or ending its lease fails it.
      return;
    } catch (TidecubeException failure) {
      error = failure;
    } catch (Exception | OutOfMemoryError failure) {
      LOG.warn("Job {} failed", id, failure);
      error = failure;
    }
    catalog.jobs().finish(id, writer.lease(), error, result);
  }
}
