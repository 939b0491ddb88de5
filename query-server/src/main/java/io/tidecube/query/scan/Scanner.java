package io.tidecube.query.scan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.tidecube.environment.Daemons;
import io.tidecube.query.routing.Read;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Runs scans. The calling thread always works, and idle cores join in when a scan is large. */
public final class Scanner implements AutoCloseable {
  private static final long MIN_COST_PER_THREAD = 60_000;

  private static final long MIN_COST_TO_CACHE = 500;

  private final int threads;
  private final long maxBytes;
  private final ExecutorService helpers;
  private final long maxPartialBytes;
  private final Cache<Object, Partial> partials;

  /**
   * Each scan may hold {@code maxBytes} of groups. Partial results are kept within {@code
   * cacheBytes}.
   */
  public Scanner(int threads, long maxBytes, long cacheBytes) {
    maxPartialBytes = cacheBytes / 8;
    partials =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(cacheBytes)
            .<Object, Partial>weigher((key, partial) -> (int) partial.retainedBytes())
            .expireAfterAccess(Duration.ofMinutes(2))
            .build();
    this.threads = threads;
    this.maxBytes = maxBytes;
    helpers = Executors.newFixedThreadPool(Math.max(1, threads - 1), Daemons.named("query-scan"));
  }

  /**
   * Gives a consumer the groups of some reads, and says whether it wants more.
   *
   * @param inLots whether to give them in several lots if they are many, so that any number fits in
   *     memory. A group may then be in several.
   */
  public boolean run(
      Scan scan, List<Read> reads, PartialKeys keys, boolean inLots, Predicate<Groups> consumer) {
    Queue<Read> remaining = new ConcurrentLinkedQueue<>(reads);
    boolean wantsMore;
    do {
      wantsMore = consumer.test(gather(scan, remaining, keys, inLots));
    } while (wantsMore && !remaining.isEmpty());
    return wantsMore;
  }

  private Groups gather(Scan scan, Queue<Read> remaining, PartialKeys keys, boolean inLots) {
    List<ValueCodes> computedKeys = scan.keys().stream().map(key -> new ValueCodes()).toList();
    long cost = remaining.stream().mapToLong(Read::cost).sum();
    long workers =
        Math.max(1, Math.min(Math.min(threads, remaining.size()), cost / MIN_COST_PER_THREAD));
    Supplier<Groups> work =
        () -> {
          Groups groups = new Groups(scan, computedKeys, maxBytes, (int) workers);
          try {
            for (Read read = remaining.poll(); read != null; read = remaining.poll()) {
              scan.checkCancelled().run();
              add(read, groups, keys);
              if (inLots && groups.makeALot()) {
                break;
              }
            }
          } catch (RuntimeException | Error failure) {
            remaining.clear();
            throw failure;
          }
          return groups;
        };
    List<Helper> others =
        LongStream.range(1, workers).mapToObj(unused -> new Helper(work)).toList();
    Groups groups = work.get();
    others.forEach(helper -> helper.finish().ifPresent(groups::absorb));
    groups.finish();
    return groups;
  }

  private void add(Read read, Groups groups, PartialKeys keys) {
    Object key = read.cost() < MIN_COST_TO_CACHE ? null : keys.of(read);
    if (key == null) {
      groups.add(read);
      return;
    }
    Partial known = partials.getIfPresent(key);
    if (known != null) {
      groups.add(known);
      return;
    }
    Groups own = groups.emptyCopy();
    own.add(read);
    own.finish();
    // Groups that are nearly as many as the rows would take as long to merge as to scan again.
    if (keys.stillHold() && own.size() * 4L <= read.cost()) {
      Partial partial = own.toPartial();
      if (partial.retainedBytes() <= maxPartialBytes) {
        partials.put(key, partial);
      }
    }
    groups.absorb(own);
  }

  /** Work offered to the pool, which nobody waits for unless it has begun. */
  private final class Helper {
    private final AtomicBoolean claimed = new AtomicBoolean();
    private final CompletableFuture<Optional<Groups>> result;

    Helper(Supplier<Groups> work) {
      result =
          CompletableFuture.supplyAsync(
              () -> claimed.getAndSet(true) ? Optional.empty() : Optional.of(work.get()), helpers);
    }

    Optional<Groups> finish() {
      try {
        return claimed.getAndSet(true) ? result.join() : Optional.empty();
      } catch (CompletionException failure) {
        throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
      }
    }
  }

  @Override
  public void close() {
    helpers.shutdown();
  }
}
