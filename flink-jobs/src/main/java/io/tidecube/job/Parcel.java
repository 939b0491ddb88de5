package io.tidecube.job;

import io.tidecube.catalog.RecordCounts;
import io.tidecube.catalog.RejectBatch;
import io.tidecube.catalog.StreamCommit;
import io.tidecube.catalog.Tally;
import io.tidecube.column.Events;
import io.tidecube.segment.LookupUse;
import io.tidecube.segment.Segment;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What travels between a job's stages. A stage passes on the kinds that are not for it. */
sealed interface Parcel {
  /** The task that gets it at the next shuffle. Parcels to one task stay in order. */
  default int task() {
    return 0;
  }

  /** At least one event. */
  record Rows(Events events, int task) implements Parcel {}

  /**
   * The account of some records. Their events have gone ahead of it.
   *
   * @param backlog the records still to read, by partition
   * @param lookups how the events' lookup columns were filled
   */
  record Receipt(
      Map<Integer, StreamCommit.Range> offsets,
      RecordCounts counts,
      List<RejectBatch> rejects,
      Map<Integer, Long> backlog,
      Map<String, LookupUse> lookups,
      Tally tally)
      implements Parcel, Serializable {
    static final Receipt NONE =
        new Receipt(Map.of(), RecordCounts.NONE, List.of(), Map.of(), Map.of(), Tally.NONE);

    /** The account of these records and of some later ones. */
    Receipt plus(Receipt later) {
      Map<Integer, StreamCommit.Range> allOffsets = new HashMap<>(offsets);
      later.offsets.forEach(
          (partition, range) -> allOffsets.merge(partition, range, Receipt::join));
      Map<Integer, Long> latestBacklog = new HashMap<>(backlog);
      latestBacklog.putAll(later.backlog);
      Map<String, LookupUse> allLookups = lookups;
      if (later.counts.accepted() > 0) {
        allLookups =
            counts.accepted() == 0 ? later.lookups : LookupUse.merge(lookups, later.lookups);
      }
      return new Receipt(
          allOffsets,
          counts.plus(later.counts),
          Stream.concat(rejects.stream(), later.rejects.stream()).toList(),
          latestBacklog,
          allLookups,
          tally.plus(later.tally));
    }

    private static StreamCommit.Range join(StreamCommit.Range first, StreamCommit.Range second) {
      if (first.to() != second.from()) {
        throw new IllegalStateException("Offsets " + second + " do not follow " + first);
      }
      return new StreamCommit.Range(first.from(), second.to(), second.leaderEpoch());
    }
  }

  /** A reader can go no further. The job fails once all that came before has been committed. */
  record Unreadable(String clientMessage) implements Parcel, Serializable {}

  /** Segments whose files are durable. */
  record Written(List<Segment> segments) implements Parcel, Serializable {}
}
