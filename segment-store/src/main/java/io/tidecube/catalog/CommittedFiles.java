package io.tidecube.catalog;

import io.tidecube.files.FileStore;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Every committed file that has not been deleted, whatever it holds. A file that is not listed here
 * is swept once its writer is fenced.
 */
public final class CommittedFiles {
  /** How long a replaced file stays readable: longer than a query may take. */
  public static final Duration GRACE = Duration.ofMinutes(2);

  private final Database database;

  CommittedFiles(Database database) {
    this.database = database;
  }

  /**
   * Lists a durable file from the writer's own sink. The same transaction must call {@link
   * CubeRow#checked} and {@link CubeRow#changed}.
   */
  static void add(Transaction transaction, Writer writer, String path, long bytes) {
    if (!path.contains(FileNames.prefix("", writer))) {
      throw new IllegalArgumentException(path + " is another writer's, so it may have been swept");
    }
    transaction.update("INSERT INTO files VALUES (?, ?, ?, NULL)", path, writer.cubeUuid(), bytes);
    transaction.update(
        "UPDATE cubes SET bytes = bytes + ? WHERE uuid = ?", bytes, writer.cubeUuid());
  }

  /** Marks a current file as replaced, to be deleted after the grace. */
  static void retire(Transaction transaction, String cubeUuid, String path) {
    if (transaction.update(
            "UPDATE files SET replaced_at = ? WHERE path = ? AND replaced_at IS NULL",
            transaction.now(),
            path)
        != 1) {
      throw new IllegalArgumentException(path + " is not a current file");
    }
    transaction.update(
        "UPDATE cubes SET bytes = bytes - (SELECT bytes FROM files WHERE path = ?) WHERE uuid = ?",
        path,
        cubeUuid);
  }

  static void retireAll(Transaction transaction, String cubeUuid) {
    transaction.update(
        "UPDATE files SET replaced_at = ? WHERE cube = ? AND replaced_at IS NULL",
        transaction.now(),
        cubeUuid);
  }

  /** The replaced files that no query can still be reading, and that no {@link Pin} holds. */
  public List<String> pastGrace() {
    return database.lookUp(
        transaction ->
            transaction.texts(
                "SELECT path FROM files WHERE replaced_at < ? AND NOT EXISTS (SELECT 1 FROM pins WHERE since <= replaced_at)",
                transaction.now().minus(GRACE)));
  }

  /** Takes replaced files off the list, once they have been deleted. */
  public void forget(List<String> paths) {
    database.change(
        transaction ->
            paths.forEach(
                path ->
                    transaction.update(
                        "DELETE FROM files WHERE path = ? AND replaced_at IS NOT NULL", path)));
  }

  /** The files that are not committed, and never can be. */
  public List<String> orphans(FileStore files) {
    // The listing comes first: a writer that is missing afterwards has ended, and is not just new.
    List<FileStore.Entry> stored = files.list(database.storeId());
    return database.read(
        transaction -> {
          Set<String> committed = new HashSet<>(transaction.texts("SELECT path FROM files"));
          Predicate<String> fenced = writerIsFenced(transaction);
          return stored.stream()
              .map(FileStore.Entry::path)
              .filter(path -> !committed.contains(path) && fenced.test(path))
              .toList();
        });
  }

  /** Those of some paths, or of sinks' prefixes, whose writer is this store's and is fenced. */
  public Set<String> ofFencedWriters(Collection<String> paths) {
    Predicate<String> fenced = database.read(CommittedFiles::writerIsFenced);
    return paths.stream()
        .filter(path -> path.startsWith(database.storeId() + "/"))
        .filter(fenced)
        .collect(Collectors.toSet());
  }

  /** A name for each writer that is not fenced. Orphans are left when one of them goes. */
  public Set<String> writers() {
    return Set.copyOf(
        database.lookUp(
            transaction ->
                transaction.texts(
                    "SELECT id FROM leases UNION ALL SELECT uuid || '/' || epoch FROM cubes")));
  }

  private static Predicate<String> writerIsFenced(Transaction transaction) {
    Set<String> leases = new HashSet<>(transaction.texts("SELECT id FROM leases"));
    Map<String, Long> epochs =
        transaction
            .query(
                "SELECT uuid, epoch FROM cubes UNION ALL SELECT uuid, 0 FROM lookups",
                row -> Map.entry(row.getString(1), row.getLong(2)))
            .stream()
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    return path -> FileNames.writerIsFenced(path, epochs, leases);
  }
}
