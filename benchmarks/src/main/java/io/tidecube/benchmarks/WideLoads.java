package io.tidecube.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidecube.benchmarks.Trips.Format;
import java.io.BufferedOutputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The ways in which trips get into a cube, and are changed there. */
record WideLoads(Duel duel, Workload folders) {
  static final String CUBE = "trips";

  private static final String TOTALS =
      "SELECT COUNT(*), SUM(fare), COUNT(DISTINCT rider_id), COUNT(campaign), MAX(ts) FROM ";

  private Path file(Trips trips, Format format) throws Exception {
    String name = format == Format.JSON ? "trips.jsonl" : "trips.csv";
    Workload.Loader write =
        folder -> {
          try (OutputStream out =
              new BufferedOutputStream(Files.newOutputStream(folder.resolve(name)), 1 << 20)) {
            out.write((format == Format.CSV ? Trips.csvHeader() + "\n" : "").getBytes(UTF_8));
            for (long number = 0; number < trips.count(); number++) {
              out.write(trips.event(format, number));
              out.write('\n');
            }
          }
        };
    return folders.once(name + "-" + trips.count(), write).resolve(name);
  }

  /** Returns the seconds that DuckDB takes. */
  double loadDuckDb(String table, Trips trips, Format format) throws Exception {
    Path file = file(trips, format);
    Workload.readAhead(file);
    return duel.inDuckDb(
        "CREATE OR REPLACE TABLE " + table + " AS " + Trips.duckDbQuery(format, file));
  }

  /** Times a cube from its creation until it has all of a topic. DuckDB has them in a table. */
  void stream(String cube, Trips trips, Format format, String table, @Nullable Double duckDb)
      throws Exception {
    duel.server().produce(cube, trips.count(), number -> trips.event(format, number));
    double seconds =
        Duel.seconds(
            () -> {
              duel.server().api().apply(trips.cubeFile(cube, format, true));
              duel.server().awaitEvents(cube, trips.count());
            });
    report("Ingestion of %,d events in %s from Kafka", trips, format, seconds, duckDb);
    duel.compare(format + " from Kafka", TOTALS + cube, TOTALS + table);
  }

  void backfill(String cube, Trips trips, Format format, String table, double duckDb)
      throws Exception {
    double seconds = backfill(cube, trips, format);
    report("Backfill of %,d events in %s", trips, format, seconds, duckDb);
    duel.compare(format + " from a file", TOTALS + cube, TOTALS + table);
  }

  /** Returns the seconds. */
  double backfill(String cube, Trips trips, Format format) throws Exception {
    Path file = file(trips, format);
    duel.server().api().apply(trips.cubeFile(cube, format, false));
    String path = "cubes/" + cube + "/backfill?wait=true&name=" + file.getFileName();
    return Duel.seconds(() -> duel.server().upload(path, file));
  }

  private void report(
      String what, Trips trips, Format format, double seconds, @Nullable Double duckDb) {
    duel.figures()
        .time(
            Figures.format(what, trips.count(), format == Format.AVRO ? "Avro" : format),
            seconds,
            duckDb,
            Figures.rate(trips.count(), seconds));
  }

  /** Streams and backfills a cube that is dropped again, for each format but JSON. */
  void otherFormats(Trips trips) throws Exception {
    double duckDb = loadDuckDb("few", trips, Format.CSV);
    stream("csv", trips, Format.CSV, "few", duckDb);
    duel.server().api().delete("cubes/csv");
    stream("avro", trips, Format.AVRO, "few", null);
    duel.server().api().delete("cubes/avro");
    backfill("csv_file", trips, Format.CSV, "few", duckDb);
    duel.server().api().delete("cubes/csv_file");
    duel.inDuckDb("DROP TABLE few");
  }

  void loadCities() throws Exception {
    duel.loadLookup(
        "cities",
        "city: varchar, region: varchar, population: integer",
        Files.writeString(folders.emptyFolder("cities").resolve("cities.csv"), Trips.cities()));
  }

  /** Removes some events of one day. */
  void refresh() throws Exception {
    String kept = "status <> 'status-4'";
    double ours =
        duel.server()
            .timeJob(
                CUBE, "refresh", Map.of("from", "2025-06-20", "to", "2025-06-21", "where", kept));
    double duckDb =
        duel.inDuckDb(
            "DELETE FROM trips WHERE CAST(ts AS DATE) = '2025-06-20' AND NOT (" + kept + ")");
    duel.figures().time("Refresh of one day from raw events", ours, duckDb, "DuckDB deletes rows");
    duel.compare("After a refresh", TOTALS + CUBE, TOTALS + CUBE);
  }

  /** Takes the folder of the nycflights13 tables. */
  void flights(Path folder) throws Exception {
    Path file = folder.resolve("flights.csv.gz");
    duel.server().api().apply(Workload.text(null, "flights.yaml"));
    String path = "cubes/flights/backfill?wait=true&null=NA&name=" + file.getFileName();
    duel.figures()
        .time(
            "Flights: backfill and compaction",
            Duel.seconds(() -> duel.server().upload(path, file))
                + duel.server().timeJob("flights", "compact", Map.of()),
            duel.inDuckDb(
                "CREATE TABLE flights AS FROM read_csv(%s, nullstr = ['NA', ''], types = {time_hour: 'timestamp'})"
                    .formatted(DuckDb.literal(file))),
            "");
    duel.loadLookup("airlines", "carrier: varchar, name: varchar", folder.resolve("airlines.csv"));
    duel.reportEach(duel.time(Duel.queries("flights.sql"), true));
  }
}
