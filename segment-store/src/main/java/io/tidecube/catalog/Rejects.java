package io.tidecube.catalog;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.segment.Segment;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rejected records of each cube, numbered from 1 in the order of their commits. */
public final class Rejects {
  /** A reject, with its number and the time of its commit. */
  public record Entry(long number, Instant committedAt, Reject reject) {}

  /**
   * Those of one batch's rejects that have not been replayed.
   *
   * @param first the number of the batch's first reject, replayed or not
   * @param times where a replay may put their events: not outside a backfill's range, nor where
   *     files have since taken their place
   */
  public record Waiting(long first, TimeRanges times, List<Entry> entries) {}

  private static final int MAX_PAGE_BYTES = 16 << 20;
  private static final int MAX_BATCHES_DELETED_AT_ONCE = 256;

  private final Database database;

  Rejects(Database database) {
    this.database = database;
  }

  static void insert(
      Transaction transaction,
      String uuid,
      long firstNumber,
      List<RejectBatch> batches,
      long sequence,
      TimeRanges times) {
    long number = firstNumber;
    for (RejectBatch batch : batches) {
      transaction.update(
          "INSERT INTO rejects VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
          uuid,
          number,
          transaction.now(),
          sequence,
          batch.size(),
          Json.write(times),
          new byte[0],
          batch.packed());
      number += batch.size();
    }
  }

  /**
   * One page, newest first. It ends early after 16 MB, so only an empty page is the last.
   *
   * @param before Long.MAX_VALUE, or the number of the last entry of the page before
   */
  public List<Entry> list(String cubeUuid, long before, int limit) {
    List<Entry> page = new ArrayList<>();
    long next = before;
    long bytes = 0;
    while (page.size() < limit && bytes < MAX_PAGE_BYTES) {
      Optional<Waiting> found = batchBefore(cubeUuid, next);
      if (found.isEmpty()) {
        break;
      }
      List<Entry> batch = found.get().entries;
      for (int i = batch.size() - 1; i >= 0 && page.size() < limit; i--) {
        Entry entry = batch.get(i);
        if (entry.number < next) {
          page.add(entry);
          byte[] key = entry.reject.key();
          bytes += entry.reject.value().length + (key == null ? 0L : key.length);
        }
      }
      next = found.get().first;
    }
    return page;
  }

  /** Reads the batches that start at or before a number, one at a time and newest first. */
  public Iterable<Waiting> waiting(String cubeUuid, long last) {
    return () ->
        Stream.iterate(
                batchBefore(cubeUuid, last + 1),
                Optional::isPresent,
                batch -> batchBefore(cubeUuid, batch.orElseThrow().first))
            .map(Optional::orElseThrow)
            .iterator();
  }

  private Optional<Waiting> batchBefore(String uuid, long number) {
    return database.lookUp(
        transaction ->
            transaction.first(
                "SELECT * FROM rejects WHERE cube = ? AND first_number < ? ORDER BY first_number DESC LIMIT 1",
                row -> {
                  long first = row.getLong("first_number");
                  Instant committedAt = Instant.ofEpochMilli(row.getLong("committed_at"));
                  BitSet replayed = BitSet.valueOf(row.getBytes("replayed"));
                  List<Reject> all = RejectBatch.unpack(row.getBytes("records"));
                  return new Waiting(
                      first,
                      Json.read(row.getString("times"), TimeRanges.class),
                      IntStream.range(0, all.size())
                          .filter(i -> !replayed.get(i))
                          .mapToObj(i -> new Entry(first + i, committedAt, all.get(i)))
                          .toList());
                },
                uuid,
                number));
  }

  /** Keeps the rejects at or below a cut from being replayed into a range. */
  static void supersede(Transaction transaction, String uuid, long sequence, TimeRanges range) {
    transaction
        .query(
            "SELECT first_number, times FROM rejects WHERE cube = ? AND sequence <= ?",
            row -> Map.entry(row.getLong(1), Json.read(row.getString(2), TimeRanges.class)),
            uuid,
            sequence)
        .forEach(
            batch ->
                transaction.update(
                    "UPDATE rejects SET times = ? WHERE cube = ? AND first_number = ?",
                    Json.write(batch.getValue().minus(range)),
                    uuid,
                    batch.getKey()));
  }

  /** Which rejects of a {@link Waiting} batch a replay has decoded, counted from its first. */
  public record Replayed(long first, TimeRanges times, BitSet which) {}

  /**
   * Takes rejects off the list, adds their events, enters that in the ledger, and ends the job with
   * a result: all or none.
   */
  public void replay(
      Writer.Leased writer,
      int definitionVersion,
      List<Replayed> batches,
      List<Segment> segments,
      String result) {
    database.change(
        transaction -> {
          CubeRow row = CubeRow.checked(transaction, writer);
          Jobs.checkNotEnded(transaction, writer.lease());
          row.checkDefinition(definitionVersion);
          batches.forEach(batch -> settle(transaction, row.uuid(), batch));
          StreamProgress after = row.progress().loaded(RecordCounts.NONE, transaction.now());
          long sequence = Cuts.sequenceFor(transaction, writer, after.sequence());
          Segments.swap(
              transaction,
              writer,
              List.of(),
              segments.stream().map(segment -> segment.committedAs(sequence)).toList());
          row.save(transaction, after);
          Ledger.enterAdded(transaction, writer, sequence, Ledger.Kind.REPLAY, segments);
          Jobs.succeed(transaction, writer.lease(), result);
        });
  }

  private static void settle(Transaction transaction, String uuid, Replayed batch) {
    record Stored(int size, BitSet replayed) {}
    String where = " WHERE cube = ? AND first_number = ?";
    Stored stored =
        transaction
            .first(
                "SELECT size, replayed FROM rejects" + where + " AND times = ?",
                row -> new Stored(row.getInt(1), BitSet.valueOf(row.getBytes(2))),
                uuid,
                batch.first,
                Json.write(batch.times))
            .filter(found -> !found.replayed.intersects(batch.which))
            .orElseThrow(
                () ->
                    new TidecubeException(
                        ErrorCode.CONFLICT,
                        "Some rejects expired or were dealt with by another job meanwhile, so this one changed nothing. Run it again."));
    stored.replayed.or(batch.which);
    if (stored.replayed.cardinality() == stored.size) {
      transaction.update("DELETE FROM rejects" + where, uuid, batch.first);
    } else {
      transaction.update(
          "UPDATE rejects SET replayed = ?" + where,
          stored.replayed.toByteArray(),
          uuid,
          batch.first);
    }
  }

  /** Deletes the rejects committed before a time, in steps short enough not to delay commits. */
  public void expire(String cubeUuid, Instant before) {
    String old = "SELECT first_number FROM rejects WHERE cube = ? AND committed_at < ? LIMIT ?";
    while (!database.lookUp(transaction -> transaction.texts(old, cubeUuid, before, 1)).isEmpty()) {
      database.change(
          transaction ->
              transaction.update(
                  "DELETE FROM rejects WHERE cube = ? AND first_number IN (" + old + ")",
                  cubeUuid,
                  cubeUuid,
                  before,
                  MAX_BATCHES_DELETED_AT_ONCE));
    }
  }
}
