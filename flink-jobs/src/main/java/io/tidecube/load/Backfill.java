package io.tidecube.load;

import io.tidecube.column.ColumnType;
import io.tidecube.cube.Cube;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.input.InputOptions;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;

/**
 * Adds the events of files to a cube, one commit for each file, leaving out what the cube has
 * already taken from it. A file that fails changes nothing, and does not stop the others.
 */
public record Backfill(List<SentFile> files, Terms terms) implements LoadJobs.Work {
  /**
   * How files are read, and which of their events are taken.
   *
   * @param append whether events may be added where they could be counted twice
   */
  public record Terms(InputOptions options, long from, long to, boolean append)
      implements Serializable {}

  /**
   * Where a backfill ends: by default, where the stream takes over.
   *
   * @param to Long.MAX_VALUE if none was asked for
   */
  public static long end(Cube cube, long from, long to, boolean append) {
    Instant cutover = cube.source().cutover();
    if (cutover == null || append) {
      return to;
    }
    long start = ColumnType.micros(cutover);
    if (from >= start || (to > start && to != Long.MAX_VALUE)) {
      throw new TidecubeException(
          ErrorCode.CONFLICT,
          "Cube %s takes its events from the stream from %s on, so they could count twice. Stay before that time, or use --append or --replace."
              .formatted(cube.name(), cutover));
    }
    return Math.min(to, start);
  }

  public static PortableWork portable(List<SentFile> files, Terms terms) {
    return new PortableWork(
        new Backfill(files, terms), files, (copies, brokers) -> new Backfill(copies, terms));
  }

  @Override
  public void run(RunningJob job) {
    double total = (double) Math.max(1, files.stream().mapToLong(SentFile::bytes).sum());
    long done = 0;
    try (BackfillRun run = new BackfillRun(job, terms)) {
      for (SentFile file : files) {
        double before = (double) done;
        job.report(before / total);
        run.add(file, share -> job.report((before + share * (double) file.bytes()) / total));
        done += file.bytes();
      }
      run.requireNoFailure();
    }
  }
}
