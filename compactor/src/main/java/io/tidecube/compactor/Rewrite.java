package io.tidecube.compactor;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.Writer;
import io.tidecube.compactor.merge.Progress;
import io.tidecube.compactor.merge.SegmentMerger;
import io.tidecube.compactor.policy.Task;
import io.tidecube.cube.Cube;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.parquet.StoredFile;
import io.tidecube.segment.Part;
import io.tidecube.segment.Period;
import io.tidecube.segment.Segment;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One task with all that it needs, so that any process can write and commit its outputs.
 *
 * @param periodByDay the period that each day's rows go to
 */
public record Rewrite(
    Writer.Leased writer,
    Cube cube,
    Task.Reason reason,
    List<Segment> inputs,
    NavigableMap<Long, Period> periodByDay,
    List<Cuboid> plan)
    implements Serializable {
  static Rewrite of(CubeSnapshot cube, Task task, List<Cuboid> plan, String lease) {
    List<Segment> inputs = Tasks.inputs(cube, task);
    NavigableMap<Long, Period> periods = new TreeMap<>();
    inputs.stream()
        .flatMap(input -> input.eventsByDay().keySet().stream())
        .forEach(day -> periods.computeIfAbsent(day, task.periodOfDay()::apply));
    return new Rewrite(
        new Writer.Leased(cube.uuid(), lease), cube.cube(), task.reason(), inputs, periods, plan);
  }

  /**
   * Replaces the inputs, and gives the bytes written. If this throws, the lease must be ended.
   *
   * @param memoryBytes about a third of the heap that each thread may take
   */
  public long carryOut(Catalog catalog, long memoryBytes, int threads, Progress progress) {
    SegmentMerger merger =
        new SegmentMerger(cube, catalog.sink(writer), memoryBytes, progress, threads);
    List<Segment> outputs;
    if (reason == Task.Reason.EXPIRE) {
      outputs = expire(catalog, merger);
    } else {
      outputs =
          reason == Task.Reason.EXPIRE_RAW
              ? inputs.stream().map(Segment::withoutRaw).toList()
              : merger.merge(inputs, this::periodOf, plan);
      catalog.segments().replace(writer, inputs, outputs);
    }
    return newFiles(outputs).mapToLong(StoredFile::bytes).sum();
  }

  private Period periodOf(long day) {
    return Objects.requireNonNull(periodByDay.get(day));
  }

  private List<Segment> expire(Catalog catalog, SegmentMerger merger) {
    long horizon = periodOf(inputs.get(0).eventsByDay().firstKey()).to();
    List<Segment> straddling =
        inputs.stream().filter(segment -> segment.maxTime() >= horizon).toList();
    List<Segment> kept = new ArrayList<>();
    for (Segment output : merger.merge(straddling, this::periodOf, plan)) {
      if (output.maxTime() >= horizon) {
        kept.add(output);
      } else {
        newFiles(List.of(output)).forEach(file -> catalog.files().delete(file.path()));
      }
    }
    catalog.segments().expire(writer, inputs, kept, horizon);
    return kept;
  }

  private Stream<StoredFile> newFiles(List<Segment> outputs) {
    Set<StoredFile> old = filesOf(inputs).collect(Collectors.toSet());
    return filesOf(outputs).filter(file -> !old.contains(file));
  }

  private static Stream<StoredFile> filesOf(List<Segment> segments) {
    return segments.stream().flatMap(segment -> segment.parts().stream()).map(Part::file);
  }
}
