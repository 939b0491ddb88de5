package io.tidecube.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Tidecube server and a DuckDB database, timed at the same work. */
record Duel(ServerProcess server, Connection duckDb, Figures figures) {
  private static final int WARM_ROUNDS = 10;
  private static final int TIMED_ROUNDS = 5;
  private static final Pattern TITLED = Pattern.compile("(?m)^-- (.*)\\R(.*);$");

  /** A query, and DuckDB's way to write it. */
  record Query(String title, String sql, String duckDbSql) {}

  /** Work that is timed. */
  interface Work {
    void run() throws Exception;
  }

  static double seconds(Work work) throws Exception {
    long start = System.nanoTime();
    work.run();
    return Benchmarks.secondsSince(start);
  }

  /** Each query is a line below its title. One titled DuckDB respells the one before. */
  static List<Query> queries(String resource) throws IOException {
    List<Query> queries = new ArrayList<>();
    for (MatchResult titled : TITLED.matcher(Workload.text(null, resource)).results().toList()) {
      Query query = new Query(titled.group(1), titled.group(2), titled.group(2));
      if (query.title.equals("DuckDB")) {
        Query ours = queries.remove(queries.size() - 1);
        query = new Query(ours.title, ours.sql, query.sql);
      }
      queries.add(query);
    }
    return queries;
  }

  /** Runs statements in DuckDB until they are durable, and returns the seconds. */
  double inDuckDb(String sql) throws Exception {
    try (var statement = duckDb.createStatement()) {
      return seconds(() -> statement.execute(sql + "; CHECKPOINT"));
    }
  }

  void compare(String what, String sql, String duckDbSql) throws SQLException {
    figures.compare(what, server.ask(sql), Answer.of(duckDb, duckDbSql));
  }

  /** Loads a CSV file as a lookup, whose first column is its key, and as a table. */
  void loadLookup(String name, String columns, Path file) throws Exception {
    String key = columns.substring(0, columns.indexOf(':'));
    server.api().applyLookup("{name: %s, key: [%s], columns: {%s}}".formatted(name, key, columns));
    server.upload("lookups/" + name + "/rows?name=rows.csv", file);
    inDuckDb("CREATE OR REPLACE TABLE " + name + " AS FROM read_csv(" + DuckDb.literal(file) + ")");
  }

  /** The seconds that each query takes on its first run, and when warm. */
  record Times(Query query, double first, double warm, double duckDbFirst, double duckDbWarm) {}

  /** Compares the answers too. With no rounds, the warm time is the first. */
  List<Times> time(List<Query> queries, boolean rounds) throws SQLException {
    int runs = rounds ? 1 + WARM_ROUNDS + TIMED_ROUNDS : 1;
    List<List<Answer>> ours =
        Stream.<List<Answer>>generate(ArrayList::new).limit(queries.size()).toList();
    for (int run = 0; run < runs; run++) {
      for (int query = 0; query < queries.size(); query++) {
        ours.get(query).add(server.ask(queries.get(query).sql));
      }
    }
    List<Times> times = new ArrayList<>();
    for (Query query : queries) {
      List<Answer> own = ours.get(times.size());
      List<Answer> theirs = new ArrayList<>();
      while (theirs.size() < Math.min(runs, 1 + TIMED_ROUNDS)) {
        theirs.add(Answer.of(duckDb, query.duckDbSql));
      }
      figures.compare(query.title, own.get(own.size() - 1), theirs.get(0));
      times.add(
          new Times(
              query,
              own.get(0).millis() / 1000,
              median(own),
              theirs.get(0).millis() / 1000,
              median(theirs)));
    }
    return times;
  }

  private static double median(List<Answer> runs) {
    List<Answer> last = runs.subList(Math.max(0, runs.size() - TIMED_ROUNDS), runs.size());
    return last.stream().mapToDouble(Answer::millis).sorted().toArray()[last.size() / 2] / 1000;
  }

  void reportEach(List<Times> times) {
    for (Times each : times) {
      figures.time(
          each.query.title,
          each.warm,
          each.duckDbWarm,
          "first run " + Figures.duration(each.first));
    }
  }

  void reportSum(String what, List<Times> times, String note) {
    figures.time(
        what,
        times.stream().mapToDouble(Times::warm).sum(),
        times.stream().mapToDouble(Times::duckDbWarm).sum(),
        note);
  }
}
