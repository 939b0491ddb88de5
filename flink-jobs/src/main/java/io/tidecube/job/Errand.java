package io.tidecube.job;

import java.io.Serializable;
import java.nio.file.Path;

/** Work that one task of a batch job does from start to end. It commits its own results. */
public interface Errand extends Serializable {
  /**
   * Gives a number, of which the job keeps the sum. It should stop once it is interrupted.
   *
   * @param scratch a local folder that other tasks use too
   */
  long run(JobServices services, Path scratch) throws Exception;
}
