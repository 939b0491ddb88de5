package io.tidecube.catalog;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.segment.Segment;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Each refresh's {@link Cut}, which is open from when its job is queued until that ends, in
 * whatever way. Compaction leaves the segments at or below an open cut alone, so none comes to
 * straddle it.
 */
public final class Cuts {
  /**
   * What a refresh puts in place of the times {@code [from, to)}.
   *
   * @param inputs the cut's {@link Cut#segmentsIn segments in} the range
   * @param remainders the inputs' events outside the range
   * @param added the new events, all inside it
   * @param files those that the new events came from
   * @param rejects the rows of the files that were rejected
   * @param readFrom where in the topic reading began, if the new events came from it
   */
  public record Replacement(
      Ledger.Kind kind,
      long from,
      long to,
      int definitionVersion,
      List<Segment> inputs,
      List<Segment> remainders,
      List<Segment> added,
      List<LoadedFile> files,
      List<RejectBatch> rejects,
      TopicMarks.@Nullable Mark readFrom) {
    boolean keepsToItsRange() {
      return added.stream().allMatch(segment -> segment.minTime() >= from && segment.maxTime() < to)
          && remainders.stream()
              .noneMatch(segment -> segment.minTime() < to && segment.maxTime() >= from);
    }

    public long eventsBefore() {
      return Segment.eventsOf(inputs) - Segment.eventsOf(remainders);
    }
  }

  /** The jobs whose cuts are open. */
  static final String OPEN =
      "FROM cuts JOIN jobs AS cutter ON cutter.id = cuts.job WHERE cutter.ended_at IS NULL";

  private final Database database;

  Cuts(Database database) {
    this.database = database;
  }

  static void open(Transaction transaction, String uuid, String jobId) {
    Cut cut =
        new Cut(
            CubeRow.find(transaction, uuid).orElseThrow().progress(),
            TopicMarks.streamed(transaction, uuid));
    transaction.update("INSERT INTO cuts VALUES (?, ?, ?)", jobId, cut.sequence(), Json.write(cut));
  }

  /** The cut of the writer's job. Throws {@link StopWritingException} if that has ended. */
  public Cut of(Writer.Leased writer) {
    return database.lookUp(transaction -> of(transaction, writer));
  }

  private static Cut of(Transaction transaction, Writer.Leased writer) {
    return transaction
        .first(
            "SELECT cut " + OPEN + " AND cutter.lease = ?",
            row -> Json.read(row.getString(1), Cut.class),
            writer.lease())
        .orElseThrow(() -> new StopWritingException("The job was cancelled."));
  }

  /** The sequence number of a cube's latest open cut, or -1. */
  public long latest(String cubeUuid) {
    return database.lookUp(transaction -> latest(transaction, cubeUuid));
  }

  static long latest(Transaction transaction, String uuid) {
    return transaction
        .query(
            "SELECT COALESCE(MAX(sequence), -1) " + OPEN + " AND cutter.cube = ?",
            row -> row.getLong(1),
            uuid)
        .get(0);
  }

  /** What a job adds goes below the cuts of the jobs queued after it, so that those replace it. */
  static long sequenceFor(Transaction transaction, Writer.Leased writer, long otherwise) {
    return transaction
        .first(
            "SELECT sequence "
                + OPEN
                + " AND cutter.cube = ? AND cutter.number > (SELECT MAX(number) FROM jobs WHERE lease = ?) ORDER BY sequence",
            row -> row.getLong(1),
            writer.cubeUuid(),
            writer.lease())
        .orElse(otherwise);
  }

  /** Replaces the range, enters that in the ledger, and ends the job with a result: all or none. */
  public void publish(Writer.Leased writer, Replacement change, String result) {
    if (!change.keepsToItsRange()) {
      throw new IllegalArgumentException("A refresh must keep to its range");
    }
    database.change(
        transaction -> {
          CubeRow row = CubeRow.checked(transaction, writer);
          String uuid = row.uuid();
          Cut cut = of(transaction, writer);
          row.checkDefinition(change.definitionVersion);
          checkNotOvertaken(transaction, uuid, cut, change);
          List<Segment> outputs = new ArrayList<>(change.remainders);
          change.added.forEach(segment -> outputs.add(segment.committedAs(cut.sequence())));
          Segments.swap(transaction, writer, change.inputs, outputs);
          if (change.readFrom != null && Segment.eventsOf(change.added) != change.eventsBefore()) {
            TopicMarks.fedFrom(transaction, uuid, change.added, change.readFrom);
          }
          TimeRanges range = TimeRanges.of(change.from, change.to);
          if (change.kind == Ledger.Kind.REPLACE) {
            Rejects.supersede(transaction, uuid, cut.sequence(), range);
          }
          Rejects.insert(
              transaction,
              uuid,
              row.counts().rejected() + 1,
              change.rejects,
              cut.sequence(),
              range);
          change.files.forEach(file -> Loads.record(transaction, uuid, cut.sequence(), file));
          long rejected = change.rejects.stream().mapToLong(RejectBatch::size).sum();
          row.save(
              transaction,
              row.progress().loaded(new RecordCounts(0, rejected, 0, 0, 0), transaction.now()));
          Ledger.enter(
              transaction,
              uuid,
              writer.lease(),
              cut.sequence(),
              new Ledger.Entry(
                  change.kind,
                  change.from,
                  change.to,
                  change.eventsBefore(),
                  Segment.eventsOf(change.added),
                  transaction.now()));
          Jobs.succeed(transaction, writer.lease(), result);
        });
  }

  /** One process runs its jobs in order, so only another process's can come between. */
  private static void checkNotOvertaken(
      Transaction transaction, String uuid, Cut cut, Replacement change) {
    List<Segment> current =
        cut.segmentsIn(
            Segments.all(transaction, uuid, CubeRow.definition(transaction, uuid)),
            change.from,
            change.to);
    boolean refreshedSince =
        Ledger.after(transaction, uuid, cut.sequence()).stream()
            .filter(entry -> entry.overlaps(change.from, change.to))
            .anyMatch(
                entry ->
                    Set.of(Ledger.Kind.REBUILD, Ledger.Kind.FILTER, Ledger.Kind.REPLACE)
                        .contains(entry.kind()));
    boolean leftTopic =
        change.readFrom != null
            && Ledger.after(transaction, uuid, -1).stream()
                .anyMatch(
                    entry ->
                        entry.kind().departsFromTopic() && entry.overlaps(change.from, change.to));
    if (refreshedSince || leftTopic || !ids(current).equals(ids(change.inputs))) {
      throw new TidecubeException(
          ErrorCode.CONFLICT,
          "Another job changed the range while this one ran, so this one changed nothing. Run it again.");
    }
  }

  private static Set<String> ids(List<Segment> segments) {
    return segments.stream().map(Segment::id).collect(Collectors.toSet());
  }
}
