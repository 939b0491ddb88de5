package io.tidecube.catalog;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.tidecube.column.Field;
import io.tidecube.cube.Cube;
import io.tidecube.cube.FlatTable;
import io.tidecube.cube.Lookup;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.Names;
import io.tidecube.error.TidecubeException;
import io.tidecube.lookup.ColumnHistory;
import io.tidecube.lookup.LookupRows;
import io.tidecube.parquet.StoredFile;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Defines, loads and drops lookups, and keeps their current rows in memory once they are read. */
public final class Lookups {

  /** What applying a file did. */
  public record Applied(Cubes.Outcome outcome, LookupSnapshot lookup) {}

  private final Catalog catalog;
  private final Database database;

  /** By path. Rows that have been replaced are dropped here, and live on in those who hold them. */
  private final Cache<String, LookupRows> loaded = Caffeine.newBuilder().softValues().build();

  Lookups(Catalog catalog, Database database) {
    this.catalog = catalog;
    this.database = database;
  }

  /** The lookup of a name, in any letter case. A missing one is the user's error. */
  public LookupSnapshot snapshot(String name) {
    return existing(catalog.tables().lookups(), name);
  }

  public static LookupSnapshot existing(List<LookupSnapshot> lookups, String name) {
    return find(lookups, name)
        .orElseThrow(
            () ->
                new TidecubeException(
                    ErrorCode.NOT_FOUND,
                    "There is no lookup "
                        + name
                        + "."
                        + Names.didYouMean(
                            name, lookups.stream().map(LookupSnapshot::name).toList())
                        + " Apply a lookup file to create one."));
  }

  /** Why a cube cannot ingest yet, if one of its lookups has never been loaded. */
  public Optional<String> awaitedBy(Cube cube) {
    return cube.flat().joins().values().stream()
        .flatMap(join -> catalog.tables().lookup(join.lookup()).stream())
        .filter(lookup -> lookup.file() == null)
        .findFirst()
        .map(Lookups::notLoaded);
  }

  private static String notLoaded(LookupSnapshot lookup) {
    return "Lookup %s is waiting for its first rows. Run: tidecube load %s FILE"
        .formatted(lookup.name(), lookup.name());
  }

  /** The rows of a snapshot. Only the first call reads and indexes them. */
  public LookupRows rows(LookupSnapshot lookup) {
    StoredFile file = lookup.file();
    if (file == null) {
      throw new TidecubeException(ErrorCode.CONFLICT, notLoaded(lookup));
    }
    LookupRows known = loaded.getIfPresent(file.path());
    if (known != null) {
      return known;
    }
    forgetReplaced();
    return loaded.get(
        file.path(), unused -> LookupRows.read(lookup.lookup(), catalog.files(), file));
  }

  private void forgetReplaced() {
    loaded
        .asMap()
        .keySet()
        .retainAll(
            catalog.tables().lookups().stream()
                .flatMap(lookup -> Stream.ofNullable(lookup.file()))
                .map(StoredFile::path)
                .toList());
  }

  /** Creates or redefines a lookup. One that has rows keeps its definition until it gets others. */
  public Applied apply(Lookup lookup) {
    return database.write(
        transaction -> {
          if (!transaction.texts("SELECT uuid FROM cubes WHERE name = ?", key(lookup)).isEmpty()) {
            throw nameTaken("cube", lookup.name());
          }
          LookupSnapshot old = find(all(transaction), lookup.name()).orElse(null);
          if (old != null && old.next().meansTheSameAs(lookup)) {
            return new Applied(Cubes.Outcome.UNCHANGED, old);
          }
          checkReaders(transaction, old == null ? lookup : old.lookup(), lookup);
          LookupSnapshot next;
          if (old == null) {
            next =
                new LookupSnapshot(
                    UUID.randomUUID().toString(), lookup, null, 0, 0, null, null, Map.of());
          } else if (old.file() == null || old.lookup().meansTheSameAs(lookup)) {
            next = old.defined(lookup, null);
          } else {
            next = old.defined(old.lookup(), lookup);
          }
          save(transaction, next);
          return new Applied(old == null ? Cubes.Outcome.CREATED : Cubes.Outcome.UPDATED, next);
        });
  }

  /** Replaces all of a lookup's rows at once, as its next version. */
  public LookupSnapshot load(LookupRows rows) {
    return load(rows, catalog.leases());
  }

  LookupSnapshot load(LookupRows rows, Leases leases) {
    String name = rows.lookup().name();
    String uuid = snapshot(name).uuid();
    try (RenewedLease lease = new RenewedLease(leases)) {
      Writer.Leased writer = new Writer.Leased(uuid, lease.id());
      StoredFile file = rows.write(catalog.sink(writer));
      while (true) {
        LookupSnapshot old = snapshot(name);
        if (!old.uuid().equals(uuid) || !old.next().meansTheSameAs(rows.lookup())) {
          throw new TidecubeException(
              ErrorCode.CONFLICT,
              "Lookup " + name + " was redefined while its rows were read. Load them again.");
        }
        long version = old.version() + 1;
        LookupSnapshot next =
            new LookupSnapshot(
                uuid,
                old.next(),
                null,
                version,
                rows.size(),
                file,
                catalog.clock().instant(),
                ColumnHistory.next(old.history(), readable(old), rows, version));
        if (database.write(transaction -> replace(transaction, writer, old, next))) {
          loaded.put(file.path(), rows);
          forgetReplaced();
          return next;
        }
      }
    }
  }

