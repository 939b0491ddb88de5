package io.tidecube.compactor.policy;

import io.tidecube.segment.Level;
import java.util.List;
import java.util.NavigableMap;

/**
 * What the policy knows of a segment.
 *
 * @param bytes the size of its roots
 */
public record Piece(String id, Level level, long bytes, NavigableMap<Long, Long> eventsByDay) {
  long firstDay() {
    return eventsByDay.firstKey();
  }

  long lastDay() {
    return eventsByDay.lastKey();
  }

  /** The events of the days that start in {@code [from, to)}. */
  long events(long from, long to) {
    long events = 0;
    for (long count : eventsByDay.subMap(from, to).values()) {
      events += count;
    }
    return events;
  }

  static long bytesOf(List<Piece> pieces) {
    return pieces.stream().mapToLong(Piece::bytes).sum();
  }
}
