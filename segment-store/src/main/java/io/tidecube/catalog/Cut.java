package io.tidecube.catalog;

import io.tidecube.segment.Segment;
import java.util.List;

/**
 * The moment at which a refresh was asked for. It replaces only what was committed by then.
 *
 * @param streamed the records that the cube had read from its topic
 */
public record Cut(StreamProgress progress, long streamed) {
  public long sequence() {
    return progress.sequence();
  }

  /** Those at or below the cut that may have events in {@code [from, to)}. */
  public List<Segment> segmentsIn(List<Segment> segments, long from, long to) {
    return segments.stream()
        .filter(
            segment ->
                segment.lineage().lastSequence() <= sequence()
                    && segment.minTime() < to
                    && segment.maxTime() >= from)
        .toList();
  }
}
