package io.tidecube.benchmarks;

import static io.tidecube.benchmarks.Benchmarks.print;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One engine's answer to each of the workload's queries, with its time. */
record QueryTimes(String name, List<Answer> answers, long storedBytes) {
  private static final int MIN_TIMED_RUNS = 3;
  private static final int MAX_RUNS = 1000;

  /** Asks each query once. */
  static QueryTimes once(String name, Engine engine, int queries) throws Exception {
    List<Answer> all = new ArrayList<>();
    for (int query = 0; query < queries; query++) {
      all.add(engine.ask(query));
    }
    return new QueryTimes(name, all, engine.storedBytes());
  }

  /** Warms each query up for some seconds, and then takes its median over as many again. */
  static QueryTimes warm(String name, Engine engine, int queries, double seconds) throws Exception {
    for (int query = 0; query < queries; query++) {
      repeat(engine, query, 1, seconds);
    }
    List<Answer> medians = new ArrayList<>();
    for (int query = 0; query < queries; query++) {
      List<Answer> timed = repeat(engine, query, MIN_TIMED_RUNS, seconds);
      timed.sort(Comparator.comparingDouble(Answer::millis));
      medians.add(timed.get(timed.size() / 2));
    }
    return new QueryTimes(name, medians, engine.storedBytes());
  }

  private static List<Answer> repeat(Engine engine, int query, int atLeast, double seconds)
      throws Exception {
    List<Answer> all = new ArrayList<>();
    long start = System.nanoTime();
    while (all.size() < atLeast
        || (all.size() < MAX_RUNS && Benchmarks.secondsSince(start) < seconds)) {
      all.add(engine.ask(query));
    }
    return all;
  }

  double sum() {
    return answers.stream().mapToDouble(Answer::millis).sum();
  }

  /** How many times as fast as another these are, on the query where that is least. */
  double leastLeadOver(QueryTimes other) {
    return IntStream.range(0, answers.size())
        .mapToDouble(query -> other.answers.get(query).millis() / answers.get(query).millis())
        .min()
        .orElseThrow();
  }

  /** Reads q01.csv, q02.csv and so on, each with a header. */
  static QueryTimes expected(Path folder, int queries) throws IOException {
    List<Answer> all = new ArrayList<>();
    for (int query = 0; query < queries; query++) {
      try (CsvReader<CsvRecord> csv =
          CsvReader.builder().ofCsvRecord(folder.resolve(label(query) + ".csv"))) {
        all.add(new Answer(csv.stream().skip(1).map(CsvRecord::getFields).toList(), true, 0));
      }
    }
    return new QueryTimes(folder.toString(), all, 0);
  }

  List<String> differencesFrom(QueryTimes other) {
    List<String> differences = new ArrayList<>();
    for (int query = 0; query < answers.size(); query++) {
      String where = "DIFFERENT: %s, %s against %s: ".formatted(label(query), name, other.name);
      answers
          .get(query)
          .differenceFrom(other.answers.get(query).rows())
          .ifPresent(difference -> differences.add(where + difference));
    }
    return differences;
  }

  static void printTable(List<QueryTimes> runs) {
    int queries = runs.get(0).answers.size();
    print(
        "%n| Milliseconds | %s | Sum | Stored MB |",
        IntStream.range(0, queries).mapToObj(QueryTimes::label).collect(Collectors.joining(" | ")));
    print("|%s", "---|".repeat(queries + 3));
    for (QueryTimes run : runs) {
      String times =
          run.answers.stream()
              .map(answer -> Figures.format("%.1f", answer.millis()))
              .collect(Collectors.joining(" | "));
      print("| %s | %s | %.1f | %.0f |", run.name, times, run.sum(), run.storedBytes / 1e6);
    }
  }

  private static String label(int query) {
    return Figures.format("q%02d", query + 1);
  }
}
