package io.tidecube.load;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.LoadedFile;
import io.tidecube.catalog.Loads;
import io.tidecube.catalog.RecordCounts;
import io.tidecube.catalog.StopWritingException;
import io.tidecube.catalog.TimeRanges;
import io.tidecube.column.ColumnType;
import io.tidecube.cube.Cube;
import io.tidecube.dictionary.DictionaryCompaction;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.input.InputOptions;
import io.tidecube.segment.Lineage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleConsumer;
import java.util.stream.Collectors;

/**
 * Adds the events of files to a cube, one commit for each file, leaving out what the cube has
 * already taken from it. A file that fails changes nothing, and does not stop the others.
 *
 * @param append whether events may be added where they could be counted twice
 */
public record Backfill(
    List<SentFile> files, InputOptions options, long from, long to, boolean append)
    implements LoadJobs.Work {
  /**
   * Where a backfill ends: by default, where the stream takes over.
   *
   * @param to Long.MAX_VALUE if none was asked for
   */
  public static long end(Cube cube, long from, long to, boolean append) {
    Instant cutover = cube.source().cutover();
    if (cutover == null || append) {
      return to;
    }
    long start = ColumnType.micros(cutover);
    if (from >= start || (to > start && to != Long.MAX_VALUE)) {
      throw new TidecubeException(
          ErrorCode.CONFLICT,
          "Cube %s takes its events from the stream from %s on, so they could count twice. Stay before that time, or use --append or --replace."
              .formatted(cube.name(), cutover));
    }
    return Math.min(to, start);
  }

  @Override
  public void run(RunningJob job) {
    CubeSnapshot cube = job.cube();
    ObjectNode result = JsonNodeFactory.instance.objectNode();
    ArrayNode outcomes = result.putArray("files");
    List<TidecubeException> failures = new ArrayList<>();
    Map<String, List<LoadedFile>> byName =
        job.catalog().loads().files(cube.uuid()).stream()
            .collect(Collectors.groupingBy(LoadedFile::name));
    double total = (double) Math.max(1, files.stream().mapToLong(SentFile::bytes).sum());
    long done = 0;
    try (FileLoader loader = new FileLoader(job, cube, Lineage.Origin.BACKFILL, options)) {
      for (SentFile file : files) {
        double before = (double) done;
        job.report(before / total);
        ObjectNode outcome = outcomes.addObject().put("name", file.name());
        try {
          load(
              job,
              cube,
              loader,
              file,
              byName.getOrDefault(file.name(), List.of()),
              outcome,
              share -> job.report((before + share * (double) file.bytes()) / total));
        } catch (TidecubeException failure) {
          if (failure instanceof StopWritingException || failure.code() == ErrorCode.UNAVAILABLE) {
            throw failure;
          }
          outcome.put("state", "failed").put("error", failure.getMessage());
          failures.add(failure);
        }
        done += file.bytes();
      }
    }
    for (String count : List.of("accepted", "rejected", "filtered", "past_retention", "clipped")) {
      result.put(count, outcomes.valueStream().mapToLong(file -> file.path(count).asLong()).sum());
    }
    job.setResult(
        result
            .put("to", to == Long.MAX_VALUE ? null : ColumnType.instant(to).toString())
            .toString());
    if (!failures.isEmpty()) {
      throw new TidecubeException(
          failures.get(0).code(),
          failures.get(0).getMessage()
              + (files.size() == 1
                  ? " Nothing was added."
                  : " %s of %s files failed, and added nothing."
                      .formatted(failures.size(), files.size())));
    }
  }

  private void load(
      RunningJob job,
      CubeSnapshot cube,
      FileLoader loader,
      SentFile file,
      List<LoadedFile> namesakes,
      ObjectNode outcome,
      DoubleConsumer progress) {
    Loads loads = job.catalog().loads();
    String content = file.content();
    List<LoadedFile> earlier = loads.earlier(cube.uuid(), content, file.folders());
    TimeRanges times = TimeRanges.of(from, to);
    for (LoadedFile taken : earlier) {
      times = times.minus(taken.times());
    }
    if (times.isEmpty()) {
      outcome.put("state", "known").put("known_as", earlier.get(0).name());
      return;
    }
    FileLoader.Read read = loader.load(file, times, progress);
    Loaded loaded = read.loaded();
    // What was left out was counted, and kept, when the file was first loaded.
    RecordCounts counts = earlier.isEmpty() ? loaded.counts() : loaded.counts().acceptedOnly();
    LoadedFile entry =
        new LoadedFile(
            file.name(),
            content,
            file.folders(),
            times,
            counts,
            TimeRanges.spanOf(loaded.segments()));
    if (!append
        && namesakes.stream()
            .anyMatch(
                other -> !other.content().equals(content) && other.span().overlaps(entry.span()))) {
      throw new TidecubeException(
          ErrorCode.CONFLICT,
          file.name()
              + " has changed since it was loaded for the same times, so events could count twice."
              + " If it corrects that load, use --replace. If its events are all new, use --append.");
    }
    loads.commit(
        job.writer(),
        cube.definitionVersion(),
        entry,
        loaded.segments(),
        earlier.isEmpty() ? loaded.rejects() : List.of(),
        append);
    outcome
        .put("state", "loaded")
        .put("accepted", counts.accepted())
        .put("rejected", counts.rejected())
        .put("filtered", counts.filtered())
        .put("past_retention", counts.pastRetention())
        .put("clipped", loaded.clipped());
    read.notes().forEach(outcome.putArray("notes")::add);
    cube.cube()
        .distinctFields()
        .forEach(field -> DictionaryCompaction.run(job.catalog(), job.writer(), field));
  }
}
