package io.tidecube.benchmarks.topn;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.tidecube.access.Identity;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.RecordCounts;
import io.tidecube.catalog.StoreAddress;
import io.tidecube.catalog.StreamCommit;
import io.tidecube.catalog.Writer;
import io.tidecube.column.Column;
import io.tidecube.column.Events;
import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.compactor.merge.Progress;
import io.tidecube.compactor.merge.SegmentMerger;
import io.tidecube.cube.Cube;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.cuboid.TimeLevel;
import io.tidecube.measure.TopNCounter;
import io.tidecube.measure.TopNSummary;
import io.tidecube.query.QueryRequest;
import io.tidecube.query.QueryService;
import io.tidecube.segment.FileSink;
import io.tidecube.segment.LiveSegmentBuilder;
import io.tidecube.segment.Segment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Our counter alone, for its speed, and in a real store behind SQL, for its answers. */
final class OurCounters {
  private static final String CUBE =
      """
      name: sales
      source: {topic: sales}
      time: {column: ts, grain: day}
      columns: {exact_key: integer, approximate_key: integer, weight: integer}
      measures:
        - top_n(exact_key, sum(weight), 100)
        - top_n(approximate_key, sum(weight), 100, approximate)
      """;

  private OurCounters() {}

  static List<TopNSummary> offer(WeightedStream stream) {
    List<TopNSummary> summaries = new ArrayList<>();
    TopNCounter counter = new TopNCounter(false);
    for (int segment = 0; segment < stream.segments; segment++) {
      counter.clear();
      for (int event = stream.start(segment), end = stream.start(segment + 1);
          event < end;
          event++) {
        counter.offer(0, stream.keys[event], stream.weights[event]);
      }
      summaries.add(summarize(counter));
    }
    return summaries;
  }

  static TopNSummary merge(List<TopNSummary> summaries) {
    TopNCounter merged = new TopNCounter(false);
    summaries.forEach(summary -> merged.merge(0, summary));
    return summarize(merged);
  }

  private static TopNSummary summarize(TopNCounter counter) {
    TopNSummary summary = new TopNSummary();
    counter.summarize(0, WeightedStream.CAPACITY, summary);
    return summary;
  }

  /**
   * The top N by default and in approximate mode, from segments that each have a counter cuboid.
   */
  static List<Map<Integer, Long>> answers(WeightedStream stream, Path folder) {
    try (Catalog catalog = Catalog.open(StoreAddress.local(folder));
        QueryService queries = new QueryService(catalog, new SimpleMeterRegistry())) {
      Writer.Ingestion writer = catalog.cubes().startWriter(catalog.cubes().apply(CUBE).uuid());
      List<Segment> segments =
          IntStream.range(0, stream.segments)
              .mapToObj(segment -> write(stream, segment, writer, catalog.sink(writer)))
              .toList();
      catalog
          .commits()
          .commit(
              writer,
              new StreamCommit(
                  Map.of(0, new StreamCommit.Range(0, WeightedStream.EVENTS)),
                  new RecordCounts(WeightedStream.EVENTS, 0, 0, 0, 0),
                  segments,
                  List.of(),
                  0));
      return List.of(top(queries, "exact_key"), top(queries, "approximate_key"));
    }
  }

  private static Segment write(
      WeightedStream stream, int segment, Writer.Ingestion writer, FileSink sink) {
    int from = stream.start(segment);
    int to = stream.start(segment + 1);
    Cube cube = writer.cube();
    Column keys = new LongColumn(Arrays.stream(stream.keys, from, to).asLongStream().toArray());
    List<Column> columns =
        List.of(
            new LongColumn(new long[to - from]),
            keys,
            keys,
            new LongColumn(Arrays.copyOfRange(stream.weights, from, to)));
    LiveSegmentBuilder builder = new LiveSegmentBuilder(cube);
    builder.add(
        new Events(
            to - from,
            cube.fields().stream()
                .collect(
                    Collectors.toMap(
                        Field::id, field -> columns.get(cube.fields().indexOf(field)))),
            Map.of()));
    Cuboid counters =
        new Cuboid(TimeLevel.MONTH, List.of(), List.of(cube.topNs().get(0).counter()));
    return new SegmentMerger(cube, sink, 1 << 28, Progress.IGNORED)
        .withCuboids(builder.drain().write(sink, writer.lineage()), List.of(counters));
  }

  private static Map<Integer, Long> top(QueryService queries, String key) {
    String sql =
        "SELECT "
            + key
            + ", SUM(weight) FROM sales GROUP BY 1 ORDER BY 2 DESC LIMIT "
            + WeightedStream.N;
    return queries
        .execute(new QueryRequest(sql, null, false, List.of(), Identity.LOCAL))
        .rows()
        .stream()
        .collect(Collectors.toMap(row -> ((Long) row[0]).intValue(), row -> (Long) row[1]));
  }
}
