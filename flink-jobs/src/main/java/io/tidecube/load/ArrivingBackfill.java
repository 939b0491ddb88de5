package io.tidecube.load;

import io.tidecube.input.InputText;
import java.nio.file.Path;
import java.util.function.DoubleConsumer;

/**
 * A {@link Backfill} that decodes files while they arrive, which takes no disk and no second pass.
 *
 * @param scratch for Parquet, and for files that the cube may hold already
 */
public record ArrivingBackfill(Upload upload, Path scratch, Backfill.Terms terms)
    implements LoadJobs.Work {
  @Override
  public void run(RunningJob job) {
    DoubleConsumer progress = shareOfFile -> job.report(upload.progress());
    try (BackfillRun run = new BackfillRun(job, terms)) {
      upload.forEach(
          file -> {
            progress.accept(0);
            if (run.isLikelyNew(file) && !InputText.isParquet(file.bytes())) {
              run.add(file, progress);
            } else {
              try (SentFiles kept = new SentFiles(scratch)) {
                run.add(kept.keep(file), progress);
              }
            }
          });
      run.requireNoFailure();
    }
  }
}
