package io.tidecube.load;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.Job;
import io.tidecube.catalog.StopWritingException;
import io.tidecube.files.FileStore;
import io.tidecube.job.BatchJobs;
import io.tidecube.job.Errand;
import io.tidecube.job.JobServices;
import io.tidecube.segment.FileSink;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * One job's work as a task of a Flink batch job, which also records its progress and its end. The
 * files travel through the file store under the job's lease, so any that a crash leaves are swept.
 */
record RemoteLoad(String jobId, String lease, List<Staged> files, PortableWork.Recipe recipe)
    implements Errand {
  private static final int READ_BYTES = 8 << 20;

  /** A {@link SentFile} in the file store, where it has {@code storedBytes}. */
  record Staged(String name, String path, long storedBytes, long bytes, @Nullable String content)
      implements Serializable {}

  /** Returns once the task has ended. Unless that ended the job too, the work was stopped. */
  static void send(BatchJobs batches, Job job, RunningJob running, PortableWork work)
      throws IOException, InterruptedException {
    FileSink sink = running.catalog().sink(running.writer());
    List<Staged> staged = new ArrayList<>();
    for (SentFile file : work.files()) {
      running.report(0);
      String path = sink.prefix() + "upload-" + staged.size();
      try (OutputStream out = sink.files().create(path)) {
        long stored = Files.copy(file.path(), out);
        staged.add(new Staged(file.name(), path, stored, file.bytes(), file.knownContent()));
      }
    }
    batches.run(
        job.cubeName() + ", " + job.request().kind().name().toLowerCase(Locale.ROOT),
        sink,
        List.of(new RemoteLoad(job.id(), running.writer().lease(), staged, work.recipe())),
        () -> {
          Job now = running.catalog().jobs().get(job.id());
          if (now.ended() && now.state() != Job.State.SUCCEEDED) {
            throw new StopWritingException("The job has ended.");
          }
        });
  }

  @Override
  public long run(JobServices services, Path scratch) throws IOException {
    Catalog catalog = services.catalog();
    Path folder = Files.createTempDirectory(scratch, "tidecube-load");
    try {
      new RunningJob(catalog, catalog.jobs().get(jobId), lease)
          .carryOut(job -> recipe.with(fetch(job, folder), services.brokers()).run(job));
      return 0;
    } finally {
      FileUtils.deleteQuietly(folder.toFile());
    }
  }

  private List<SentFile> fetch(RunningJob job, Path folder) throws IOException {
    FileStore store = job.catalog().files().uncached();
    List<SentFile> copies = new ArrayList<>();
    for (Staged file : files) {
      Path copy = folder.resolve(String.valueOf(copies.size()));
      try (OutputStream out = Files.newOutputStream(copy)) {
        for (long at = 0; at < file.storedBytes; at += READ_BYTES) {
          job.report(0);
          out.write(store.read(file.path, at, (int) Math.min(READ_BYTES, file.storedBytes - at)));
        }
      }
      store.delete(file.path);
      copies.add(new SentFile(file.name, copy, file.bytes, file.content));
    }
    return copies;
  }
}
