package io.tidecube.catalog;

import io.tidecube.cube.Cube;
import io.tidecube.segment.Level;
import io.tidecube.segment.Period;
import io.tidecube.segment.Segment;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * For each day, bounds on the times of the events that a stream has committed. Segments cannot tell
 * this once they have merged with backfilled ones.
 */
final class StreamedDays {
  private record Span(long earliest, long latest) {
    Span with(Span other) {
      return new Span(Math.min(earliest, other.earliest), Math.max(latest, other.latest));
    }
  }

  private StreamedDays() {}

  static void add(Transaction transaction, String uuid, Cube cube, List<Segment> segments) {
    spans(cube, segments)
        .forEach(
            (day, span) ->
                transaction.update(
                    "INSERT INTO streamed_days AS known VALUES (?, ?, ?, ?) ON CONFLICT (cube, day) DO UPDATE SET"
                        + " earliest = CASE WHEN excluded.earliest < known.earliest THEN excluded.earliest ELSE known.earliest END,"
                        + " latest = CASE WHEN excluded.latest > known.latest THEN excluded.latest ELSE known.latest END"
                        + " WHERE excluded.earliest < known.earliest OR excluded.latest > known.latest",
                    uuid,
                    day,
                    span.earliest,
                    span.latest));
  }

  /** The first time from which the segments and the stream may both have events. */
  static Optional<Long> firstOverlap(
      Transaction transaction, String uuid, Cube cube, List<Segment> segments) {
    return spans(cube, segments).entrySet().stream()
        .flatMap(
            day ->
                transaction
                    .query(
                        "SELECT earliest FROM streamed_days WHERE cube = ? AND day = ? AND earliest <= ? AND latest >= ?",
                        row -> row.getLong(1),
                        uuid,
                        day.getKey(),
                        day.getValue().latest,
                        day.getValue().earliest)
                    .stream())
        .findFirst();
  }

  private static Map<Long, Span> spans(Cube cube, List<Segment> segments) {
    Map<Long, Span> spans = new TreeMap<>();
    for (Segment segment : segments) {
      for (long day : segment.eventsByDay().keySet()) {
        long end = Period.of(Level.DAY, day, cube.time().zone()).to();
        spans.merge(
            day,
            new Span(Math.max(day, segment.minTime()), Math.min(end - 1, segment.maxTime())),
            Span::with);
      }
    }
    return spans;
  }
}
