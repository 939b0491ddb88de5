package io.tidecube.catalog;

import io.tidecube.files.FileStore;
import io.tidecube.segment.FileSink;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An open store. Safe for any number of threads and processes. Every method that returns normally
 * has made its change durable; one that changes something may throw {@link
 * CommitOutcomeUnknownException}.
 */
public final class Catalog implements AutoCloseable {
  private static final Map<StoreAddress, Catalog> SHARED = new HashMap<>();

  private final Database database;
  private final FileStore files;
  private final Snapshots snapshots;
  private final QueryHistory history;
  private final Lookups lookups;
  private int holders = 1;

  /**
   * A catalog with connections of its own, which closes the files with itself. Prefer {@link
   * #open}.
   *
   * @param clock null for the database's, by which processes agree on when a lease ends
   */
  public Catalog(ConnectionSource connections, FileStore files, @Nullable Clock clock) {
    this.files = files;
    try {
      database = new Database(connections, clock);
    } catch (RuntimeException failure) {
      files.close();
      throw failure;
    }
    snapshots = new Snapshots(database);
    history = new QueryHistory(database);
    lookups = new Lookups(this, database);
  }

  /**
   * Opens a store, creating it if it is new. Within a JVM, callers share one catalog, and each
   * closes it exactly once.
   */
  public static Catalog open(StoreAddress address) {
    synchronized (SHARED) {
      Catalog catalog = SHARED.get(address);
      if (catalog == null) {
        catalog = new Catalog(address.catalog()::connect, address.files().open(), null);
        SHARED.put(address, catalog);
      } else {
        catalog.holders++;
      }
      return catalog;
    }
  }

  /** The store's identity. */
  public String storeId() {
    return database.storeId();
  }

  public FileStore files() {
    return files;
  }

  public Clock clock() {
    return database.clock();
  }

  /**
   * Every cube, by name, with every commit that has returned in any process. While nothing has
   * changed, this is one read of one row, and gives the same list.
   */
  public List<CubeSnapshot> snapshots() {
    return snapshots.all();
  }

  /** Every cube and lookup, at one moment. As fresh and cheap as {@link #snapshots}. */
  public Tables tables() {
    return snapshots.tables();
  }

  /** The cube of a name, in any letter case. As fresh and cheap as {@link #snapshots}. */
  public Optional<CubeSnapshot> find(String name) {
    return snapshots.all().stream().filter(cube -> cube.name().equalsIgnoreCase(name)).findFirst();
  }

  /** Empty once the cube is dropped, even if another has taken its name. */
  public Optional<CubeSnapshot> findByUuid(String uuid) {
    return snapshots.byUuid(uuid);
  }

  /** As {@link #find}, but a missing cube is the user's error. */
  public CubeSnapshot snapshot(String name) {
    return snapshot(name, cube -> true);
  }

  /** The same, as if there were no cubes but the visible ones. */
  public CubeSnapshot snapshot(String name, Predicate<CubeSnapshot> visible) {
    return find(name)
        .filter(visible)
        .orElseThrow(
            () ->
                Cubes.notFound(
                    name,
                    snapshots.all().stream().filter(visible).map(CubeSnapshot::name).toList()));
  }

  /** Where a writer puts its files for as long as it is not fenced. */
  public FileSink sink(Writer writer) {
    return new FileSink(files, FileNames.prefix(storeId(), writer));
  }

  public Cubes cubes() {
    return new Cubes(database, snapshots);
  }

  public Lookups lookups() {
    return lookups;
  }

  public StreamCommits commits() {
    return new StreamCommits(database);
  }

  public Loads loads() {
    return new Loads(database);
  }

  public Cuts cuts() {
    return new Cuts(database);
  }

  public Ledger ledger() {
    return new Ledger(database);
  }

  public TopicMarks topicMarks() {
    return new TopicMarks(database);
  }

  public Rejects rejects() {
    return new Rejects(database);
  }

  public Segments segments() {
    return new Segments(database);
  }

  public Dictionaries dictionaries() {
    return new Dictionaries(database);
  }

  public CommittedFiles committedFiles() {
    return new CommittedFiles(database);
  }

  /** Keeps every file that is current now, or later, until the pin is closed. */
  public Pin pin() {
    return new Pin(database, leases());
  }

  public Inventory inventory() {
    return database.read(Inventory::read);
  }

  public Dump dump() {
    return new Dump(database);
  }

  public Leases leases() {
    return leases(Leases.TERM);
  }

  /** The same leases, taken and renewed for another term. */
  public Leases leases(Duration term) {
    return new Leases(database, term);
  }

  public Seats seats() {
    return new Seats(database);
  }

  public Jobs jobs() {
    return new Jobs(database);
  }

  public Users users() {
    return new Users(database);
  }

  public QueryHistory history() {
    return history;
  }

  @Override
  public void close() {
    synchronized (SHARED) {
      if (--holders != 0) {
        return;
      }
      SHARED.values().remove(this);
    }
    history.flushOrLog();
    database.close();
    files.close();
  }
}
