package io.tidecube.catalog;

import io.tidecube.cube.CubeChange;
import io.tidecube.segment.Segment;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Notes where in its topic a cube was at the moments that matter for reading the topic again. */
public final class TopicMarks {
  /** The next offset in each partition, with the numbers of records read and gaps met by then. */
  public record Mark(Map<Integer, Long> offsets, long records, int gaps) {
    public long offset(int partition) {
      return offsets.getOrDefault(partition, 0L);
    }
  }

  /** What a mark is of, and so what its key is. */
  public enum Kind {
    /** The first record read since the cube began, or since its last gap. The key is 0. */
    START,
    /** The end of the last commit. The key is 0. */
    END,
    /** No earlier record fed the day that starts at the key. */
    DAY,
    /** No earlier record was stored with the field whose id is the key. */
    FIELD
  }

  private final Database database;

  TopicMarks(Database database) {
    this.database = database;
  }

  public NavigableMap<Long, Mark> of(String cubeUuid, Kind kind) {
    return database.lookUp(transaction -> of(transaction, cubeUuid, kind));
  }

  private static NavigableMap<Long, Mark> of(Transaction transaction, String uuid, Kind kind) {
    NavigableMap<Long, Mark> marks = new TreeMap<>();
    transaction
        .query(
            "SELECT mark_key, mark FROM topic_marks WHERE cube = ? AND kind = ?",
            row -> Map.entry(row.getLong(1), Json.read(row.getString(2), Mark.class)),
            uuid,
            kind)
        .forEach(entry -> marks.put(entry.getKey(), entry.getValue()));
    return marks;
  }

  static long streamed(Transaction transaction, String uuid) {
    return of(transaction, uuid, Kind.END).values().stream().mapToLong(Mark::records).sum();
  }

  static void commit(
      Transaction transaction, String uuid, StreamProgress before, StreamCommit commit) {
    Map<Integer, Long> from = new TreeMap<>(before.offsets());
    Map<Integer, Long> to = new TreeMap<>(before.offsets());
    commit
        .offsets()
        .forEach(
            (partition, range) -> {
              from.put(partition, range.from());
              to.put(partition, range.to());
            });
    long records = streamed(transaction, uuid);
    String mark = Json.write(new Mark(from, records, before.gaps().size()));
    keepFirst(transaction, uuid, Kind.START, 0, mark);
    days(commit.segments()).forEach(day -> keepFirst(transaction, uuid, Kind.DAY, day, mark));
    put(
        transaction,
        uuid,
        Kind.END,
        0,
        new Mark(to, records + commit.counts().total(), before.gaps().size()));
  }

  /** Notes that the days of some segments may now hold records that the stream had left out. */
  static void fedFrom(Transaction transaction, String uuid, List<Segment> segments, Mark mark) {
    days(segments).forEach(day -> put(transaction, uuid, Kind.DAY, day, mark));
  }

  private static Stream<Long> days(List<Segment> segments) {
    return segments.stream().flatMap(segment -> segment.eventsByDay().keySet().stream()).distinct();
  }

  private static void put(Transaction transaction, String uuid, Kind kind, long key, Mark mark) {
    transaction.update(
        "INSERT INTO topic_marks VALUES (?, ?, ?, ?) ON CONFLICT (cube, kind, mark_key) DO UPDATE SET mark = excluded.mark",
        uuid,
        kind,
        key,
        Json.write(mark));
  }

  /** Marks the fields that a change begins to store. */
  static void change(
      Transaction transaction, String uuid, StreamProgress progress, CubeChange change) {
    Mark mark = new Mark(progress.offsets(), streamed(transaction, uuid), progress.gaps().size());
    change.newlyKept().forEach(field -> put(transaction, uuid, Kind.FIELD, field.id(), mark));
  }

  static void forget(Transaction transaction, String uuid, Kind... kinds) {
    for (Kind kind : kinds) {
      transaction.update("DELETE FROM topic_marks WHERE cube = ? AND kind = ?", uuid, kind);
    }
  }

  private static void keepFirst(
      Transaction transaction, String uuid, Kind kind, long key, String mark) {
    transaction.update(
        "INSERT INTO topic_marks VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
        uuid,
        kind,
        key,
        mark);
  }
}
