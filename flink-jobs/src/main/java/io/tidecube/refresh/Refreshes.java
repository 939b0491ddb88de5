package io.tidecube.refresh;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.Job;
import io.tidecube.cube.Cube;
import io.tidecube.cube.CubeChange;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.kafka.Brokers;
import io.tidecube.load.LoadJobs;
import io.tidecube.load.PortableWork;
import io.tidecube.load.SentFile;
import io.tidecube.segment.Level;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Queues the jobs that change a cube's past. Each changes nothing until it succeeds. */
public record Refreshes(Catalog catalog, LoadJobs jobs, Brokers brokers) {
  /** Takes the cut now. The clean-up runs once the job has ended or been refused. */
  public Job refresh(Cube cube, Refresh refresh, Runnable cleanUp) {
    Refresh bare = refresh.withFiles(List.of());
    return jobs.submit(
        cube.name(),
        request(Job.Kind.REFRESH, refresh.range()),
        portable(
            refresh.files(),
            (files, clients) ->
                job -> {
                  if (new CubeChange(cube, job.cube().cube()).startsAfresh()) {
                    throw new TidecubeException(
                        ErrorCode.CONFLICT,
                        "The cube's time or topic changed while this job waited. Run it again.");
                  }
                  new RefreshRun(bare.withFiles(files), job, clients).run();
                }),
        cleanUp);
  }

  /** Replays the records that the snapshot had rejected. */
  public Job replay(CubeSnapshot cube) {
    long last = cube.counts().rejected();
    return jobs.submit(
        cube.name(),
        request(Job.Kind.REPLAY, new Span(Long.MIN_VALUE, Long.MAX_VALUE)),
        portable(List.of(), (files, clients) -> job -> new Replay(job).run(last)));
  }

  /** Where a cube's stored events lack what a definition stores. Nothing is queued. */
  public List<Rebuild> plan(CubeSnapshot cube, Cube definition) {
    return Rebuild.plan(catalog, brokers, cube, definition);
  }

  /** Queues a rebuild that has a source. */
  public Job rebuild(CubeSnapshot cube, Rebuild rebuild) {
    Refresh refresh =
        Refresh.of(rebuild.range(), Refresh.Source.STORED, null, Set.of(Refresh.Flag.SAME_EVENTS));
    return jobs.submit(
        cube.name(),
        request(Job.Kind.REBUILD, rebuild.range()),
        portable(
            List.of(), (files, clients) -> job -> new RefreshRun(refresh, job, clients).run()));
  }

  /** The job that is already at a rebuild, if one is. */
  public Optional<Job> rebuilding(CubeSnapshot cube, Rebuild rebuild) {
    return catalog.jobs().list().stream()
        .filter(
            job ->
                !job.ended()
                    && job.cubeUuid().equals(cube.uuid())
                    && job.request().equals(request(Job.Kind.REBUILD, rebuild.range())))
        .findFirst();
  }

  private PortableWork portable(List<SentFile> files, PortableWork.Recipe recipe) {
    return new PortableWork(recipe.with(files, brokers), files, recipe);
  }

  private static Job.Request request(Job.Kind kind, Span range) {
    return new Job.Request(kind, Level.LIVE, range.from(), range.to());
  }
}
