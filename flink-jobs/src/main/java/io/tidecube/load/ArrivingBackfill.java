package io.tidecube.load;

import io.tidecube.input.InputText;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A {@link Backfill} that decodes files while they arrive, which takes no disk and no second pass.
 *
 * @param scratch for Parquet, and for files that the cube may hold already
 */
public record ArrivingBackfill(Upload upload, Path scratch, Backfill.Terms terms)
    implements LoadJobs.Work {
  @Override
  public void run(RunningJob job) {
    try (BackfillRun run = new BackfillRun(job, terms);
        SentFiles kept = new SentFiles(scratch)) {
      upload.forEach(
          file -> {
            job.report(upload.progress());
            if (run.isLikelyNew(file) && !InputText.isParquet(file.bytes())) {
              run.add(file, unknown -> job.report(upload.progress()));
              return;
            }
            SentFile whole = kept.keep(file);
            run.add(whole, share -> job.report(upload.progress()));
            Files.delete(whole.path());
          });
      run.requireNoFailure();
    }
  }
}
