package io.tidecube.catalog;

import io.tidecube.column.ColumnType;
import io.tidecube.cube.Cube;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.segment.Segment;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Commits events that do not come from the stream, and keeps the ledger of the files they came
 * from.
 */
public final class Loads {
  private final Database database;

  Loads(Database database) {
    this.database = database;
  }

  /** Every entry of the ledger, oldest first. */
  public List<LoadedFile> files(String cubeUuid) {
    return database.lookUp(
        transaction ->
            transaction.query(
                "SELECT entry FROM loaded_files WHERE cube = ? ORDER BY sequence",
                row -> Json.read(row.getString(1), LoadedFile.class),
                cubeUuid));
  }

  /** What has been taken from one file, under whatever name. */
  public List<LoadedFile> earlier(String cubeUuid, String content, Map<String, String> folders) {
    return database.lookUp(transaction -> earlier(transaction, cubeUuid, content, folders));
  }

  private static List<LoadedFile> earlier(
      Transaction transaction, String uuid, String content, Map<String, String> folders) {
    return transaction
        .query(
            "SELECT entry FROM loaded_files WHERE cube = ? AND content = ? ORDER BY sequence",
            row -> Json.read(row.getString(1), LoadedFile.class),
            uuid,
            content)
        .stream()
        .filter(file -> file.agreesWith(folders))
        .toList();
  }

  /**
   * Publishes a file's events, its rejects and its entry in the ledger, all or none.
   *
   * @param definitionVersion the definition that decoded them, which must still be the cube's
   * @param besideStream whether they may fall among streamed events
   */
  public void commit(
      Writer.Leased writer,
      int definitionVersion,
      LoadedFile file,
      List<Segment> segments,
      List<RejectBatch> rejects,
      boolean besideStream) {
    database.change(
        transaction -> {
          String uuid = writer.cubeUuid();
          long sequence =
              add(
                  transaction,
                  writer,
                  definitionVersion,
                  file.counts(),
                  segments,
                  rejects,
                  file.times());
          if (earlier(transaction, uuid, file.content(), file.folders()).stream()
              .anyMatch(other -> other.times().overlaps(file.times()))) {
            throw loadedMeanwhile(file.name());
          }
          Cube cube = CubeRow.definition(transaction, uuid);
          Optional<Long> overlap =
              besideStream
                  ? Optional.empty()
                  : StreamedDays.firstOverlap(transaction, uuid, cube, segments);
          if (overlap.isPresent()) {
            throw new TidecubeException(
                ErrorCode.CONFLICT,
                ("%s reaches into times that already hold streamed events, from %s, so events could count twice."
                        + " Stop before them with --to, add to them with --append, or put the files in their place with --replace.")
                    .formatted(file.name(), ColumnType.instant(overlap.get())));
          }
          record(transaction, uuid, sequence, file);
        });
  }

  public static TidecubeException loadedMeanwhile(String name) {
    return new TidecubeException(
        ErrorCode.CONFLICT,
        name + " was loaded by another job meanwhile. Run this again for what is left.");
  }

  /**
   * Adds segments and rejects to a cube and to its counts, and gives the commit's sequence number.
   */
  static long add(
      Transaction transaction,
      Writer.Leased writer,
      int definitionVersion,
      RecordCounts counts,
      List<Segment> segments,
      List<RejectBatch> rejects,
      TimeRanges times) {
    if (Segment.eventsOf(segments) != counts.accepted()
        || rejects.stream().mapToLong(RejectBatch::size).sum() != counts.rejected()) {
      throw new IllegalArgumentException("The segments and rejects do not make " + counts);
    }
    CubeRow row = CubeRow.checked(transaction, writer);
    Jobs.checkNotEnded(transaction, writer.lease());
    row.checkDefinition(definitionVersion);
    StreamProgress after = row.progress().loaded(counts, transaction.now());
    long sequence = Cuts.sequenceFor(transaction, writer, after.sequence());
    segments.forEach(
        segment -> Segments.insert(transaction, row.uuid(), segment.committedAs(sequence)));
    Segments.filesOf(segments)
        .forEach((path, bytes) -> CommittedFiles.add(transaction, writer, path, bytes));
    Rejects.insert(
        transaction, row.uuid(), row.progress().counts().rejected() + 1, rejects, sequence, times);
    Ledger.enterAdded(transaction, writer, sequence, Ledger.Kind.BACKFILL, segments);
    row.save(transaction, after);
    return sequence;
  }

  static void record(Transaction transaction, String uuid, long sequence, LoadedFile file) {
    transaction.update(
        "INSERT INTO loaded_files VALUES (?, ?, ?, ?)",
        uuid,
        file.content(),
        sequence,
        Json.write(file));
  }
}
