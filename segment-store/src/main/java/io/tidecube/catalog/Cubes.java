package io.tidecube.catalog;

import io.tidecube.catalog.CubeState.Mode;
import io.tidecube.cube.Cube;
import io.tidecube.cube.CubeChange;
import io.tidecube.cube.CubeFile;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.Names;
import io.tidecube.error.TidecubeException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Creates, changes, stops and drops cubes. Each such step fences the cube's stream writer. */
public final class Cubes {
  /** What applying a file did. */
  public enum Outcome {
    CREATED,
    UPDATED,
    /** Its data is gone, and it reads its topic as a new cube does. */
    RESTARTED,
    UNCHANGED
  }

  /**
   * The outcome, and the definition now in force.
   *
   * @param changes how it differs from the one before
   * @param losses those changes that destroy stored data
   */
  public record Applied(
      Outcome outcome,
      String uuid,
      Cube cube,
      int definitionVersion,
      List<String> changes,
      List<String> losses) {}

  private final Database database;
  private final Snapshots snapshots;

  Cubes(Database database, Snapshots snapshots) {
    this.database = database;
    this.snapshots = snapshots;
  }

  /** Refuses a file that was sent under a name other than its own. */
  public static void checkName(String name, String cubeFile) {
    String declared = CubeFile.nameOf(cubeFile);
    if (!declared.equalsIgnoreCase(name)) {
      throw new TidecubeException(
          ErrorCode.INVALID_REQUEST,
          "The cube file is named "
              + declared
              + ", but was sent as "
              + name
              + ". Use one name for both.");
    }
  }

  /** What applying a file with force would give. Nothing changes. */
  public Applied preview(String cubeFile) {
    String name = check(cubeFile);
    return database.rehearse(transaction -> apply(transaction, name, cubeFile, true));
  }

  /** Creates the cube that a file names, or changes it. A paused or failed cube stays so. */
  public Applied apply(String cubeFile) {
    return apply(cubeFile, false);
  }

  /** With {@code force}, the change may destroy stored data. */
  public Applied apply(String cubeFile, boolean force) {
    String name = check(cubeFile);
    return database.write(transaction -> apply(transaction, name, cubeFile, force));
  }

  /**
   * Gives the cube's name. Faults are found, and SQL's classes loaded, before writers are held up.
   */
  private String check(String cubeFile) {
    return CubeFile.parse(cubeFile, null, database.lookUp(Lookups::definitions)).name();
  }

  private static Applied apply(
      Transaction transaction, String name, String cubeFile, boolean force) {
    return uuidOf(transaction, name)
        .map(uuid -> update(transaction, uuid, cubeFile, force))
        .orElseGet(() -> create(transaction, cubeFile));
  }

  private static Applied create(Transaction transaction, String cubeFile) {
    Cube cube = CubeFile.parse(cubeFile, null, Lookups.definitions(transaction));
    if (Lookups.find(Lookups.all(transaction), cube.name()).isPresent()) {
      throw Lookups.nameTaken("lookup", cube.name());
    }
    String uuid = UUID.randomUUID().toString();
    transaction.update(
        "INSERT INTO cubes VALUES (?, ?, 0, 1, 1, ?, NULL, 0, 0, ?, 0)",
        uuid,
        key(cube.name()),
        Mode.RUNNING,
        Json.write(StreamProgress.NONE));
    transaction.update("INSERT INTO definitions VALUES (?, ?, '[]')", uuid, Json.write(cube));
    CubeRow.changed(transaction, uuid);
    return new Applied(Outcome.CREATED, uuid, cube, 1, List.of(), List.of());
  }

  private static Applied update(
      Transaction transaction, String uuid, String cubeFile, boolean force) {
    CubeRow row = CubeRow.find(transaction, uuid).orElseThrow();
    Cube before = CubeRow.definition(transaction, uuid);
    Cube after = CubeFile.parse(cubeFile, before, Lookups.definitions(transaction));
    if (after.meansTheSameAs(before)) {
      return new Applied(
          Outcome.UNCHANGED, uuid, before, row.definitionVersion(), List.of(), List.of());
    }
    CubeChange change = new CubeChange(before, after);
    List<String> losses = List.of();
    if (!transaction.texts("SELECT id FROM segments WHERE cube = ? LIMIT 1", uuid).isEmpty()) {
      change.checkAgainstStoredData(force);
      losses = change.losses();
      if (change.startsAfresh()) {
        Applied fresh = restart(transaction, row, cubeFile);
        return new Applied(
            Outcome.RESTARTED,
            fresh.uuid,
            fresh.cube,
            fresh.definitionVersion,
            change.describe(),
            losses);
      }
      Segments.reshape(transaction, uuid, before, after);
    } else if (!force
        && change.shortensRejects()
        && !transaction.texts("SELECT cube FROM rejects WHERE cube = ? LIMIT 1", uuid).isEmpty()) {
      change.checkAgainstStoredData(false);
    }
    Jobs.failLoads(transaction, uuid);
    before.distinctFields().stream()
        .filter(field -> !after.distinctFields().contains(field))
        .forEach(field -> Dictionaries.drop(transaction, uuid, field.id()));
    TopicMarks.change(transaction, uuid, row.progress(), change);
    if (!change.keepsTopic()) {
      TopicMarks.forget(transaction, uuid, TopicMarks.Kind.values());
    }
    if (!change.keepsSegmentsValid()) {
      transaction.update("UPDATE definitions SET plan = '[]' WHERE cube = ?", uuid);
      transaction.update("DELETE FROM query_history WHERE cube = ?", uuid);
    }
    transaction.update(
        "UPDATE definitions SET definition = ? WHERE cube = ?", Json.write(after), uuid);
    transaction.update(
        "UPDATE cubes SET definition_version = definition_version + 1, epoch = epoch + 1 WHERE uuid = ?",
        uuid);
    row.save(
        transaction,
        change.keepsTopic() ? row.progress() : row.progress().movedTo(null, Map.of(), List.of()));
    return new Applied(
        Outcome.UPDATED, uuid, after, row.definitionVersion() + 1, change.describe(), losses);
  }

