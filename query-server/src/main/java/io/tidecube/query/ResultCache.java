package io.tidecube.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.tidecube.catalog.LookupSnapshot;
import io.tidecube.query.pushdown.Trace;
import io.tidecube.sql.plan.Plan;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Results by all that they depend on, so that none is ever stale. Equal queries that run at the
 * same time share one execution.
 */
final class ResultCache {
  private static final int VALUE_BYTES = 48;

  /** A plan is compared by identity, and belongs to one list of visible tables. */
  record Key(
      Plan plan,
      ZoneId zone,
      List<@Nullable Object> parameters,
      List<Long> cubeVersions,
      List<LookupSnapshot> lookups) {}

  /**
   * A result, with what it needed of each cube, and whether it would be the same at another time. A
   * personal one depends on who asked.
   */
  record Entry(QueryResult result, Trace trace, boolean timeless, boolean personal) {}

  private final long maxEntryBytes;
  private final Cache<Key, Entry> results;
  private final Map<Key, CompletableFuture<Optional<Entry>>> running = new ConcurrentHashMap<>();

  ResultCache(long bytes) {
    maxEntryBytes = bytes / 8;
    results =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(bytes)
            .<Key, Entry>weigher(
                (key, entry) -> (int) Math.min(Integer.MAX_VALUE, bytesOf(key, entry)))
            .expireAfterAccess(Duration.ofMinutes(2))
            .build();
  }

  Entry get(Key key, Runnable checkCancelled, Supplier<Entry> compute) {
    while (true) {
      Entry known = results.getIfPresent(key);
      if (known != null) {
        return reused(known);
      }
      CompletableFuture<Optional<Entry>> own = new CompletableFuture<>();
      CompletableFuture<Optional<Entry>> other = running.putIfAbsent(key, own);
      if (other == null) {
        return lead(key, own, compute);
      }
      // If the other fails or is cancelled, this query finds out for itself.
      Optional<Entry> shared = Cancellation.await(other, checkCancelled);
      if (shared.isPresent()) {
        return reused(shared.get());
      }
    }
  }

  private Entry lead(Key key, CompletableFuture<Optional<Entry>> outcome, Supplier<Entry> compute) {
    Entry entry = null;
    try {
      entry = compute.get();
      if (entry.timeless && bytesOf(key, entry) <= maxEntryBytes) {
        results.put(key, entry);
      }
      return entry;
    } finally {
      running.remove(key);
      outcome.complete(Optional.ofNullable(entry).filter(done -> !done.personal));
    }
  }

  private static Entry reused(Entry entry) {
    return new Entry(
        entry.result.with(
            entry.result.warnings(), new QueryResult.Stats(Duration.ZERO, true, List.of())),
        entry.trace,
        entry.timeless,
        entry.personal);
  }

  private static long bytesOf(Key key, Entry entry) {
    long bytes = 4096 + bytesOf(key.parameters);
    for (Object[] row : entry.result.rows()) {
      bytes += bytesOf(Arrays.asList(row));
    }
    return bytes;
  }

  private static long bytesOf(@Nullable Object value) {
    if (value instanceof List<?> list) {
      long bytes = VALUE_BYTES;
      for (Object element : list) {
        bytes += bytesOf(element);
      }
      return bytes;
    }
    return VALUE_BYTES + (value instanceof String text ? text.length() * 2L : 0);
  }
}
