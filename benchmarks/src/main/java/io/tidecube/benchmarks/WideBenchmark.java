package io.tidecube.benchmarks;

import static io.tidecube.benchmarks.WideLoads.CUBE;

import io.tidecube.benchmarks.Trips.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "wide",
    description =
        "Time every feature on wide events of 20 dimensions, beside DuckDB, and fail if answers differ.")
final class WideBenchmark implements Callable<Integer> {
  private static final long LISTED_ROWS = 1_000_000;
  private static final int RUNS = 3;

  /** The parts of a run. Those up to START share a cube, which is streamed first. */
  enum Step {
    QUERIES,
    RESULTS,
    REFRESH,
    START,
    FORMATS,
    IDLE,
    DICTIONARY
  }

  @Option(names = "--generate", paramLabel = "N", description = "How many events to generate.")
  long events = 2_000_000;

  @Option(
      names = "--dictionary",
      paramLabel = "N",
      description = "How many distinct values the dictionary step streams.")
  long dictionaryValues = 20_000_000;

  @Option(
      names = "--steps",
      split = ",",
      paramLabel = "STEP",
      defaultValue = "queries,results,refresh,start,formats,idle,dictionary",
      description = "Which to run.")
  Set<Step> steps = Set.of();

  @Option(
      names = "--flights",
      paramLabel = "DIR",
      description = "Also time real data: flights.csv.gz and airlines.csv of nycflights13.")
  @Nullable Path flights;

  @Option(
      names = "--s3-config",
      paramLabel = "FILE",
      description =
          "Also time a store in S3: the catalog and files of a config file, with no cubes.")
  @Nullable Path s3Config;

  @Option(names = "--work", paramLabel = "DIR", description = "For events, data and logs.")
  Path work = Workload.DEFAULT_WORK;

  private final Figures figures = new Figures();

  @Override
  public Integer call() throws Exception {
    Workload folders = Workload.in(work);
    Trips trips = new Trips(events);
    Path data = folders.emptyFolder("wide");
    Path database = folders.emptyFolder("wide-duckdb").resolve("trips.duckdb");
    List<Duel.Query> queries = Duel.queries("trips.sql");
    boolean streams = steps.stream().anyMatch(step -> step.compareTo(Step.START) <= 0);

    try (ServerProcess server = serve(data, folders);
        Connection duckDb = DuckDb.connect(database)) {
      Duel duel = new Duel(server, duckDb, figures);
      duel.inDuckDb("CREATE MACRO approx_percentile(x, p) AS quantile_disc(x, p)");
      WideLoads loads = new WideLoads(duel, folders);
      if (streams || steps.contains(Step.FORMATS)) {
        load(loads, trips, streams, database);
      }
      if (steps.contains(Step.QUERIES)) {
        duel.reportEach(duel.time(queries, true));
        figures.time("`optimize`", server.timeJob(CUBE, "optimize", Map.of()), null, "");
        duel.reportSum("All those queries after `optimize`", duel.time(queries, true), "");
      }
      if (steps.contains(Step.RESULTS)) {
        largeResults(duel, trips);
      }
      if (steps.contains(Step.REFRESH)) {
        loads.refresh();
      }
      if (flights != null) {
        loads.flights(flights);
      }
    }
    long start = System.nanoTime();
    try (ServerProcess server = serve(data, folders)) {
      if (steps.contains(Step.START)) {
        figures.time("A server's start", Benchmarks.secondsSince(start), null, "");
        try (Connection duckDb = DuckDb.connect(database)) {
          afterStart(new Duel(server, duckDb, figures), queries, folders);
        }
      }
      if (streams) {
        server.api().delete("cubes/" + CUBE);
      }
      if (steps.contains(Step.IDLE)) {
        new Footprint(server, figures).idleCubes();
      }
      if (steps.contains(Step.DICTIONARY)) {
        new Footprint(server, figures).dictionary(dictionaryValues);
      }
    }
    if (s3Config != null) {
      inS3(s3Config, queries, database, folders);
    }
    return figures.print() ? 0 : 1;
  }

  private static ServerProcess serve(Path data, Workload folders) throws IOException {
    return new ServerProcess(data, List.of("--kafka-port", "0"), folders.log("wide"));
  }

  private Trips fewer() {
    return new Trips(events / 4);
  }

