package io.tidecube.benchmarks;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.tidecube.access.Identity;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.Job;
import io.tidecube.catalog.RecordCounts;
import io.tidecube.catalog.StoreAddress;
import io.tidecube.catalog.StreamCommit;
import io.tidecube.catalog.Writer;
import io.tidecube.column.Column;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Events;
import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.compactor.Compactor;
import io.tidecube.cube.Cube;
import io.tidecube.cuboid.TimeLevel;
import io.tidecube.query.QueryRequest;
import io.tidecube.query.QueryService;
import io.tidecube.segment.Level;
import io.tidecube.segment.LiveSegmentBuilder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.LongStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * The events are random, so they neither roll up nor compress, and the live segments overlap in
 * time, so no row group can be copied as it is.
 */
@Command(
    name = "memory",
    description = "Compact a month that is more than ten times the compactor's heap.")
final class MemoryBenchmark implements Callable<Integer> {
  private static final int ROWS_PER_SEGMENT = 100_000;
  private static final long MONTH_START = ColumnType.micros(Instant.parse("2024-05-01T00:00:00Z"));
  private static final String CUBE =
      """
      name: wide
      source: {topic: wide}
      time: {column: ts, grain: minute}
      columns: {shop: integer, till: integer, buyer: bigint, a: bigint, b: bigint, c: bigint, d: bigint}
      dimensions: [shop, till]
      measures: [count_distinct(buyer), sum(a), sum(b), max(c), min(d)]
      """;

  @Mixin Workload workload = new Workload();

  @Option(names = "--heap", paramLabel = "MB", description = "The compactor's heap.")
  int heapMegabytes = 128;

  @Override
  public Integer call() throws IOException {
    Path folder = workload.emptyFolder("tidecube-memory");
    try (Catalog catalog = Catalog.open(StoreAddress.local(folder))) {
      Writer.Ingestion writer = catalog.cubes().startWriter(catalog.cubes().apply(CUBE).uuid());
      SplittableRandom random = new SplittableRandom(1);
      long events = 0;
      while (catalog.snapshot("wide").bytes() <= ((10L * heapMegabytes) << 20)) {
        LiveSegmentBuilder builder = new LiveSegmentBuilder(writer.cube());
        builder.add(randomEvents(writer.cube(), random));
        catalog
            .commits()
            .commit(
                writer,
                new StreamCommit(
                    Map.of(0, new StreamCommit.Range(events, events + ROWS_PER_SEGMENT)),
                    new RecordCounts(ROWS_PER_SEGMENT, 0, 0, 0, 0),
                    List.of(builder.drain().write(catalog.sink(writer), writer.lineage())),
                    List.of(),
                    0));
        events += ROWS_PER_SEGMENT;
      }
      print("Before", catalog);
      String totals = totals(catalog);

      long start = System.nanoTime();
      try (Child compactor =
          Child.java(
              heapMegabytes + "m",
              System.getProperty("java.class.path"),
              Compact.class.getName(),
              List.of(folder.toString()),
              workload.log("compactor"))) {
        Benchmarks.print(
            "The job, in a heap of %d MB: %s after %.0f s",
            heapMegabytes, compactor.readLine(), Benchmarks.secondsSince(start));
      }
      print("After", catalog);
      boolean same = totals.equals(totals(catalog));
      Benchmarks.print(same ? "The totals are unchanged." : "DIFFERENT totals");
      return same && catalog.snapshot("wide").segments().size() == 1 ? 0 : 1;
    }
  }

  private static Events randomEvents(Cube cube, SplittableRandom random) {
    Function<LongStream, LongColumn> column = values -> new LongColumn(values.toArray());
    long firstMinute = random.nextLong(30 * 1440);
    Map<Integer, Column> values = new HashMap<>();
    values.put(
        Field.TIME_ID,
        column.apply(
            random
                .longs(ROWS_PER_SEGMENT, firstMinute, firstMinute + 1440)
                .map(minute -> MONTH_START + minute * TimeLevel.MINUTE.micros())));
    for (Field field : cube.columns()) {
      values.put(
          field.id(),
          column.apply(
              random.longs(
                  ROWS_PER_SEGMENT, 0, cube.dimensions().contains(field) ? 100 : Long.MAX_VALUE)));
    }
    return new Events(
        ROWS_PER_SEGMENT,
        values,
        Map.of(
            cube.distinctFields().get(0).id(),
            column.apply(random.longs(ROWS_PER_SEGMENT, 0, 10_000_000))));
  }

  private static void print(String when, Catalog catalog) {
    CubeSnapshot cube = catalog.snapshot("wide");
    Benchmarks.print(
        "%s: %,d events in %d segments, %,d MB",
        when, cube.counts().accepted(), cube.segments().size(), cube.bytes() >> 20);
  }

  private static String totals(Catalog catalog) {
    try (QueryService queries = new QueryService(catalog, new SimpleMeterRegistry())) {
      String sql =
          "SELECT shop % 2, COUNT(*), COUNT(DISTINCT buyer), SUM(a), SUM(b), MAX(c), MIN(d) FROM wide GROUP BY 1 ORDER BY 1";
      return Arrays.deepToString(
          queries
              .execute(new QueryRequest(sql, null, false, List.of(), Identity.LOCAL))
              .rows()
              .toArray());
    }
  }

  /** Compacts to months, and prints how the job ended. */
  static final class Compact {
    private Compact() {}

    public static void main(String[] args) throws InterruptedException {
      try (Catalog catalog = Catalog.open(StoreAddress.local(Path.of(args[0])));
          Compactor compactor = Compactor.start(catalog, new SimpleMeterRegistry())) {
        Job job =
            compactor.await(
                compactor
                    .submit(
                        "wide",
                        new Job.Request(
                            Job.Kind.COMPACT, Level.MONTH, Long.MIN_VALUE, Long.MAX_VALUE))
                    .id());
        System.out.println(job.state() + (job.error() == null ? "" : " " + job.error()));
      }
    }
  }
}