  /** Puts a new cube in an old one's place. It has the same readers, and is paused if that was. */
  private static Applied restart(Transaction transaction, CubeRow old, String cubeFile) {
    List<String> readers =
        transaction.texts("SELECT holder FROM grants WHERE cube = ?", old.uuid());
    drop(transaction, old.uuid());
    Applied fresh = create(transaction, cubeFile);
    readers.forEach(
        reader -> transaction.update("INSERT INTO grants VALUES (?, ?)", reader, fresh.uuid));
    if (old.state().mode() == Mode.PAUSED) {
      enter(transaction, fresh.uuid, Mode.PAUSED, null, false);
    }
    return fresh;
  }

  /** Forgets a cube at once. Its files stay for the queries that are running. */
  public void drop(String name) {
    database.change(transaction -> drop(transaction, existing(transaction, name)));
  }

  private static void drop(Transaction transaction, String uuid) {
    CommittedFiles.retireAll(transaction, uuid);
    Jobs.cancelAll(transaction, uuid);
    transaction.update("DELETE FROM cubes WHERE uuid = ?", uuid);
    CubeRow.changed(transaction, uuid);
  }

  /** No record is committed after this returns. Queries and compaction go on. */
  public void pause(String name) {
    database.change(
        transaction -> enter(transaction, existing(transaction, name), Mode.PAUSED, null, false));
  }

  /**
   * Lets a paused or failed cube run again, and leaves a running one alone.
   *
   * @param acceptGap lets the next writer skip records that are gone; see {@link
   *     StreamCommits#begin}
   */
  public void resume(String name, boolean acceptGap) {
    database.change(
        transaction -> {
          String uuid = existing(transaction, name);
          if (acceptGap
              || CubeRow.find(transaction, uuid).orElseThrow().state().mode() != Mode.RUNNING) {
            enter(transaction, uuid, Mode.RUNNING, null, acceptGap);
          }
        });
  }

  /**
   * Fences the cube's stream writer, and makes a new one for the definition now in force.
   *
   * @throws StopWritingException if the cube is paused, failed or dropped
   */
  public Writer.Ingestion startWriter(String uuid) {
    return database.write(transaction -> startWriter(transaction, uuid));
  }

  static Writer.Ingestion startWriter(Transaction transaction, String uuid) {
    CubeRow row =
        CubeRow.find(transaction, uuid)
            .filter(found -> found.state().mode() == Mode.RUNNING)
            .orElseThrow(() -> new StopWritingException("The cube is paused, failed or dropped."));
    enter(transaction, uuid, Mode.RUNNING, null, row.state().gapAccepted());
    return new Writer.Ingestion(
        uuid,
        row.state().epoch() + 1,
        row.definitionVersion(),
        CubeRow.definition(transaction, uuid));
  }

  /**
   * Stops the cube until it is resumed.
   *
   * @throws StopWritingException if the writer is fenced, and so has no say
   */
  public void fail(Writer.Ingestion writer, String error) {
    database.change(
        transaction ->
            enter(
                transaction,
                CubeRow.checked(transaction, writer).uuid(),
                Mode.FAILED,
                error,
                false));
  }

  /** Sets the cuboid plan, unless the cube has been redefined or dropped since the snapshot. */
  public boolean setPlan(CubeSnapshot plannedFor, List<Cuboid> plan) {
    String uuid = plannedFor.uuid();
    if (snapshots
        .byUuid(uuid)
        .filter(
            now ->
                now.definitionVersion() == plannedFor.definitionVersion()
                    && now.plan().equals(plan))
        .isPresent()) {
      return true;
    }
    return database.write(
        transaction -> {
          if (transaction.update(
                  "UPDATE cubes SET plan_version = plan_version + 1 WHERE uuid = ? AND definition_version = ?",
                  uuid,
                  plannedFor.definitionVersion())
              == 0) {
            return false;
          }
          transaction.update(
              "UPDATE definitions SET plan = ? WHERE cube = ?", Json.write(plan), uuid);
          CubeRow.changed(transaction, uuid);
          return true;
        });
  }

  private static void enter(
      Transaction transaction,
      String uuid,
      Mode mode,
      @Nullable String error,
      boolean gapAccepted) {
    transaction.update(
        "UPDATE cubes SET epoch = epoch + 1, mode = ?, error = ?, gap_accepted = ? WHERE uuid = ?",
        mode,
        error,
        gapAccepted ? 1 : 0,
        uuid);
    CubeRow.changed(transaction, uuid);
  }

  private static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  private static Optional<String> uuidOf(Transaction transaction, String name) {
    return transaction.texts("SELECT uuid FROM cubes WHERE name = ?", key(name)).stream()
        .findFirst();
  }

  static String existing(Transaction transaction, String name) {
    return uuidOf(transaction, name)
        .orElseThrow(() -> notFound(name, transaction.texts("SELECT name FROM cubes")));
  }

  static TidecubeException notFound(String name, List<String> names) {
    return new TidecubeException(
        ErrorCode.NOT_FOUND,
        "There is no cube "
            + name
            + "."
            + Names.didYouMean(name, names)
            + " Apply a cube file to create one.");
  }
}