  /** Loading is the remedy for a damaged file, so it must not need that file. */
  private @Nullable LookupRows readable(LookupSnapshot lookup) {
    try {
      return lookup.file() == null ? null : rows(lookup);
    } catch (TidecubeException failure) {
      if (failure.code() != ErrorCode.CORRUPT_DATA) {
        throw failure;
      }
      return null;
    }
  }

  /** False if the lookup has changed since the two were compared. */
  private static boolean replace(
      Transaction transaction, Writer.Leased writer, LookupSnapshot old, LookupSnapshot next) {
    if (!all(transaction).contains(old)) {
      return false;
    }
    Leases.check(transaction, writer.lease());
    checkReaders(transaction, old.lookup(), next.lookup());
    CommittedFiles.retireAll(transaction, old.uuid());
    StoredFile file = requireNonNull(next.file());
    CommittedFiles.add(transaction, writer, file.path(), file.bytes());
    save(transaction, next);
    return true;
  }

  /** Forgets a lookup at once, unless a cube uses it. Its file stays for running queries. */
  public void drop(String name) {
    database.change(
        transaction -> {
          LookupSnapshot lookup = existing(all(transaction), name);
          List<String> readers =
              readers(transaction, lookup.lookup()).stream().map(Cube::name).toList();
          if (!readers.isEmpty()) {
            throw new TidecubeException(
                ErrorCode.CONFLICT,
                "Lookup %s fills columns of %s. Remove those columns, or drop the cube, first."
                    .formatted(lookup.name(), String.join(" and ", readers)));
          }
          CommittedFiles.retireAll(transaction, lookup.uuid());
          transaction.update("DELETE FROM lookups WHERE uuid = ?", lookup.uuid());
          CubeRow.changed(transaction, lookup.uuid());
        });
    forgetReplaced();
  }

  private static List<Cube> readers(Transaction transaction, Lookup lookup) {
    return transaction.texts("SELECT definition FROM definitions").stream()
        .map(json -> Json.read(json, Cube.class))
        .filter(cube -> cube.flat().joins().values().stream().anyMatch(join -> reads(join, lookup)))
        .toList();
  }

  private static boolean reads(FlatTable.Join join, Lookup lookup) {
    return join.lookup().equalsIgnoreCase(lookup.name());
  }

  private static void checkReaders(Transaction transaction, Lookup old, Lookup lookup) {
    for (Cube cube : readers(transaction, lookup)) {
      cube.flat()
          .joins()
          .forEach(
              (field, join) -> {
                boolean fits =
                    old.key().toString().equalsIgnoreCase(lookup.key().toString())
                        && lookup.isKeyedBy(join.by())
                        && lookup
                            .column(join.column())
                            .map(Field::type)
                            .equals(Optional.of(field.type()));
                if (reads(join, lookup) && !fits) {
                  throw new TidecubeException(
                      ErrorCode.CONFLICT,
                      "Cube %s fills %s from %s.%s, so the lookup must keep its key and that column, with their types. Change the cube first, or give the new lookup another name."
                          .formatted(cube.name(), field, lookup.name(), join.column()));
                }
              });
    }
  }

  private static void save(Transaction transaction, LookupSnapshot lookup) {
    transaction.update(
        "INSERT INTO lookups VALUES (?, ?, ?) ON CONFLICT (uuid) DO UPDATE SET state = excluded.state",
        lookup.uuid(),
        key(lookup.lookup()),
        Json.write(lookup));
    CubeRow.changed(transaction, lookup.uuid());
  }

  private static String key(Lookup lookup) {
    return lookup.name().toLowerCase(Locale.ROOT);
  }

  static List<String> states(Transaction transaction) {
    return transaction.texts("SELECT state FROM lookups ORDER BY name");
  }

  static List<LookupSnapshot> all(Transaction transaction) {
    return states(transaction).stream().map(json -> Json.read(json, LookupSnapshot.class)).toList();
  }

  static List<Lookup> definitions(Transaction transaction) {
    return all(transaction).stream().map(LookupSnapshot::lookup).toList();
  }

  static Optional<LookupSnapshot> find(List<LookupSnapshot> lookups, String name) {
    return new Tables(List.of(), lookups).lookup(name);
  }

  static TidecubeException nameTaken(String kind, String name) {
    return new TidecubeException(
        ErrorCode.CONFLICT,
        "There is already a %s %s, and cubes and lookups are tables of one schema. Choose another name."
            .formatted(kind, name));
  }
}
