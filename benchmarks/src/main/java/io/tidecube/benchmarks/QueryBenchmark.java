package io.tidecube.benchmarks;

import static io.tidecube.benchmarks.Benchmarks.print;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "queries",
    description = "Time the queries on Tidecube and its peers, and fail if their answers differ.")
final class QueryBenchmark implements Callable<Integer> {
  private static final int MIN_TIMED_RUNS = 3;
  private static final int MAX_RUNS = 1000;

  @Mixin Workload workload = new Workload();

  @Option(
      names = "--peers",
      split = ",",
      paramLabel = "PEER",
      defaultValue = "narrow,cube,duckdb",
      description = "narrow and cube are ClickHouse. none runs Tidecube alone.")
  List<Peer> peers = List.of();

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
      names = "--reuse",
      description = "Keep Tidecube's data from the last run. The peers' is always kept.")
  boolean reuse;

  @Option(
      names = "--seconds",
      paramLabel = "S",
      description = "How long to warm up each query, and then how long to time it.")
  double seconds = 1;

  enum Peer {
    NARROW,
    CUBE,
    DUCKDB,
    NONE
  }

  /** Each answer has the query's median time. */
  private record Run(String name, List<Answer> answers, long storedBytes) {
    double sum() {
      return answers.stream().mapToDouble(Answer::millis).sum();
    }
  }

  @Override
  public Integer call() throws Exception {
    List<Run> runs = new ArrayList<>(runTidecube());
    Run ours = runs.get(runs.size() - 1);
    for (Peer peer : peers) {
      switch (peer) {
        case NARROW ->
            runs.add(
                runPeer(
                    "ClickHouse narrow",
                    ClickHouse.loaded(
                        workload, Workload.text(narrowSql, "clickhouse-narrow.sql"))));
        case CUBE ->
            runs.add(
                runPeer(
                    "ClickHouse cube",
                    ClickHouse.loaded(workload, Workload.text(cubeSql, "clickhouse-cube.sql"))));
        case DUCKDB -> runs.add(runPeer("DuckDB", DuckDb.loaded(workload)));
        case NONE -> {}
      }
    }
    printTimes(ours, runs);
    List<String> differences = differences(ours, runs);
    differences.forEach(System.out::println);
    if (differences.isEmpty()) {
      print(
          "Tidecube's answers agree with every row above%s.",
          answers == null ? "" : " and with " + answers);
    }
    return differences.isEmpty() ? 0 : 1;
  }

  /** The first pass, unless data is reused, and then the warm run. */
  private List<Run> runTidecube() throws Exception {
    List<Run> runs = new ArrayList<>();
    String name = workload.nameFor("tidecube", workload.cubeFile());
    if (!reuse) {
      workload.emptyFolder(name);
    }
    try (Topic topic = Topic.preloaded(workload)) {
      Path data =
          workload.once(
              name,
              folder -> {
                try (var loading = new TidecubeProcess(workload, folder, topic.address())) {
                  print(
                      "Tidecube ingested %,d events in %.1f s and compacted them in %.1f s",
                      topic.events(), loading.ingest(topic.events()), loading.compact());
                  runs.add(new Run("Tidecube, first pass", askAll(loading), loading.storedBytes()));
                  print("Tidecube optimized in %.1f s", loading.optimize());
                }
              });
      try (var tidecube = new TidecubeProcess(workload, data, topic.address())) {
        if (runs.isEmpty()) {
          askAll(tidecube);
          print("Tidecube optimized in %.1f s", tidecube.optimize());
        }
        runs.add(measure("Tidecube", tidecube));
      }
    }
    return runs;
  }

  private Run runPeer(String name, Engine peer) throws Exception {
    try (peer) {
      return measure(name, peer);
    }
  }

  private List<Answer> askAll(Engine engine) throws Exception {
    List<Answer> all = new ArrayList<>();
    for (int query = 0; query < workload.queries().size(); query++) {
      all.add(engine.ask(query));
    }
    return all;
  }

  private Run measure(String name, Engine engine) throws Exception {
    int queries = workload.queries().size();
    for (int query = 0; query < queries; query++) {
      repeat(engine, query, 1);
    }
    List<Answer> medians = new ArrayList<>();
    for (int query = 0; query < queries; query++) {
      List<Answer> timed = repeat(engine, query, MIN_TIMED_RUNS);
      timed.sort(Comparator.comparingDouble(Answer::millis));
      medians.add(timed.get(timed.size() / 2));
    }
    return new Run(name, medians, engine.storedBytes());
  }

  private List<Answer> repeat(Engine engine, int query, int atLeast) throws Exception {
    List<Answer> all = new ArrayList<>();
    long start = System.nanoTime();
    while (all.size() < atLeast
        || (all.size() < MAX_RUNS && Benchmarks.secondsSince(start) < seconds)) {
      all.add(engine.ask(query));
    }
    return all;
  }

  private static String label(int query) {
    return String.format(Locale.ROOT, "q%02d", query + 1);
  }

  private static void printTimes(Run ours, List<Run> runs) {
    int queries = ours.answers.size();
    print(
        "%n| Median ms | %s | Sum | Ratio | Stored MB |",
        IntStream.range(0, queries)
            .mapToObj(QueryBenchmark::label)
            .collect(Collectors.joining(" | ")));
    print("|%s", "---|".repeat(queries + 4));
    for (Run run : runs) {
      String times =
          run.answers.stream()
              .map(answer -> String.format(Locale.ROOT, "%.1f", answer.millis()))
              .collect(Collectors.joining(" | "));
      print(
          "| %s | %s | %.1f | %.2f | %.1f |",
          run.name, times, run.sum(), run.sum() / ours.sum(), run.storedBytes / 1e6);
    }
    print("");
  }

  private List<String> differences(Run ours, List<Run> runs) throws IOException {
    List<String> differences = new ArrayList<>();
    for (int query = 0; query < ours.answers.size(); query++) {
      Map<String, List<List<String>>> others = new LinkedHashMap<>();
      for (Run run : runs) {
        others.put(run.name, run.answers.get(query).rows());
      }
      if (answers != null) {
        Path file = answers.resolve(label(query) + ".csv");
        try (CsvReader<CsvRecord> csv = CsvReader.builder().ofCsvRecord(file)) {
          others.put(file.toString(), csv.stream().skip(1).map(CsvRecord::getFields).toList());
        }
      }
      for (var other : others.entrySet()) {
        String where = "DIFFERENT: " + label(query) + ", Tidecube against " + other.getKey() + ": ";
        ours.answers
            .get(query)
            .differenceFrom(other.getValue())
            .ifPresent(difference -> differences.add(where + difference));
      }
    }
    return differences;
  }
}
