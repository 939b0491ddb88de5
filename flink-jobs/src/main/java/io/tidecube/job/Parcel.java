package io.tidecube.job;

import io.tidecube.catalog.RecordCounts;
import io.tidecube.catalog.RejectBatch;
import io.tidecube.catalog.StreamCommit;
import io.tidecube.catalog.Tally;
import io.tidecube.column.Events;
import io.tidecube.segment.LookupUse;
import io.tidecube.segment.Segment;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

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
      implements Parcel, Serializable {}

  /** A reader can go no further. The job fails once all that came before has been committed. */
  record Unreadable(String clientMessage) implements Parcel, Serializable {}

  /** A segment whose files are durable. */
  record Written(Segment segment) implements Parcel, Serializable {}
}