  private void load(WideLoads loads, Trips trips, boolean streams, Path database) throws Exception {
    ServerProcess server = loads.duel().server();
    double duckDb = loads.loadDuckDb(CUBE, trips, Format.JSON);
    if (streams) {
      loads.stream(CUBE, trips, Format.JSON, CUBE, duckDb);
      figures.time(
          "Compaction to months, with cuboids",
          server.timeJob(CUBE, "compact", Map.of()),
          null,
          "");
      figures.amount(
          "Stored",
          Figures.megabytes(server.status(CUBE).path("bytes").asLong()),
          Figures.megabytes(Files.size(database)),
          "with the raw events");
      loads.loadCities();
    }
    if (steps.contains(Step.FORMATS)) {
      loads.backfill("json_file", trips, Format.JSON, CUBE, duckDb);
      server.api().delete("cubes/json_file");
      loads.otherFormats(fewer());
    }
  }

  private void largeResults(Duel duel, Trips trips) throws Exception {
    String sql =
        "SELECT trip_id, city, fare FROM trips WHERE ts <= TIMESTAMP '%s'"
            .formatted(
                LocalDateTime.ofInstant(trips.timeOf(LISTED_ROWS), ZoneOffset.UTC)
                    .truncatedTo(ChronoUnit.MINUTES));
    Answer duckDb = fastest(() -> Answer.fetched(duel.duckDb(), sql));
    try (Connection postgres = DriverManager.getConnection(duel.server().jdbcUrl())) {
      Map<String, Callable<Answer>> protocols = new LinkedHashMap<>();
      protocols.put("HTTP", () -> duel.server().ask(sql));
      AtomicInteger run = new AtomicInteger();
      // A text that is new each time is not answered from the cache.
      protocols.put(
          "PostgreSQL's protocol",
          () -> Answer.fetched(postgres, sql + " /* " + run.incrementAndGet() + " */"));
      for (var protocol : protocols.entrySet()) {
        Answer ours = fastest(protocol.getValue());
        String what = Figures.format("%,d events over %s", ours.rows().size(), protocol.getKey());
        figures.time(what, ours.millis() / 1000, duckDb.millis() / 1000, "DuckDB is in process");
        figures.compare(what, ours, duckDb);
      }
    }
  }

  /** The rows are put in the order of their first column. */
  private static Answer fastest(Callable<Answer> query) throws Exception {
    Answer best = query.call();
    for (int run = 1; run < RUNS; run++) {
      Answer next = query.call();
      best = next.millis() < best.millis() ? next : best;
    }
    return new Answer(
        best.rows().stream().sorted(Comparator.comparing(row -> row.get(0))).toList(),
        best.exact(),
        best.millis());
  }

  private void afterStart(Duel duel, List<Duel.Query> queries, Workload folders) throws Exception {
    List<Duel.Times> times = duel.time(queries, false);
    duel.reportSum("The first query after a start", times.subList(0, 1), "");
    duel.reportSum("The others, once each", times.subList(1, times.size()), "cold caches and code");
    List<String> command =
        ServerProcess.command("sql", "--server", duel.server().url(), "SELECT 1");
    double best = Double.MAX_VALUE;
    for (int run = 0; run < RUNS; run++) {
      best =
          Math.min(
              best,
              Duel.seconds(
                  () -> new Child(new ProcessBuilder(command), folders.log("cli")).finish()));
    }
    figures.time("`tidecube sql 'SELECT 1'`", best, null, "");
  }

  /** A second server, with a folder of its own, has nothing cached. */
  private void inS3(Path config, List<Duel.Query> queries, Path database, Workload folders)
      throws Exception {
    Path folder = folders.emptyFolder("wide-broker");
    try (Child broker = Topic.startBroker(folders, folder);
        Connection duckDb = DuckDb.connect(database)) {
      String whole = Files.readString(config) + "\nkafka: {brokers: '" + broker.readLine() + "'}\n";
      List<String> options =
          List.of("--config", Files.writeString(folder.resolve("config.yaml"), whole).toString());
      try (var server =
          new ServerProcess(folders.emptyFolder("wide"), options, folders.log("s3"))) {
        WideLoads loads = new WideLoads(new Duel(server, duckDb, figures), folders);
        figures.time(
            Figures.format("S3: backfill of %,d events in CSV, and compaction", fewer().count()),
            loads.backfill(CUBE, fewer(), Format.CSV) + server.timeJob(CUBE, "compact", Map.of()),
            loads.loadDuckDb(CUBE, fewer(), Format.CSV),
            "DuckDB is on local disk");
        loads.loadCities();
      }
      try (var server =
          new ServerProcess(folders.emptyFolder("wide"), options, folders.log("s3"))) {
        Duel duel = new Duel(server, duckDb, figures);
        duel.reportSum("S3: all queries, once each", duel.time(queries, false), "nothing cached");
        duel.reportSum("S3: all queries, warm", duel.time(queries, true), "");
        server.api().delete("cubes/" + CUBE);
        server.api().delete("lookups/cities");
      }
    }
  }
}
