package io.tidecube.refresh;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.Cut;
import io.tidecube.catalog.Cuts;
import io.tidecube.catalog.LoadedFile;
import io.tidecube.catalog.RejectBatch;
import io.tidecube.catalog.TimeRanges;
import io.tidecube.catalog.TopicMarks;
import io.tidecube.column.Field;
import io.tidecube.cube.Cube;
import io.tidecube.cube.FlatTable;
import io.tidecube.cuboid.TimeLevel;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.kafka.Brokers;
import io.tidecube.load.FileLoader;
import io.tidecube.load.Load;
import io.tidecube.load.Loaded;
import io.tidecube.load.Loader;
import io.tidecube.load.RunningJob;
import io.tidecube.load.SentFile;
import io.tidecube.refresh.Refresh.Flag;
import io.tidecube.refresh.Refresh.Source;
import io.tidecube.segment.Clipping;
import io.tidecube.segment.Lineage;
import io.tidecube.segment.Segment;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One refresh at work: it builds the range's new segments, cuts the old ones, and publishes. */
final class RefreshRun {
  private final Refresh refresh;
  private final RunningJob job;
  private final Brokers brokers;
  private final Cut cut;
  private final CubeSnapshot snapshot;
  private final Cube cube;
  private final Set<Field> wanted;
  private final @Nullable Condition condition;
  private final ObjectNode result = JsonNodeFactory.instance.objectNode();

  private final List<Segment> added = new ArrayList<>();
  private final List<LoadedFile> files = new ArrayList<>();
  private final List<RejectBatch> rejects = new ArrayList<>();
  private TopicMarks.@Nullable Mark topicReadFrom;
  private @Nullable String topicRejection;

  RefreshRun(Refresh refresh, RunningJob job, Brokers brokers) {
    this.refresh = refresh;
    this.job = job;
    this.brokers = brokers;
    cut = job.catalog().cuts().of(job.writer());
    snapshot = job.cube();
    cube = snapshot.cube();
    condition = refresh.where() == null ? null : new Condition(cube, refresh.where());
    wanted = cube.keptFields();
    wanted.addAll(condition == null ? List.of() : condition.inputs());
  }

  void run() {
    Source source = build();
    Span range = range();
    List<Segment> inputs = cut.segmentsIn(snapshot.segments(), range.from(), range.to());
    Clipping clipping = new Clipping(cube, job.catalog().sink(job.writer()), () -> job.report(1));
    Map<Long, Long> before =
        byDay(
            inputs.stream()
                .map(segment -> clipping.eventsByDay(segment, range.from(), range.to())));
    Map<Long, Long> after = byDay(added.stream().map(Segment::eventsByDay));
    boolean dryRun = refresh.flags().contains(Flag.DRY_RUN);
    range
        .writeTo(result, cube)
        .put("source", source.toString())
        .put("dry_run", dryRun)
        .put("before", sum(before))
        .put("after", sum(after))
        .put("rejected", rejects.stream().mapToLong(RejectBatch::size).sum());
    if (dryRun) {
      job.setResult(result.toString());
      return;
    }
    checkLosses(before, after);
    List<Segment> remainders =
        inputs.stream()
            .flatMap(segment -> clipping.outside(segment, range.from(), range.to()).stream())
            .toList();
    job.catalog()
        .cuts()
        .publish(
            job.writer(),
            new Cuts.Replacement(
                refresh.kind(),
                range.from(),
                range.to(),
                snapshot.definitionVersion(),
                inputs,
                remainders,
                added,
                files,
                rejects,
                topicReadFrom),
            result.toString());
  }

  private Span range() {
    Span asked = refresh.range();
    if (!cube.time().declared()
        || (asked.from() != Long.MIN_VALUE && asked.to() != Long.MAX_VALUE)) {
      return asked;
    }
    if (added.isEmpty()) {
      throw new TidecubeException(
          ErrorCode.INVALID_REQUEST,
          "The files have no event in the range, so they do not say what to replace. Check them, and --from and --to.");
    }
    long last = added.stream().mapToLong(Segment::maxTime).max().orElseThrow();
    return new Span(
        asked.from() == Long.MIN_VALUE
            ? added.stream().mapToLong(Segment::minTime).min().orElseThrow()
            : asked.from(),
        asked.to() == Long.MAX_VALUE
            ? cube.time().grain().next(last, cube.time().zone())
            : asked.to());
  }

