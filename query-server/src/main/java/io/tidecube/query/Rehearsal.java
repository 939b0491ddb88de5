package io.tidecube.query;

import static java.util.Objects.requireNonNull;

import io.tidecube.catalog.Lookups;
import io.tidecube.column.Column;
import io.tidecube.column.Events;
import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.cube.Cube;
import io.tidecube.cube.CubeFile;
import io.tidecube.files.FileStore;
import io.tidecube.query.pushdown.CubeAccess;
import io.tidecube.query.pushdown.CubeTable;
import io.tidecube.query.pushdown.PinnedLookups;
import io.tidecube.query.pushdown.Trace;
import io.tidecube.query.scan.Scanner;
import io.tidecube.segment.FileSink;
import io.tidecube.segment.Lineage;
import io.tidecube.segment.LiveSegmentBuilder;
import io.tidecube.segment.PartReader;
import io.tidecube.segment.Segment;
import io.tidecube.sql.Session;
import io.tidecube.sql.plan.Plan;
import io.tidecube.sql.plan.SqlPlanner;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** Runs the usual kinds of query on a few made-up events in memory, to have their code loaded. */
final class Rehearsal {
  private static final int EVENTS = 2000;
  private static final long EVENT_MICROS = 3_600_000_000L;
  private static final long MEMORY_BYTES = 16 << 20;

  private static final String CUBE =
      """
      name: t
      time: {column: at, grain: hour}
      columns: {a: varchar, b: varchar, k: varchar, n: "decimal(9,2)", i: integer}
      dimensions: [a, b]
      measures: [sum(n), sum(i), max(i), count_distinct(i), percentile(i), "top_n(k, sum(n), 9)"]
      """;

  private static final List<String> QUERIES =
      List.of(
          "SELECT COUNT(*), SUM(n), AVG(i), MAX(i), APPROX_PERCENTILE(i, 0.5) FROM t WHERE at < now()",
          "SELECT DATE_TRUNC('day', at) AS d, a, COUNT(DISTINCT i) FILTER (WHERE b = '1') FROM t"
              + " WHERE at >= TIMESTAMP '1970-01-02 03:00:00' AND a IN ('1', '2') GROUP BY 1, 2 ORDER BY 1, 2",
          "SELECT a, b, SUM(n) FROM t WHERE at > TIMESTAMP '1970-01-01 05:00:00'"
              + " AND at <= TIMESTAMP '1970-03-02 01:00:00' AND b <> '0' GROUP BY a, b ORDER BY 3, a, b LIMIT 1",
          "SELECT k, SUM(n) FROM t WHERE a <> '1' GROUP BY k ORDER BY 2 DESC NULLS LAST, 1 LIMIT 5",
          "SELECT b, ROUND(100.0 * SUM(CASE WHEN a = '1' THEN n END) / SUM(SUM(n)) OVER (), 1) FROM t"
              + " WHERE at BETWEEN '1970-01-01' AND '1970-02-01' GROUP BY b HAVING COUNT(*) > 1 ORDER BY 2 LIMIT 1");

  private Rehearsal() {}

  /** Gives each query's result. No lookup is read. */
  static List<QueryResult> run(Lookups lookups) {
    Cube cube = CubeFile.parse(CUBE, null);
    FileStore files = new FilesInMemory(new HashMap<>());
    LiveSegmentBuilder builder = new LiveSegmentBuilder(cube);
    builder.add(events(cube));
    Segment segment =
        builder
            .drain()
            .write(new FileSink(files, ""), Lineage.uncommitted(Lineage.Origin.STREAM, 1));
    SqlPlanner planner = new SqlPlanner(List.of(new CubeTable(cube)));
    PartReader reader = new PartReader(files, MEMORY_BYTES);
    List<QueryResult> results = new ArrayList<>();
    try (Scanner scanner = new Scanner(1, MEMORY_BYTES, MEMORY_BYTES)) {
      for (String sql : QUERIES) {
        Plan plan = planner.plan(sql);
        CubeAccess access =
            new CubeAccess(
                any -> List.of(segment),
                new PinnedLookups(List.of(), lookups),
                reader,
                scanner,
                true,
                EVENTS,
                () -> {},
                new Trace());
        QueryResult result =
            QueryResult.of(plan, access, new Session(ZoneOffset.UTC, Instant.now()));
        QueryJson.write(result, OutputStream.nullOutputStream());
        results.add(result);
      }
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return results;
  }

  private static Events events(Cube cube) {
    Map<Integer, Column> values = new HashMap<>();
    Map<Integer, LongColumn> ids = new HashMap<>();
    values.put(
        Field.TIME_ID,
        new LongColumn(LongStream.range(0, EVENTS).map(event -> event * EVENT_MICROS).toArray()));
    for (Field field : cube.columns()) {
      long distinct = cube.dimensions().contains(field) ? 2L + field.id() : EVENTS;
      long[] numbers = LongStream.range(0, EVENTS).map(event -> event % distinct).toArray();
      ids.put(field.id(), new LongColumn(numbers));
      values.put(
          field.id(),
          Column.of(
              field.type(),
              Arrays.stream(numbers).mapToObj(n -> field.type().parse("" + n)).toList()));
    }
    return new Events(EVENTS, values, ids);
  }

  private record FilesInMemory(Map<String, ByteArrayOutputStream> files) implements FileStore {
    @Override
    public OutputStream create(String path) {
      return files.computeIfAbsent(path, unused -> new ByteArrayOutputStream());
    }

    @Override
    public byte[] read(String path, long offset, int length) {
      byte[] file = requireNonNull(files.get(path)).toByteArray();
      return Arrays.copyOfRange(file, (int) offset, (int) offset + length);
    }

    @Override
    public void delete(String path) {
      files.remove(path);
    }

    @Override
    public List<Entry> list(String folder) {
      return files.entrySet().stream()
          .filter(file -> file.getKey().startsWith(folder))
          .map(file -> new Entry(file.getKey(), file.getValue().size()))
          .toList();
    }
  }
}
