package io.tidecube.catalog;

import io.tidecube.cube.Cube;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.segment.Segment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps the latest snapshot of each cube, and reads only what has changed since. */
final class Snapshots {
  private record Loaded(CubeSnapshot snapshot, long planVersion) {}

  private record Store(
      long version,
      Map<String, Loaded> byUuid,
      List<CubeSnapshot> byName,
      Map<String, LookupSnapshot> lookupsByState) {}

  private record Stamp(String uuid, long version) {}

  private static final Comparator<Segment> BY_TIME =
      Comparator.comparingLong(Segment::minTime).thenComparing(Segment::id);

  private final Database database;
  private volatile Store latest = new Store(-1, Map.of(), List.of(), Map.of());

  Snapshots(Database database) {
    this.database = database;
  }

  List<CubeSnapshot> all() {
    return current().byName;
  }

  Tables tables() {
    Store store = current();
    return new Tables(store.byName, List.copyOf(store.lookupsByState.values()));
  }

  Optional<CubeSnapshot> byUuid(String uuid) {
    return Optional.ofNullable(current().byUuid.get(uuid)).map(Loaded::snapshot);
  }

  private Store current() {
    long version = database.lookUp(this::version);
    Store known = latest;
    return known.version >= version ? known : catchUpWith(version);
  }

  /** Versions, and all that is cached by them, mean nothing once the store has another identity. */
  private long version(Transaction transaction) {
    return transaction
        .first("SELECT version FROM store WHERE id = ?", row -> row.getLong(1), database.storeId())
        .orElseThrow(
            () ->
                new TidecubeException(
                    ErrorCode.UNAVAILABLE,
                    "The store was restored from a backup. Restart this process."));
  }

  private synchronized Store catchUpWith(long version) {
    if (latest.version < version) {
      latest = database.read(this::load);
    }
    return latest;
  }

  private Store load(Transaction transaction) {
    Map<String, Loaded> cubes = new LinkedHashMap<>();
    for (Stamp stamp :
        transaction.query(
            "SELECT uuid, version FROM cubes ORDER BY name",
            row -> new Stamp(row.getString(1), row.getLong(2)))) {
      Loaded known = latest.byUuid.get(stamp.uuid);
      cubes.put(
          stamp.uuid,
          known != null && known.snapshot.version() == stamp.version
              ? known
              : load(transaction, CubeRow.find(transaction, stamp.uuid).orElseThrow(), known));
    }
    Map<String, LookupSnapshot> lookups = new LinkedHashMap<>();
    for (String state : Lookups.states(transaction)) {
      LookupSnapshot known = latest.lookupsByState.get(state);
      lookups.put(state, known != null ? known : Json.read(state, LookupSnapshot.class));
    }
    return new Store(
        version(transaction),
        cubes,
        cubes.values().stream().map(Loaded::snapshot).toList(),
        lookups);
  }

  private static Loaded load(Transaction transaction, CubeRow row, @Nullable Loaded earlier) {
    Loaded known =
        earlier != null && earlier.snapshot.definitionVersion() == row.definitionVersion()
            ? earlier
            : null;
    Cube cube = known == null ? CubeRow.definition(transaction, row.uuid()) : known.snapshot.cube();
    List<Cuboid> plan =
        known != null && known.planVersion == row.planVersion()
            ? known.snapshot.plan()
            : Json.readList(
                transaction.texts("SELECT plan FROM definitions WHERE cube = ?", row.uuid()).get(0),
                Cuboid.class,
                cube);
    List<Segment> segments =
        segments(
            transaction, row.uuid(), cube, known == null ? List.of() : known.snapshot.segments());
    return new Loaded(
        new CubeSnapshot(
            row.uuid(),
            row.version(),
            cube,
            row.definitionVersion(),
            row.state(),
            row.progress(),
            plan,
            segments,
            row.bytes()),
        row.planVersion());
  }

  private static List<Segment> segments(
      Transaction transaction, String uuid, Cube cube, List<Segment> known) {
    if (known.isEmpty()) {
      List<Segment> all = Segments.all(transaction, uuid, cube);
      return all.isEmpty() ? known : all.stream().sorted(BY_TIME).toList();
    }
    Set<String> unread =
        new HashSet<>(transaction.texts("SELECT id FROM segments WHERE cube = ?", uuid));
    List<Segment> segments = new ArrayList<>();
    for (Segment segment : known) {
      if (unread.remove(segment.id())) {
        segments.add(segment);
      }
    }
    for (String id : unread) {
      String json =
          transaction
              .texts("SELECT segment FROM segments WHERE cube = ? AND id = ?", uuid, id)
              .get(0);
      segments.add(Json.read(json, Segment.class, cube));
    }
    segments.sort(BY_TIME);
    return segments.equals(known) ? known : List.copyOf(segments);
  }
}