  private static Map<Long, Long> byDay(Stream<? extends Map<Long, Long>> counts) {
    return counts
        .flatMap(days -> days.entrySet().stream())
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, Long::sum));
  }

  private static long sum(Map<Long, Long> byDay) {
    return byDay.values().stream().mapToLong(Long::longValue).sum();
  }

  private void checkLosses(Map<Long, Long> before, Map<Long, Long> after) {
    boolean fewer =
        before.entrySet().stream()
            .anyMatch(day -> after.getOrDefault(day.getKey(), 0L) < day.getValue());
    if (topicRejection != null && fewer) {
      throw new TidecubeException(
          ErrorCode.INVALID_VALUE,
          "Old records of the topic do not fit the cube now, and would be lost. Nothing was changed. Mend the cube, or use on_error: set_null. The first: "
              + topicRejection);
    }
    if (refresh.flags().contains(Flag.SAME_EVENTS) && !before.equals(after)) {
      throw new TidecubeException(
          ErrorCode.CONFLICT,
          "Under the new definition the topic gives other events for the range: %s, where it has %s. Nothing was changed. If that is meant, run tidecube refresh on the range."
              .formatted(sum(after), sum(before)));
    }
    boolean rangeIsGuessed = cube.time().declared() && !range().equals(refresh.range());
    Optional<Long> emptied =
        before.keySet().stream().filter(day -> !after.containsKey(day)).min(Long::compare);
    if (rangeIsGuessed && emptied.isPresent()) {
      throw new TidecubeException(
          ErrorCode.CONFLICT,
          "The files span %s but have no event on that day, so its events would be lost. Nothing was changed. If that is meant, give --from and --to."
              .formatted(TimeLevel.dateOf(emptied.get(), cube.time().zone())));
    }
    if (after.isEmpty() && !before.isEmpty() && !refresh.flags().contains(Flag.EMPTY)) {
      throw new TidecubeException(
          ErrorCode.CONFLICT,
          "This would replace the range's %s events by none. Nothing was changed. If that is meant, add --empty."
              .formatted(sum(before)));
    }
  }

  /** Writes the new events' segments, and tells where they came from. */
  private Source build() {
    Source source = refresh.source();
    if (source == Source.NOTHING) {
      return source;
    }

    Cube built = refresh.flags().contains(Flag.DRY_RUN) ? cube.onlyCounting() : cube;
    try (Loader loader = job.loader(built, snapshot.definitionVersion(), Lineage.Origin.REFRESH)) {
      if (condition != null) {
        loader.keepOnly(condition::newFilter);
      }
      if (source == Source.FILES) {
        readFiles(loader);
        return source;
      }
      try (Load load = loader.begin(times())) {
        source = readStored(load);
        added.addAll(load.finish().segments());
        return source;
      }
    }
  }

  private TimeRanges times() {
    return TimeRanges.of(refresh.range().from(), refresh.range().to());
  }

  private Source readStored(Load load) {
    long from = refresh.range().from();
    long to = refresh.range().to();
    List<String> refusals = new ArrayList<>();
    if (refresh.source() != Source.KAFKA) {
      List<Segment> segments = cut.segmentsIn(snapshot.segments(), from, to);
      Optional<String> refusal = new RawEvents(cube, wanted, null).refusal(segments, from, to);
      if (refusal.isEmpty()) {
        rawEvents(segments, from, to).read(job, segments, from, to, load);
        return Source.RAW;
      }
      refusals.add("from raw events, since " + refusal.get());
    }
    if (refresh.source() != Source.RAW) {
      TopicHistory history = new TopicHistory(job.catalog(), brokers, snapshot, cut.progress());
      Optional<String> refusal = history.refusal(from, to);
      if (refusal.isEmpty()) {
        TopicEvents topic = new TopicEvents(job, snapshot, cut, history, wanted);
        topicReadFrom = topic.read(brokers, from, to, load);
        topicRejection = topic.firstRejection();
        return Source.KAFKA;
      }
      refusals.add("from Kafka, since " + refusal.get());
    }
    throw new TidecubeException(
        ErrorCode.CONFLICT,
        "Cube "
            + cube.name()
            + " cannot be refreshed "
            + String.join(", nor ", refusals)
            + ". Give files, or another range.");
  }

  /** Filtered as the cube now says, unless they must stay the same or cannot be judged. */
  private RawEvents rawEvents(List<Segment> segments, long from, long to) {
    FlatTable.Formula filter = cube.flat().filter();
    if (filter != null && !refresh.flags().contains(Flag.SAME_EVENTS)) {
      RawEvents filtered = new RawEvents(cube, wanted, new Condition(cube, filter.sql()));
      Optional<String> obstacle =
          filter.inputs().contains(cube.time().field())
              ? Optional.of("it reads the time, which stored events have only to the grain")
              : filtered.refusal(segments, from, to);
      if (obstacle.isEmpty()) {
        return filtered;
      }
      result
          .putArray("notes")
          .add(
              "source.filter was not applied again, since "
                  + obstacle.get()
                  + ". To apply it, refresh with --source kafka or from files.");
    }
    return new RawEvents(cube, wanted, null);
  }

  private void readFiles(Loader loader) {
    FileLoader reader =
        new FileLoader(
            job.catalog(),
            cube.keptFields().containsAll(wanted) ? cube : cube.keepingEveryColumn(),
            refresh.options(),
            loader);
    double total = (double) Math.max(1, refresh.files().stream().mapToLong(SentFile::bytes).sum());
    Set<String> notes = new LinkedHashSet<>();
    long done = 0;
    long leftOut = 0;
    for (SentFile file : refresh.files()) {
      double before = (double) done;
      done += file.bytes();
      String content = file.content();
      Optional<LoadedFile> twin =
          files.stream()
              .filter(other -> other.content().equals(content) && other.agreesWith(file.folders()))
              .findFirst();
      if (twin.isPresent()) {
        notes.add(file.name() + " was skipped: it is a copy of " + twin.get().name() + ".");
        continue;
      }
      FileLoader.Read read =
          reader.load(
              file, times(), share -> job.report((before + share * (double) file.bytes()) / total));
      Loaded loaded = read.loaded();
      added.addAll(loaded.segments());
      rejects.addAll(loaded.rejects());
      files.add(
          new LoadedFile(
              file.name(),
              content,
              file.folders(),
              times(),
              loaded.counts(),
              TimeRanges.spanOf(loaded.segments())));
      read.notes().forEach(note -> notes.add(file.name() + ": " + note));
      leftOut += loaded.clipped() + loaded.counts().filtered() + loaded.counts().pastRetention();
    }
    notes.forEach(result.put("left_out", leftOut).putArray("notes")::add);
  }
}
