package io.tidecube.benchmarks;

import io.tidecube.cube.Cube;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;

/** DuckDB in this process, with the raw events in one table. It runs the queries as they are. */
final class DuckDb implements Peer {
  private final Workload workload;
  private final Path file;
  private final Connection connection;
  private final List<String> queries;

  DuckDb(Workload workload) throws IOException, SQLException {
    this.workload = workload;
    queries = workload.queries();
    file = workload.emptyFolder("duckdb").resolve("events.duckdb");
    connection = connect(file);
  }

  /** Opens a database that fetches nothing. */
  static Connection connect(Path file) throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    return DriverManager.getConnection("jdbc:duckdb:" + file, settings);
  }

  static String literal(Path file) {
    return "'" + file.toString().replace("'", "''") + "'";
  }

  @Override
  public Loading load() throws Exception {
    Cube cube = workload.cube();
    String time = cube.time().field().name();
    String columns =
        cube.columns().stream()
            .map(column -> "'" + column.name() + "': '" + column.type() + "'")
            .collect(Collectors.joining(", "));
    String load =
        "CREATE TABLE %1$s AS SELECT * REPLACE (epoch_ms(\"%2$s\") AS \"%2$s\") FROM read_json(%3$s, format = 'newline_delimited', columns = {'%2$s': 'bigint', %4$s})"
            .formatted(cube.name(), time, literal(workload.events()), columns);
    long start = System.nanoTime();
    try (Statement statement = connection.createStatement()) {
      statement.execute(load);
      statement.execute("CREATE MACRO approx_percentile(x, p) AS approx_quantile(x, p::FLOAT)");
      statement.execute("CHECKPOINT");
    }
    double seconds = Benchmarks.secondsSince(start);
    return new Loading(seconds, seconds);
  }

  @Override
  public Answer ask(int query) throws SQLException {
    return Answer.of(connection, queries.get(query));
  }

  @Override
  public long storedBytes() throws IOException {
    return Files.size(file);
  }

  @Override
  public void close() throws IOException {
    try {
      connection.close();
    } catch (SQLException failure) {
      throw new IOException(failure);
    }
  }
}
