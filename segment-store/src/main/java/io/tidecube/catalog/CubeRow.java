package io.tidecube.catalog;

import io.tidecube.cube.Cube;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.util.Optional;

/** A cube's own row: all that changes often. */
record CubeRow(
    String uuid,
    long version,
    int definitionVersion,
    long planVersion,
    CubeState state,
    StreamProgress progress,
    long bytes) {
  static Optional<CubeRow> find(Transaction transaction, String uuid) {
    return transaction.first(
        "SELECT * FROM cubes WHERE uuid = ?",
        row ->
            new CubeRow(
                uuid,
                row.getLong("version"),
                row.getInt("definition_version"),
                row.getLong("plan_version"),
                new CubeState(
                    row.getLong("epoch"),
                    CubeState.Mode.valueOf(row.getString("mode")),
                    row.getString("error"),
                    row.getInt("gap_accepted") != 0),
                Json.read(row.getString("progress"), StreamProgress.class),
                row.getLong("bytes")),
        uuid);
  }

  /** The row of a writer's cube. Throws {@link StopWritingException} if the writer is fenced. */
  static CubeRow checked(Transaction transaction, Writer writer) {
    CubeRow row =
        find(transaction, writer.cubeUuid())
            .orElseThrow(() -> new StopWritingException("The cube was dropped."));
    if (writer instanceof Writer.Ingestion stream && stream.epoch() != row.state.epoch()) {
      throw new StopWritingException(
          "Cube " + stream.cube().name() + " was paused, changed or given to another writer.");
    }
    if (writer instanceof Writer.Leased leased) {
      Leases.check(transaction, leased.lease());
    }
    return row;
  }

  /** Every transaction that changes what a snapshot shows must call this. */
  static void changed(Transaction transaction, String uuid) {
    transaction.update("UPDATE store SET version = version + 1");
    transaction.update(
        "UPDATE cubes SET version = (SELECT version FROM store) WHERE uuid = ?", uuid);
  }

  static Cube definition(Transaction transaction, String uuid) {
    return Json.read(
        transaction.texts("SELECT definition FROM definitions WHERE cube = ?", uuid).get(0),
        Cube.class);
  }

  RecordCounts counts() {
    return progress.counts();
  }

  /** Refuses the work of a job that began under another definition. */
  void checkDefinition(int used) {
    if (definitionVersion != used) {
      throw new TidecubeException(ErrorCode.CONFLICT, Jobs.REDEFINED);
    }
  }

  void save(Transaction transaction, StreamProgress next) {
    transaction.update("UPDATE cubes SET progress = ? WHERE uuid = ?", Json.write(next), uuid);
    changed(transaction, uuid);
  }
}
