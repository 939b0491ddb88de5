package io.tidecube.catalog;

import io.tidecube.cuboid.Cuboid;
import io.tidecube.error.TidecubeException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What each cube's queries have needed lately. Needs gather in memory and are written together, so
 * a crash loses the last few seconds of them.
 */
public final class QueryHistory {
  /**
   * One need.
   *
   * @param weight the hits as of {@code lastSeen}, each halved for every three days of its age
   * @param sampleSql the start of a query that had this need
   */
  public record Entry(Cuboid need, double weight, long hits, String sampleSql, Instant lastSeen) {
    double weightAt(Instant now) {
      double age = (double) Math.max(0, Duration.between(lastSeen, now).toMillis());
      return weight * Math.pow(0.5, age / (double) HALF_LIFE.toMillis());
    }

    private Entry plus(Entry later) {
      return new Entry(
          need,
          weightAt(later.lastSeen) + later.weight,
          hits + later.hits,
          later.sampleSql,
          later.lastSeen);
    }
  }

  static final int MAX_ENTRIES = 256;
  private static final int NEWEST_ALWAYS_KEPT = 64;
  private static final int MAX_SAMPLE_LENGTH = 1000;
  private static final Duration HALF_LIFE = Duration.ofDays(3);
  private static final Executor LATER = CompletableFuture.delayedExecutor(10, TimeUnit.SECONDS);
  private static final Logger LOG = LoggerFactory.getLogger(QueryHistory.class);

  private final Database database;
  private final Object flushing = new Object();
  private Map<String, Map<Cuboid, Entry>> pending = new HashMap<>();

  QueryHistory(Database database) {
    this.database = database;
  }

  /** Notes that a query needed a cuboid. It does no I/O. */
  public synchronized void record(String cubeUuid, Cuboid need, String sql) {
    if (pending.isEmpty()) {
      LATER.execute(this::flushOrLog);
    }
    Map<Cuboid, Entry> needs = pending.computeIfAbsent(cubeUuid, unused -> new HashMap<>());
    if (needs.size() < MAX_ENTRIES || needs.containsKey(need)) {
      String sample = sql.substring(0, Math.min(sql.length(), MAX_SAMPLE_LENGTH));
      needs.merge(need, new Entry(need, 1, 1, sample, database.clock().instant()), Entry::plus);
    }
  }

  /** A cube's needs with their weights as of now, heaviest first, and all that this JVM noted. */
  public List<Entry> entries(String cubeUuid) {
    flush();
    return database.read(
        transaction -> {
          Instant now = transaction.now();
          return stored(transaction, cubeUuid).stream()
              .map(
                  entry ->
                      new Entry(
                          entry.need,
                          entry.weightAt(now),
                          entry.hits,
                          entry.sampleSql,
                          entry.lastSeen))
              .sorted(Comparator.comparingDouble(Entry::weight).reversed())
              .toList();
        });
  }

  void flushOrLog() {
    try {
      flush();
    } catch (TidecubeException failure) {
      LOG.warn("Could not save the query history: {}", failure.getMessage());
    }
  }

  private void flush() {
    synchronized (flushing) {
      Map<String, Map<Cuboid, Entry>> noted = takePending();
      if (!noted.isEmpty()) {
        database.change(
            transaction -> noted.forEach((uuid, needs) -> add(transaction, uuid, needs.values())));
      }
    }
  }

  private synchronized Map<String, Map<Cuboid, Entry>> takePending() {
    Map<String, Map<Cuboid, Entry>> taken = pending;
    pending = new HashMap<>();
    return taken;
  }

  private static void add(Transaction transaction, String uuid, Collection<Entry> noted) {
    if (CubeRow.find(transaction, uuid).isEmpty()) {
      return;
    }
    List<Cuboid> roots = CubeRow.definition(transaction, uuid).rollups();
    Map<Cuboid, Entry> merged = new HashMap<>();
    Stream.concat(stored(transaction, uuid).stream(), noted.stream())
        .filter(entry -> roots.stream().anyMatch(root -> root.covers(entry.need)))
        .forEach(entry -> merged.merge(entry.need, entry, Entry::plus));
    // Room is kept for the newest, or a new need could never gather enough weight to stay.
    List<Entry> entries = new ArrayList<>(merged.values());
    entries.sort(Comparator.comparing(Entry::lastSeen).reversed());
    Instant now = transaction.now();
    entries
        .subList(Math.min(NEWEST_ALWAYS_KEPT, entries.size()), entries.size())
        .sort(Comparator.comparingDouble(entry -> -entry.weightAt(now)));
    transaction.update(
        "INSERT INTO query_history VALUES (?, ?) ON CONFLICT (cube) DO UPDATE SET entries = excluded.entries",
        uuid,
        Json.write(entries.stream().limit(MAX_ENTRIES).toList()));
  }

  private static List<Entry> stored(Transaction transaction, String uuid) {
    return transaction.texts("SELECT entries FROM query_history WHERE cube = ?", uuid).stream()
        .flatMap(
            json ->
                Json.readList(json, Entry.class, CubeRow.definition(transaction, uuid)).stream())
        .toList();
  }
}
