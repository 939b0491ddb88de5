package io.tidecube.load;

import io.tidecube.catalog.RecordCounts;
import io.tidecube.catalog.Reject;
import io.tidecube.catalog.RejectBatch;
import io.tidecube.segment.Segment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What came of a {@link Load}. Its files are durable, and nothing is committed.
 *
 * @param counts every record but the clipped ones
 * @param clipped the events that were outside the load's times
 * @param firstReject the one that was added first
 */
public record Loaded(
    List<Segment> segments,
    List<RejectBatch> rejects,
    RecordCounts counts,
    long clipped,
    @Nullable Reject firstReject) {}
