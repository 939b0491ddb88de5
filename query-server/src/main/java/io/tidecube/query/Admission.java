package io.tidecube.query;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps heavy queries from crowding out light ones and ingestion. Every query starts in the light
 * lane. One that uses more than a little CPU gives its place up and queues for the narrow heavy
 * lane, so nothing needs to be known about a query beforehand.
 */
final class Admission {
  private static final long LIGHT_CPU_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private final Lane light;
  private final Lane heavy;

  Admission(int cores) {
    light = new Lane(cores * 2);
    heavy = new Lane(Math.max(2, cores / 2));
  }

  /** Waits for a place. The check is called meanwhile, and throws to give up. */
  Place enter(Runnable checkCancelled) {
    light.enter(checkCancelled);
    return new Place(checkCancelled);
  }

  /** One query's place, which belongs to the thread that entered. */
  final class Place implements AutoCloseable {
    private final Thread owner = Thread.currentThread();
    private final long cpuAtEntry = THREADS.getCurrentThreadCpuTime();
    private final Runnable checkCancelled;
    private long nextLook = System.nanoTime() + LIGHT_CPU_NANOS;
    private volatile @Nullable Lane lane = light;

    private Place(Runnable checkCancelled) {
      this.checkCancelled = checkCancelled;
    }

    /**
     * Called often, from any of the query's threads. It waits if the query has turned out heavy.
     */
    void yieldIfHeavy() {
      if (owner.equals(Thread.currentThread())
          && light.equals(lane)
          && System.nanoTime() - nextLook > 0) {
        long left = LIGHT_CPU_NANOS - (THREADS.getCurrentThreadCpuTime() - cpuAtEntry);
        nextLook = System.nanoTime() + left;
        if (left <= 0) {
          close();
          heavy.enter(checkCancelled);
          lane = heavy;
        }
      }
    }

    boolean isWaiting() {
      return lane == null;
    }

    @Override
    public void close() {
      Lane held = lane;
      lane = null;
      if (held != null) {
        held.leave();
      }
    }
  }
}
