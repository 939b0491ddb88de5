package io.tidecube.catalog;

import io.tidecube.segment.Segment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A set of times in microseconds, as the ascending starts and ends of ranges {@code [from, to)}.
 */
public record TimeRanges(List<Long> bounds) {
  public static final TimeRanges NONE = new TimeRanges(List.of());
  public static final TimeRanges ALL = of(Long.MIN_VALUE, Long.MAX_VALUE);

  public TimeRanges {
    bounds = List.copyOf(bounds);
  }

  public static TimeRanges of(long from, long to) {
    return from < to ? new TimeRanges(List.of(from, to)) : NONE;
  }

  /** From the first event of some segments to the last. */
  public static TimeRanges spanOf(List<Segment> segments) {
    return of(
        segments.stream().mapToLong(Segment::minTime).min().orElse(0),
        segments.stream().mapToLong(segment -> segment.maxTime() + 1).max().orElse(0));
  }

  public boolean isEmpty() {
    return bounds.isEmpty();
  }

  public boolean contains(long time) {
    int passed = 0;
    while (passed < bounds.size() && bounds.get(passed) <= time) {
      passed++;
    }
    return passed % 2 == 1;
  }

  public TimeRanges minus(TimeRanges other) {
    List<Long> left = new ArrayList<>();
    for (long bound : Stream.concat(bounds.stream(), other.bounds.stream()).sorted().toList()) {
      if ((contains(bound) && !other.contains(bound)) != (left.size() % 2 == 1)) {
        left.add(bound);
      }
    }
    return new TimeRanges(left);
  }

  public boolean overlaps(TimeRanges other) {
    return !minus(other).equals(this);
  }
}
