package io.tidecube.job;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The heap that all the jobs in a JVM may fill with rows that are not written yet. Each holder says
 * what it has, and learns whether it must let go.
 */
public final class MemoryBudget {
  private final long limit;
  private final AtomicLong used = new AtomicLong();
  private final AtomicInteger holders = new AtomicInteger();

  public MemoryBudget(long limitBytes) {
    limit = limitBytes;
  }

  public long usedBytes() {
    return used.get();
  }

  Share newShare() {
    return new Share();
  }

  /** What one thread holds. */
  final class Share {
    private long held;

    void hold(long bytes) {
      holders.addAndGet(Long.signum(bytes) - Long.signum(held));
      used.addAndGet(bytes - held);
      held = bytes;
    }

    /** Whether memory is short, and this holder has enough of it for letting go to help. */
    boolean mustRelease() {
      return used.get() > limit && held >= limit / Math.max(1, holders.get());
    }
  }
}
