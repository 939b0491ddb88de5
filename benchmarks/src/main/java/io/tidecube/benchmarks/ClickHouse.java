package io.tidecube.benchmarks;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * ClickHouse, embedded in Node.js by the chdb package. Its script creates a table named like the
 * cube and the views on it, and then has one SELECT for each of the workload's queries.
 */
final class ClickHouse implements Peer {
  private static final String PACKAGE = "chdb@3.4.0";
  private static final JsonMapper JSON =
      JsonMapper.builder().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).build();

  private final Workload workload;
  private final Child node;
  private final List<String> schema;
  private final List<String> queries;

  ClickHouse(Workload workload, String statements) throws Exception {
    this.workload = workload;
    Map<Boolean, List<String>> isQuery =
        Workload.statements(statements).stream()
            .collect(Collectors.partitioningBy(sql -> sql.matches("(?is)(SELECT|WITH)\\b.*")));
    queries = requireNonNull(isQuery.get(true));
    schema = requireNonNull(isQuery.get(false));
    if (queries.size() != workload.queries().size()) {
      throw new IllegalArgumentException("The ClickHouse script needs one SELECT for each query.");
    }
    Path data = workload.emptyFolder("clickhouse");
    Path home = workload.once(PACKAGE, folder -> install(workload, folder));
    Path script =
        Files.writeString(home.resolve("clickhouse.js"), Workload.text(null, "clickhouse.js"));
    ProcessBuilder command = new ProcessBuilder("node", script.toString(), data.toString());
    command.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    command.environment().put("TZ", "UTC");
    node = new Child(command, workload.log("clickhouse"));
    int cores = Runtime.getRuntime().availableProcessors();
    run(
        "SET parallel_view_processing = 1, max_threads = "
            + cores
            + ", max_insert_threads = "
            + cores);
    run("CREATE DATABASE IF NOT EXISTS benchmark");
    run("USE benchmark");
  }

  private static void install(Workload workload, Path folder) throws IOException {
    ProcessBuilder npm =
        new ProcessBuilder(
            "npm",
            "install",
            "--prefix",
            folder.toString(),
            "--ignore-scripts",
            "--no-audit",
            "--no-fund",
            PACKAGE);
    try (Child installing =
        new Child(npm.redirectOutput(ProcessBuilder.Redirect.DISCARD), workload.log("npm"))) {
      installing.finish();
    }
  }

  @Override
  public Loading load() throws Exception {
    for (String statement : schema) {
      run(statement);
    }
    String file = workload.events().toString().replace("\\", "\\\\").replace("'", "\\'");
    long start = System.nanoTime();
    run(
        "INSERT INTO "
            + workload.cube().name()
            + " SELECT * FROM file('"
            + file
            + "', JSONEachRow)");
    double inserting = Benchmarks.secondsSince(start);
    for (List<String> table :
        run("SELECT DISTINCT table FROM system.parts WHERE database = currentDatabase()").rows()) {
      run("OPTIMIZE TABLE `" + table.get(0) + "` FINAL");
    }
    return new Loading(inserting, Benchmarks.secondsSince(start));
  }

  private Answer run(String sql) throws IOException {
    node.writeLine(JSON.writeValueAsString(sql));
    JsonNode reply = JSON.readTree(node.readLine());
    if (reply.has("error")) {
      throw new IOException("ClickHouse refused " + sql + ": " + reply.path("error").asText());
    }
    return new Answer(Answer.rowsOf(reply.path("rows")), true, reply.path("millis").asDouble());
  }

  @Override
  public Answer ask(int query) throws IOException {
    return run(queries.get(query));
  }

  @Override
  public long storedBytes() throws IOException {
    return Long.parseLong(
        run("SELECT sum(bytes_on_disk) FROM system.parts WHERE active AND database = currentDatabase()")
            .rows()
            .get(0)
            .get(0));
  }

  @Override
  public void close() throws IOException {
    try (node) {
      node.finish();
    }
  }
}
