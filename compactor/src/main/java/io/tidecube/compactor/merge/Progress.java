package io.tidecube.compactor.merge;

/** Hears of the work done, between row groups. It stops the work by throwing. */
public interface Progress {
  Progress IGNORED = rows -> {};

  /**
   * Reports stored rows read: those of the inputs' roots, then those that cuboids are built from.
   */
  void advance(long rows);
}
