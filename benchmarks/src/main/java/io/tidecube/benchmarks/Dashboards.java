package io.tidecube.benchmarks;

import io.tidecube.client.ApiClient;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Clients that each ask all the queries every few seconds, with caches on, and check for stale
 * answers.
 */
final class Dashboards implements AutoCloseable {
  private static final long PERIOD_MILLIS = 5000;

  private final ScheduledExecutorService clients;
  private final Queue<Double> millis = new ConcurrentLinkedQueue<>();
  private final Queue<String> problems = new ConcurrentLinkedQueue<>();
  private final long measuredFrom;

  /** Takes how many events are known to be committed, which no later count may fall short of. */
  @SuppressWarnings("FutureReturnValueIgnored") // A round records its own failure.
  Dashboards(
      int count, TidecubeProcess tidecube, Workload workload, AtomicLong committed, Duration warmUp)
      throws IOException {
    clients = Executors.newScheduledThreadPool(count);
    measuredFrom = System.nanoTime() + warmUp.toNanos();
    List<String> queries = workload.queries();
    String countAll = "SELECT COUNT(*) FROM " + workload.cube().name();
    for (int client = 0; client < count; client++) {
      clients.scheduleAtFixedRate(
          () -> refresh(tidecube.api(), queries, countAll, committed),
          PERIOD_MILLIS * client / count,
          PERIOD_MILLIS,
          TimeUnit.MILLISECONDS);
    }
  }

  private void refresh(ApiClient api, List<String> queries, String countAll, AtomicLong committed) {
    try {
      for (String sql : queries) {
        long start = System.nanoTime();
        api.postUnparsed("sql", Map.of("sql", sql));
        if (start - measuredFrom > 0) {
          millis.add(1000 * Benchmarks.secondsSince(start));
        }
      }
      long atLeast = committed.get();
      long counted = api.post("sql", Map.of("sql", countAll)).at("/rows/0/0").asLong();
      if (counted < atLeast) {
        problems.add("Stale: counted " + counted + " of " + atLeast);
      }
    } catch (RuntimeException failure) {
      problems.add(failure.toString());
    }
  }

  /** Prints the figures, and tells whether there was no error and no stale answer. */
  boolean report() {
    Benchmarks.print(
        "%,d queries, with %d errors or stale answers", millis.size(), problems.size());
    if (!millis.isEmpty()) {
      Benchmarks.printPercentiles(millis);
    }
    problems.stream().limit(5).forEach(System.out::println);
    return problems.isEmpty();
  }

  @Override
  public void close() {
    clients.shutdown();
  }
}
