package io.tidecube.benchmarks;

import static io.tidecube.benchmarks.Benchmarks.print;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "compare",
    description =
        "Run Tidecube and its peers in turn on the same events, print ratios, and fail if answers differ.")
final class Comparison implements Callable<Integer> {
  /** What can be run beside Tidecube's own way from Kafka to an optimized cube. */
  enum Part {
    BACKFILL,
    FLINK,
    NARROW,
    CUBE,
    DUCKDB,
    FRESHNESS,
    NONE
  }

  @Mixin Workload workload = new Workload();

  @Option(
      names = "--with",
      split = ",",
      paramLabel = "PART",
      defaultValue = "backfill,flink,narrow,cube,duckdb,freshness",
      description = "narrow and cube are ClickHouse. none leaves out all of these.")
  Set<Part> parts = Set.of();

  @Option(
      names = "--narrow-sql",
      paramLabel = "FILE",
      description = "ClickHouse views made for the queries, and the queries on them.")
  @Nullable Path narrowSql;

  @Option(
      names = "--cube-sql",
      paramLabel = "FILE",
      description = "Likewise for one general ClickHouse cube.")
  @Nullable Path cubeSql;

  @Option(
      names = "--answers",
      paramLabel = "DIR",
      description = "Also compare with q01.csv, q02.csv and so on, each with a header.")
  @Nullable Path answers;

  @Option(
      names = "--larger",
      paramLabel = "FILE",
      description = "More events of the same kind, perhaps compressed, to see how Tidecube scales.")
  @Nullable Path larger;

  @Option(
      names = "--seconds",
      paramLabel = "S",
      description = "How long to warm up each query, and then how long to time it.")
  double seconds = 1;

  private final List<String> ratios = new ArrayList<>();
  private final List<QueryTimes> times = new ArrayList<>();
  private final List<String> differences = new ArrayList<>();

  @Override
  public Integer call() throws Exception {
    TidecubeRun ours;
    try (Topic topic = Topic.preloaded(workload)) {
      print("%,d events, %d cores", topic.events(), Runtime.getRuntime().availableProcessors());
      print("%n| Loading | Seconds | Events/s |%n|---|---|---|");
      ours = runTidecube("Tidecube", workload, topic);
      if (parts.contains(Part.BACKFILL)) {
        runBackfill(ours, topic);
      }
      if (parts.contains(Part.FLINK)) {
        runFlink(ours, topic);
      }
    }
    runPeers(ours);
    if (larger != null) {
      runLarger(ours, workload.withEvents(larger));
    }
    if (answers != null) {
      differences.addAll(
          ours.optimized()
              .differencesFrom(QueryTimes.expected(answers, workload.queries().size())));
    }
    QueryTimes.printTable(times);
    print("%n| Tidecube's | Beside | Ratio |%n|---|---|---|");
    ratios.forEach(System.out::println);
    differences.forEach(System.out::println);
    print("%n%s%n", differences.isEmpty() ? "All answers agree." : "Answers differ.");
    int freshness = parts.contains(Part.FRESHNESS) ? new FreshnessBenchmark(workload).call() : 0;
    return differences.isEmpty() ? freshness : 1;
  }

  private TidecubeRun runTidecube(String name, Workload events, Topic topic) throws Exception {
    TidecubeRun run = TidecubeRun.of(name, events, topic, seconds);
    printRate(name + ", from Kafka until queryable", run, run.ingesting());
    printRate(name + ", with compaction", run, run.ingesting() + run.compacting());
    printRate(name + ", with compaction and optimize", run, run.total());
    times.addAll(List.of(run.unseen(), run.optimized()));
    differences.addAll(run.optimized().differencesFrom(run.unseen()));
    return run;
  }

  private void runBackfill(TidecubeRun ours, Topic topic) throws Exception {
    try (var tidecube =
        new TidecubeProcess(workload, workload.emptyFolder("tidecube"), topic.address())) {
      Workload.readAhead(workload.events());
      double loading = tidecube.backfill(topic.events());
      printRate("Tidecube, backfill from the file", ours, loading);
      ratio("Backfill rate", "its own from Kafka", ours.ingesting() / loading);
    }
  }

  private void runFlink(TidecubeRun ours, Topic topic) throws IOException {
    topic.readAhead();
    double loading = FlinkSql.ingest(workload, topic);
    printRate("Flink SQL, from Kafka", ours, loading);
    ratio("Ingestion rate", "Flink SQL", loading / ours.ingesting());
  }

  private record PeerRun(Peer.Loading loading, QueryTimes times) {}

  private void runPeers(TidecubeRun ours) throws Exception {
    QueryTimes optimized = ours.optimized();
    if (parts.contains(Part.NARROW)) {
      String name = "ClickHouse narrow";
      String script = Workload.text(narrowSql, "clickhouse-narrow.sql");
      QueryTimes narrow = runPeer(name, new ClickHouse(workload, script), ours).times;
      ratio("Query speed after optimize, in sum", name, narrow.sum() / optimized.sum());
      ratio("The same, on the closest query", name, optimized.leastLeadOver(narrow));
      ratio("Stored size", name, (double) optimized.storedBytes() / (double) narrow.storedBytes());
    }
    if (parts.contains(Part.CUBE)) {
      String name = "ClickHouse cube";
      String script = Workload.text(cubeSql, "clickhouse-cube.sql");
      PeerRun cube = runPeer(name, new ClickHouse(workload, script), ours);
      ratio("Ingestion rate", name, cube.loading.queryable() / ours.ingesting());
      ratio("Rate with compaction and optimize", name, cube.loading.settled() / ours.total());
      ratio("Speed of unseen queries", name, cube.times.sum() / ours.unseen().sum());
    }
    if (parts.contains(Part.DUCKDB)) {
      QueryTimes raw = runPeer("DuckDB", new DuckDb(workload), ours).times;
      ratio("Speed of unseen queries", "DuckDB", raw.sum() / ours.unseen().sum());
    }
  }

  private PeerRun runPeer(String name, Peer peer, TidecubeRun ours) throws Exception {
    try (peer) {
      Workload.readAhead(workload.events());
      Peer.Loading loading = peer.load();
      printRate(name + ", from the file", ours, loading.queryable());
      if (loading.settled() > loading.queryable()) {
        printRate(name + ", with OPTIMIZE", ours, loading.settled());
      }
      QueryTimes warm = QueryTimes.warm(name, peer, workload.queries().size(), seconds);
      times.add(warm);
      differences.addAll(ours.optimized().differencesFrom(warm));
      return new PeerRun(loading, warm);
    }
  }

  private void runLarger(TidecubeRun ours, Workload more) throws Exception {
    try (Topic topic = Topic.preloaded(more)) {
      String size = Figures.format("at %,d events", topic.events());
      TidecubeRun large = runTidecube("Tidecube " + size, more, topic);
      double growth = (double) large.events() / (double) ours.events();
      ratio("Ingestion rate " + size, "its own", growth * ours.ingesting() / large.ingesting());
      ratio("Query time " + size, "its own", large.optimized().sum() / ours.optimized().sum());
    }
  }

  private void ratio(String what, String beside, double ratio) {
    ratios.add(Figures.format("| %s | %s | %.2fx |", what, beside, ratio));
  }

  private static void printRate(String what, TidecubeRun run, double seconds) {
    print("| %s | %.1f | %,.0f |", what, seconds, (double) run.events() / seconds);
  }
}
