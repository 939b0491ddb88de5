package io.tidecube.compactor;

import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.Expiry;
import io.tidecube.compactor.merge.SegmentMerger;
import io.tidecube.compactor.policy.Piece;
import io.tidecube.compactor.policy.Task;
import io.tidecube.cube.Cube;
import io.tidecube.segment.Part;
import io.tidecube.segment.Period;
import io.tidecube.segment.Segment;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Translates between a cube's segments and the policy's pieces and tasks. */
final class Tasks {
  private Tasks() {}

  static List<Piece> pieces(List<Segment> segments) {
    return segments.stream()
        .map(
            segment ->
                new Piece(
                    segment.id(),
                    segment.level(),
                    segment.roots().stream().mapToLong(part -> part.file().bytes()).sum(),
                    segment.eventsByDay()))
        .toList();
  }

  /** Plans the segments of each shape apart, since only they can merge. */
  static List<Task> byShape(List<Segment> segments, Function<List<Piece>, List<Task>> planner) {
    return Segment.byShape(segments).stream()
        .flatMap(alike -> planner.apply(pieces(alike)).stream())
        .toList();
  }

  /** A task for each segment whose raw events are all past keep_raw. */
  static List<Task> rawExpiry(Cube cube, List<Segment> segments, Instant now) {
    long horizon = Expiry.rawHorizon(cube, now);
    return segments.stream()
        .filter(
            segment ->
                segment.maxTime() < horizon
                    && segment.parts().stream().anyMatch(part -> part.role() == Part.Role.RAW))
        .map(
            segment ->
                new Task(
                    Task.Reason.EXPIRE_RAW,
                    List.of(new Piece(segment.id(), segment.level(), 0, segment.eventsByDay())),
                    day -> Period.of(segment.level(), day, cube.time().zone())))
        .toList();
  }

  /** A task for each of the segments that does not have just the planned cuboids. */
  static List<Task> cuboids(CubeSnapshot cube, List<Segment> segments) {
    List<Segment> stale =
        segments.stream().filter(segment -> !SegmentMerger.conforms(segment, cube.plan())).toList();
    return pieces(stale).stream()
        .map(piece -> Task.buildCuboids(piece, cube.cube().time().zone()))
        .toList();
  }

  static List<Segment> inputs(CubeSnapshot cube, Task task) {
    Set<String> ids = task.inputs().stream().map(Piece::id).collect(Collectors.toSet());
    return cube.segments().stream().filter(segment -> ids.contains(segment.id())).toList();
  }
}
