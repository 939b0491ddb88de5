package io.tidecube.catalog;

import io.tidecube.cube.Cube;
import io.tidecube.segment.Segment;
import java.time.Instant;
import java.util.List;

/**
 * What has happened to a cube's events, other than arriving from its stream. A cube's COUNT(*) is
 * its accepted records plus the {@link Entry#change} of every entry.
 */
public final class Ledger {
  /** Why events came or went. */
  public enum Kind {
    RETENTION,
    BACKFILL,
    /** A range was built again from its own raw events or records. */
    REBUILD,
    /** A range was built again without the events that failed a condition. */
    FILTER,
    /** A range was replaced by files, or by nothing. */
    REPLACE,
    REPLAY;

    /** Whether the topic no longer tells what the entry's range should hold. */
    public boolean departsFromTopic() {
      return this != RETENTION && this != REBUILD;
    }
  }

  /** The events removed from and added to the times {@code [from, to)}, in microseconds. */
  public record Entry(Kind kind, long from, long to, long removed, long added, Instant at) {
    /** A backfill's events are among the accepted records already. */
    public long change() {
      return kind == Kind.BACKFILL ? 0 : added - removed;
    }

    public boolean overlaps(long otherFrom, long otherTo) {
      return from < otherTo && otherFrom < to;
    }
  }

  /** The entries, oldest first, and the accepted records at the same moment. */
  public record Statement(long accepted, List<Entry> entries) {
    public long events() {
      return accepted + entries.stream().mapToLong(Entry::change).sum();
    }
  }

  private final Database database;

  Ledger(Database database) {
    this.database = database;
  }

  public Statement of(String cubeUuid) {
    return database.read(
        transaction ->
            new Statement(
                CubeRow.find(transaction, cubeUuid)
                    .map(row -> row.progress().counts().accepted())
                    .orElse(0L),
                after(transaction, cubeUuid, -1)));
  }

  /** The entries that took effect after a commit. */
  static List<Entry> after(Transaction transaction, String uuid, long sequence) {
    return transaction.query(
        "SELECT * FROM ledger WHERE cube = ? AND sequence > ? ORDER BY entered_at, sequence, to_time",
        row ->
            new Entry(
                Kind.valueOf(row.getString("kind")),
                row.getLong("from_time"),
                row.getLong("to_time"),
                row.getLong("removed"),
                row.getLong("added"),
                Instant.ofEpochMilli(row.getLong("entered_at"))),
        uuid,
        sequence);
  }

  /** Entries of one id add up to one. */
  static void enter(Transaction transaction, String uuid, String id, long sequence, Entry entry) {
    transaction.update(
        "INSERT INTO ledger AS known VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (cube, id) DO UPDATE SET"
            + " from_time = CASE WHEN excluded.from_time < known.from_time THEN excluded.from_time ELSE known.from_time END,"
            + " to_time = CASE WHEN excluded.to_time > known.to_time THEN excluded.to_time ELSE known.to_time END,"
            + " removed = known.removed + excluded.removed, added = known.added + excluded.added",
        uuid,
        id,
        sequence,
        entry.kind,
        entry.from,
        entry.to,
        entry.removed,
        entry.added,
        entry.at);
  }

  /** Enters the segments that a job adds, if there are any. */
  static void enterAdded(
      Transaction transaction,
      Writer.Leased writer,
      long sequence,
      Kind kind,
      List<Segment> segments) {
    if (segments.isEmpty()) {
      return;
    }
    Cube.Time time = CubeRow.definition(transaction, writer.cubeUuid()).time();
    enter(
        transaction,
        writer.cubeUuid(),
        writer.lease(),
        sequence,
        new Entry(
            kind,
            segments.stream().mapToLong(Segment::minTime).min().orElseThrow(),
            time.grain()
                .next(
                    segments.stream().mapToLong(Segment::maxTime).max().orElseThrow(), time.zone()),
            0,
            Segment.eventsOf(segments),
            transaction.now()));
  }
}
