package io.tidecube.benchmarks;

import io.tidecube.column.Field;
import io.tidecube.cube.Cube;
import io.tidecube.measure.Measure;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What one would write in Flink SQL for the cube: an hourly window over its dimensions, with a
 * count, at most two of its sums and its exact distinct counts. It stores nothing, and drops events
 * that are over a minute late.
 */
final class FlinkSql {
  private static final int MAX_SUMS = 2;

  private FlinkSql() {}

  /** The seconds that a warm run takes to read the topic, planning and start-up aside. */
  static double ingest(Workload workload, Topic topic) throws IOException {
    Cube cube = workload.cube();
    List<Field> summed =
        cube.measures().stream()
            .filter(measure -> measure.kind() == Measure.Kind.SUM)
            .limit(MAX_SUMS)
            .map(measure -> measure.inputs().get(0))
            .toList();
    String columns =
        Stream.of(cube.dimensions(), summed, cube.distinctFields())
            .flatMap(List::stream)
            .distinct()
            .map(
                field -> quoted(field) + " " + field.type().toString().replace("varchar", "string"))
            .collect(Collectors.joining(", "));
    String source =
        """
        CREATE TABLE events (%1$s BIGINT, %2$s, event_time AS TO_TIMESTAMP_LTZ(%1$s, 3),
          WATERMARK FOR event_time AS event_time - INTERVAL '1' MINUTE)
        WITH ('connector' = 'kafka', 'topic' = '%3$s', 'format' = 'json',
          'scan.startup.mode' = 'earliest-offset', 'scan.bounded.mode' = 'latest-offset',
          'properties.bootstrap.servers' = '%4$s', 'properties.max.poll.records' = '10000',
          'properties.max.partition.fetch.bytes' = '4194304', 'properties.receive.buffer.bytes' = '-1')"""
            .formatted(
                quoted(cube.time().field()), columns, cube.source().topic(), topic.address());
    String keys =
        cube.dimensions().stream().map(field -> ", " + quoted(field)).collect(Collectors.joining());
    String aggregates =
        Stream.concat(
                summed.stream().map(field -> ", SUM(" + quoted(field) + ")"),
                cube.distinctFields().stream()
                    .map(field -> ", COUNT(DISTINCT " + quoted(field) + ")"))
            .collect(Collectors.joining());
    String job =
        """
        CREATE TABLE nowhere WITH ('connector' = 'blackhole') AS
        SELECT window_start%1$s, COUNT(*)%2$s
        FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(event_time), INTERVAL '1' HOUR))
        GROUP BY window_start, window_end%1$s"""
            .formatted(keys, aggregates);
    Path target = Benchmarks.root().resolve("benchmarks/flink-sql/target");
    String classPath = target.resolve("classes") + File.pathSeparator + target.resolve("lib/*");
    List<String> arguments =
        List.of(workload.emptyFolder("flink-checkpoints").toString(), source, job);
    try (Child flink =
        Child.java(
            "4g",
            classPath,
            "io.tidecube.benchmarks.flinksql.FlinkSqlJob",
            arguments,
            workload.log("flink-sql"))) {
      return Double.parseDouble(flink.readLine());
    }
  }

  private static String quoted(Field field) {
    return "`" + field.name() + "`";
  }
}
