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
import io.tidecube.dictionary.DictionaryCompaction;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.segment.Lineage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Loads and commits the files of one backfill in turn, and makes the job's result of them. */
final class BackfillRun implements AutoCloseable {
  private final RunningJob job;
  private final Backfill.Terms terms;
  private final TimeRanges asked;
  private final CubeSnapshot cube;
  private final Map<String, List<LoadedFile>> byName;
  private final boolean anyTakenInPart;
  private final FileLoader loader;
  private final ObjectNode result = JsonNodeFactory.instance.objectNode();
  private final ArrayNode outcomes = result.putArray("files");
  private final List<TidecubeException> failures = new ArrayList<>();

  BackfillRun(RunningJob job, Backfill.Terms terms) {
    this.job = job;
    this.terms = terms;
    asked = TimeRanges.of(terms.from(), terms.to());
    cube = job.cube();
    List<LoadedFile> ledger = job.catalog().loads().files(cube.uuid());
    byName = ledger.stream().collect(Collectors.groupingBy(LoadedFile::name));
    anyTakenInPart =
        ledger.stream()
            .map(LoadedFile::times)
            .anyMatch(taken -> taken.overlaps(asked) && !asked.minus(taken).isEmpty());
    loader = new FileLoader(job, cube, Lineage.Origin.BACKFILL, terms.options());
  }

  /** Whether to decode a file before its content is known: all of it will be taken, or none. */
  boolean isLikelyNew(UserFile file) {
    return !anyTakenInPart && !byName.containsKey(file.name());
  }

  /** Decodes only what the cube has not yet taken from the file. */
  void add(SentFile file, DoubleConsumer progress) {
    attempt(file, outcome -> commit(file, outcome, times -> loader.load(file, times, progress)));
  }

  /** Decodes all that was asked for, since what a file holds is known only once it has arrived. */
  void add(ArrivingFile file, DoubleConsumer progress) {
    attempt(
        file,
        outcome -> {
          FileLoader.Read read = loader.load(file, asked, progress);
          commit(
              file,
              outcome,
              times -> {
                if (!times.equals(asked)) {
                  throw Loads.loadedMeanwhile(file.name());
                }
                return read;
              });
        });
  }

  /** A file that fails adds nothing, and does not stop the others. */
  private void attempt(UserFile file, Consumer<ObjectNode> load) {
    ObjectNode outcome = outcomes.addObject().put("name", file.name());
    try {
      load.accept(outcome);
    } catch (TidecubeException failure) {
      outcome.put("state", "failed").put("error", failure.getMessage());
      if (failure instanceof StopWritingException || failure.code() == ErrorCode.UNAVAILABLE) {
        throw failure;
      }
      failures.add(failure);
    }
  }

  /** Commits the file's events at the times that no earlier load of it took, if there are any. */
  private void commit(
      UserFile file, ObjectNode outcome, Function<TimeRanges, FileLoader.Read> eventsAt) {
    Loads loads = job.catalog().loads();
    TimeRanges times = asked;
    String content = file.content();
    List<LoadedFile> earlier = loads.earlier(cube.uuid(), content, file.folders());
    for (LoadedFile taken : earlier) {
      times = times.minus(taken.times());
    }
    if (times.isEmpty()) {
      outcome.put("state", "known").put("known_as", earlier.get(0).name());
      return;
    }
    FileLoader.Read read = eventsAt.apply(times);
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
    if (!terms.append()
        && byName.getOrDefault(file.name(), List.of()).stream()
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
        terms.append());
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

  void requireNoFailure() {
    if (!failures.isEmpty()) {
      throw new TidecubeException(
          failures.get(0).code(),
          failures.get(0).getMessage()
              + (outcomes.size() == 1
                  ? " Nothing was added."
                  : " %s of %s files failed, and added nothing."
                      .formatted(failures.size(), outcomes.size())));
    }
  }

  /** Sets the job's result, so that a job that ends early still says what it added. */
  @Override
  public void close() {
    loader.close();
    for (String count : List.of("accepted", "rejected", "filtered", "past_retention", "clipped")) {
      result.put(count, outcomes.valueStream().mapToLong(file -> file.path(count).asLong()).sum());
    }
    long to = terms.to();
    job.setResult(
        result
            .put("to", to == Long.MAX_VALUE ? null : ColumnType.instant(to).toString())
            .toString());
  }
}
