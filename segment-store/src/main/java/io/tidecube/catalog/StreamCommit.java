package io.tidecube.catalog;

import io.tidecube.segment.Segment;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * All that came of the records between two sets of offsets.
 *
 * @param offsets the offsets read, by partition; one that has not moved may be left out
 * @param segments hold exactly the accepted events
 * @param rejects hold exactly the rejected records
 * @param backlog about how many records are still to read. While it is large, compaction yields.
 */
public record StreamCommit(
    Map<Integer, Range> offsets,
    RecordCounts counts,
    List<Segment> segments,
    List<RejectBatch> rejects,
    long backlog,
    Tally tally)
    implements Serializable {
  /** The offsets {@code [from, to)}, and the Kafka leader epoch of the last of them, or -1. */
  public record Range(long from, long to, int leaderEpoch) implements Serializable {
    public Range(long from, long to) {
      this(from, to, -1);
    }
  }

  /** A commit that says nothing of its records' quality. */
  public StreamCommit(
      Map<Integer, Range> offsets,
      RecordCounts counts,
      List<Segment> segments,
      List<RejectBatch> rejects,
      long backlog) {
    this(offsets, counts, segments, rejects, backlog, Tally.NONE);
  }

  public StreamCommit {
    long events = Segment.eventsOf(segments);
    long rejected = rejects.stream().mapToLong(RejectBatch::size).sum();
    long read = offsets.values().stream().mapToLong(range -> range.to - range.from).sum();
    if (events != counts.accepted()
        || rejected != counts.rejected()
        || counts.total() > read
        || offsets.values().stream().anyMatch(range -> range.to < range.from)) {
      throw new IllegalArgumentException(
          "%s events and %s rejects from offsets %s do not make %s"
              .formatted(events, rejected, offsets, counts));
    }
  }
}
