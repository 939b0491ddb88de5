package io.tidecube.compactor;

import io.micrometer.core.instrument.MeterRegistry;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.Expiry;
import io.tidecube.catalog.InputsAlreadyReplacedException;
import io.tidecube.catalog.StopWritingException;
import io.tidecube.catalog.Writer;
import io.tidecube.compactor.merge.Progress;
import io.tidecube.compactor.merge.SegmentMerger;
import io.tidecube.compactor.policy.Piece;
import io.tidecube.compactor.policy.Task;
import io.tidecube.cube.Cube;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.error.TidecubeException;
import io.tidecube.parquet.StoredFile;
import io.tidecube.segment.Part;
import io.tidecube.segment.Period;
import io.tidecube.segment.Segment;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries out one task at a time, under a lease of its own. After any failure it gives the lease
 * up, which leaves it to the sweeper to tell which of the files were committed.
 */
final class Worker {
  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

  private final Catalog catalog;
  private final MeterRegistry meters;
  private final long memoryBytes;
  private volatile @Nullable String lease;
  private volatile boolean stopped;

  Worker(Catalog catalog, MeterRegistry meters, long memoryBytes) {
    this.catalog = catalog;
    this.meters = meters;
    this.memoryBytes = memoryBytes;
  }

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
  static List<Task> rawExpiryTasks(Cube cube, List<Segment> segments, Instant now) {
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
  static List<Task> cuboidTasks(CubeSnapshot cube, List<Segment> segments) {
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

  String lease() {
    String held = lease;
    if (held == null) {
      held = catalog.leases().take();
      lease = held;
    }
    return held;
  }

  Optional<String> heldLease() {
    return Optional.ofNullable(lease);
  }

  void giveUpLease() {
    String held = lease;
    lease = null;
    try {
      if (held != null) {
        catalog.leases().end(held);
      }
    } catch (TidecubeException failure) {
      LOG.debug("Lease {} is left to expire", held, failure);
    }
  }

  /** Makes the task in hand, and any later one, end in {@link WorkStoppedException}. */
  void stop() {
    stopped = true;
  }

  /** Writes and commits a task's outputs. If this throws, the caller must give up the lease. */
  void run(CubeSnapshot cube, Task task, List<Cuboid> plan, Progress progress) {
    long start = System.nanoTime();
    String outcome = "failed";
    try {
      Writer writer = new Writer.Leased(cube.uuid(), lease());
      Progress checked =
          rows -> {
            if (stopped) {
              throw new WorkStoppedException();
            }
            progress.advance(rows);
          };
      checked.advance(0);
      SegmentMerger merger =
          new SegmentMerger(cube.cube(), catalog.sink(writer), memoryBytes, checked);
      List<Segment> inputs = inputs(cube, task);
      List<Segment> outputs;
      if (task.reason() == Task.Reason.EXPIRE) {
        outputs = expire(writer, merger, inputs, task, plan);
      } else {
        outputs =
            task.reason() == Task.Reason.EXPIRE_RAW
                ? inputs.stream().map(Segment::withoutRaw).toList()
                : merger.merge(inputs, task.periodOfDay(), plan);
        catalog.segments().replace(writer, inputs, outputs);
      }
      meters
          .counter("tidecube.compaction.written.bytes", "cube", cube.name())
          .increment((double) newFiles(outputs, inputs).mapToLong(StoredFile::bytes).sum());
      outcome = "done";
    } catch (WorkStoppedException | InputsAlreadyReplacedException | StopWritingException dropped) {
      outcome = "abandoned";
      throw dropped;
    } finally {
      meters
          .timer(
              "tidecube.compaction",
              "cube",
              cube.name(),
              "reason",
              task.reason().toString(),
              "outcome",
              outcome)
          .record(System.nanoTime() - start, TimeUnit.NANOSECONDS);
    }
  }

  private List<Segment> expire(
      Writer writer, SegmentMerger merger, List<Segment> inputs, Task task, List<Cuboid> plan) {
    long horizon = task.periodOfDay().apply(inputs.get(0).eventsByDay().firstKey()).to();
    List<Segment> straddling =
        inputs.stream().filter(segment -> segment.maxTime() >= horizon).toList();
    List<Segment> kept = new ArrayList<>();
    for (Segment output : merger.merge(straddling, task.periodOfDay(), plan)) {
      if (output.maxTime() >= horizon) {
        kept.add(output);
      } else {
        newFiles(List.of(output), inputs).forEach(file -> catalog.files().delete(file.path()));
      }
    }
    catalog.segments().expire(writer, inputs, kept, horizon);
    return kept;
  }

  private static Stream<StoredFile> newFiles(List<Segment> outputs, List<Segment> inputs) {
    Set<StoredFile> old = filesOf(inputs).collect(Collectors.toSet());
    return filesOf(outputs).filter(file -> !old.contains(file));
  }

  private static Stream<StoredFile> filesOf(List<Segment> segments) {
    return segments.stream().flatMap(segment -> segment.parts().stream()).map(Part::file);
  }
}
