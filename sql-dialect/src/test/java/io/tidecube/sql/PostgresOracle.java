package io.tidecube.sql;

import io.tidecube.sql.value.Interval;
import io.tidecube.testing.TestPostgres;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.postgresql.util.PGInterval;

/** A real PostgreSQL with the C collation, started once for all the tests of a JVM. */
public final class PostgresOracle {
  private static PostgresOracle shared;

  private final EmbeddedPostgres server;
  private final Connection connection;
  private final int port;

  private PostgresOracle() throws IOException, SQLException {
    server = TestPostgres.server();
    connection = server.getPostgresDatabase().getConnection();
    port = server.getPort();
  }

  public static synchronized PostgresOracle shared() throws IOException, SQLException {
    if (shared == null) {
      shared = new PostgresOracle();
    }
    return shared;
  }

  /** On loopback, where the user postgres needs no password. */
  public int port() {
    return port;
  }

  /** Creates or replaces a table with these boxed rows. */
  public synchronized void load(SqlTable table, List<Object[]> rows) throws SQLException {
    String name = '"' + table.name() + '"';
    String columns =
        table.columns().stream()
            .map(column -> '"' + column.name() + "\" " + column.type())
            .collect(Collectors.joining(", "));
    execute("DROP TABLE IF EXISTS " + name + "; CREATE TABLE " + name + " (" + columns + ")");
    String arrays =
        table.columns().stream()
            .map(column -> "?::text[]::" + column.type() + "[]")
            .collect(Collectors.joining(", "));
    try (PreparedStatement insert =
        connection.prepareStatement(
            "INSERT INTO " + name + " SELECT * FROM unnest(" + arrays + ")")) {
      for (int i = 0; i < table.columns().size(); i++) {
        int column = i;
        insert.setObject(
            i + 1,
            rows.stream().map(row -> Objects.toString(row[column], null)).toArray(String[]::new));
      }
      insert.execute();
    }
  }

  /** Runs statements that give no rows. */
  public synchronized void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Runs a query in a zone that is a region or UTC. PostgreSQL's errors are SQLExceptions. */
  public synchronized Answer query(String sql, ZoneId zone) throws SQLException {
    execute("SET TIME ZONE '" + (zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId()) + "'");
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      ResultSet result = statement.executeQuery(sql);
      ResultSetMetaData metadata = result.getMetaData();
      List<SqlColumn> columns = new ArrayList<>();
      for (int i = 1; i <= metadata.getColumnCount(); i++) {
        columns.add(
            new SqlColumn(
                metadata.getColumnLabel(i),
                SqlType.named(metadata.getColumnTypeName(i).replace("varchar", "text"))));
      }
      List<Object[]> rows = new ArrayList<>();
      while (result.next()) {
        Object[] row = new Object[columns.size()];
        for (int i = 0; i < row.length; i++) {
          row[i] = box(result, i + 1, columns.get(i).type());
        }
        rows.add(row);
      }
      return Answer.of(columns, rows);
    }
  }

  private static Object box(ResultSet result, int column, SqlType type) throws SQLException {
    if (result.getString(column) == null) {
      return null;
    }
    if (type.isArray()) {
      List<Object> elements = new ArrayList<>();
      try (ResultSet array = result.getArray(column).getResultSet()) {
        while (array.next()) {
          elements.add(box(array, 2, type.element()));
        }
      }
      return elements;
    }
    return switch (type) {
      case SMALLINT, INTEGER, BIGINT -> result.getLong(column);
      case DATE -> result.getObject(column, LocalDate.class);
      case TIME -> result.getObject(column, LocalTime.class);
      case TIMESTAMP -> result.getObject(column, LocalDateTime.class);
      case TIMESTAMPTZ -> result.getObject(column, OffsetDateTime.class).toInstant();
      case INTERVAL -> interval((PGInterval) result.getObject(column));
      default -> result.getObject(column);
    };
  }

  private static Interval interval(PGInterval interval) {
    long seconds =
        (interval.getHours() * 60L + interval.getMinutes()) * 60 + interval.getWholeSeconds();
    return new Interval(
        interval.getYears() * 12 + interval.getMonths(),
        interval.getDays(),
        seconds * 1_000_000 + interval.getMicroSeconds());
  }
}
