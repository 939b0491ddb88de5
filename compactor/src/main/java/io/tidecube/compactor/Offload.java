package io.tidecube.compactor;

import java.util.List;

/** Has other processes carry out rewrites. */
public interface Offload {
  /** Whether a task with inputs of this size is worth sending. */
  boolean takes(long bytes);

  /**
   * Carries out rewrites of one writer, and gives the bytes written. It throws what one of them
   * threw, or an error of the kind UNAVAILABLE if they were cut short. Some may have committed.
   *
   * @param whileWaiting is called a few times a second, and stops the work by throwing
   */
  long run(List<Rewrite> rewrites, Runnable whileWaiting);
}
