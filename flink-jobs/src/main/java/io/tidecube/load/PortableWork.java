package io.tidecube.load;

import io.tidecube.kafka.Brokers;
import java.io.Serializable;
import java.util.List;

/**
 * Work that this process can do, or send to another.
 *
 * @param files all that it reads from this process's disk
 */
public record PortableWork(LoadJobs.Work here, List<SentFile> files, Recipe recipe)
    implements LoadJobs.Work {
  /** Makes the same work in another process, from its copies of the files and its own clients. */
  public interface Recipe extends Serializable {
    LoadJobs.Work with(List<SentFile> files, Brokers brokers);
  }

  @Override
  public void run(RunningJob job) throws Exception {
    here.run(job);
  }
}
