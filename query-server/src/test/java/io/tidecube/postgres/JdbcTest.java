package io.tidecube.postgres;

import static io.tidecube.postgres.TestPort.assertFails;
import static io.tidecube.postgres.TestPort.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tidecube.access.Identity;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.util.PSQLWarning;

/** PostgreSQL's own JDBC driver. */
class JdbcTest {
  private static TestPort server;
  private Connection connection;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    server = new TestPort(folder, null, PostgresLimits.DEFAULT);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @BeforeEach
  void connect() throws SQLException {
    connection = server.connect("user=ann&options=-c%20TimeZone=UTC");
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  @Test
  void describesTheDatabase() throws SQLException {
    DatabaseMetaData database = connection.getMetaData();
    assertThat(database.getDatabaseMajorVersion()).isEqualTo(14);
    assertThat(rows(database.getCatalogs())).isEqualTo("tidecube");
    assertThat(rows(database.getSchemas(), "TABLE_SCHEM"))
        .isEqualTo("information_schema, pg_catalog, public");
    assertThat(
            rows(
                database.getTables(null, null, "%", new String[] {"TABLE"}),
                "TABLE_SCHEM",
                "TABLE_NAME"))
        .isEqualTo("public|shop, public|wages");
    assertThat(
            rows(
                database.getColumns("tidecube", "public", "shop", "%"),
                "COLUMN_NAME",
                "TYPE_NAME",
                "ORDINAL_POSITION"))
        .isEqualTo("ts|timestamptz|1, city|text|2, size|int4|3, page|text|4, amount|numeric|5");
    assertThat(
            rows(
                database.getColumns(null, null, "shop", "amount"),
                "DATA_TYPE",
                "COLUMN_SIZE",
                "DECIMAL_DIGITS"))
        .isEqualTo(Types.NUMERIC + "|12|2");
    assertThat(rows(database.getTypeInfo(), "TYPE_NAME")).contains("timestamptz", "_int4");
    assertThat(rows(database.getTablePrivileges(null, "public", "shop"), "TABLE_NAME"))
        .contains("shop");
    assertThat(database.getSQLKeywords()).contains("ilike");
    assertThat(database.getMaxColumnNameLength()).isEqualTo(63);
    assertThat(database.getDefaultTransactionIsolation())
        .isEqualTo(connection.getTransactionIsolation());
    assertThat(connection.getSchema()).isEqualTo("public");
    assertThat(connection.isValid(10)).isTrue();
    for (ResultSet none :
        List.of(
            database.getPrimaryKeys(null, "public", "shop"),
            database.getImportedKeys(null, "public", "shop"),
            database.getExportedKeys(null, null, null),
            database.getIndexInfo(null, "public", "shop", false, true),
            database.getBestRowIdentifier(null, "public", "shop", 0, true),
            database.getProcedures(null, "public", "%"),
            database.getProcedureColumns(null, "public", "%", "%"),
            database.getFunctions(null, "public", "%"),
            database.getUDTs(null, "public", "%", null))) {
      assertThat(rows(none)).isEmpty();
    }
  }

  /** After five runs the driver names the statement, and asks for binary results. */
  @Test
  void preparesStatements() throws SQLException {
    try (PreparedStatement query =
        connection.prepareStatement(
            "SELECT city, sum(amount), count(*), min(ts), avg(size)::float8 FROM shop WHERE ts >= ? AND ts::date = ? AND size < ? AND city = ANY (?) AND city <> ? GROUP BY 1 ORDER BY 1 LIMIT ? OFFSET ?")) {
      for (int run = 0; run < 8; run++) {
        query.setTimestamp(1, Timestamp.from(Instant.parse("2025-01-31T10:00:00Z")));
        query.setDate(2, java.sql.Date.valueOf("2025-01-31"));
        query.setBigDecimal(3, new BigDecimal("2.25"));
        query.setArray(4, connection.createArrayOf("text", new String[] {"Oslo", "Zürich"}));
        query.setString(5, "'; --");
        query.setInt(6, 1);
        query.setLong(7, 1);
        ResultSet result = query.executeQuery();
        assertThat(result.next()).isTrue();
        assertThat(
                List.of(
                    result.getObject(1),
                    result.getObject(2),
                    result.getObject(3),
                    result.getTimestamp(4).toInstant(),
                    result.getObject(5)))
            .isEqualTo(
                List.of(
                    "Zürich",
                    new BigDecimal("20.25"),
                    1L,
                    Instant.parse("2025-01-31T16:00:00Z"),
                    2.0));
        assertThat(result.getMetaData().getColumnTypeName(4)).isEqualTo("timestamptz");
        assertThat(result.next()).isFalse();
      }
    }
  }

  @Test
  void givesBackEachKindOfParameter() throws SQLException {
    try (PreparedStatement echo = connection.prepareStatement("SELECT ?")) {
      for (Object value :
          List.of(
              true,
              7,
              Long.MIN_VALUE,
              0.1f,
              0.1,
              new BigDecimal("-0.000012300"),
              "a\\'é",
              LocalDate.of(1999, 1, 2),
              LocalTime.of(1, 2, 3),
              LocalDateTime.of(2025, 1, 2, 3, 4),
              OffsetDateTime.parse("2025-01-02T03:04:05.678901Z"))) {
        echo.setObject(1, value);
        ResultSet result = echo.executeQuery();
        assertThat(result.next()).isTrue();
        assertThat((Object) result.getObject(1, value.getClass())).isEqualTo(value);
      }
      echo.setNull(1, Types.INTEGER);
      assertThat(rows(echo.executeQuery())).isEqualTo("null");
    }
  }

  @Test
  void preparesAgainWhenACubesColumnsChange() throws SQLException {
    try (Connection eager = server.connect("user=ann&prepareThreshold=1");
        PreparedStatement all = eager.prepareStatement("SELECT * FROM wages LIMIT 0")) {
      assertThat(all.executeQuery().getMetaData().getColumnCount()).isEqualTo(5);
      server
          .catalog
          .cubes()
          .apply(
              TestPort.SHOP
                  .replace("shop", "wages")
                  .replace("columns: {", "columns: {extra: varchar, "));
      assertThat(all.executeQuery().getMetaData().getColumnCount()).isEqualTo(6);
    }
  }

  @Test
  void streamsAMillionRowsInATransaction() throws SQLException {
    connection.setReadOnly(true);
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.setFetchSize(50_000);
      ResultSet result = statement.executeQuery("SELECT n FROM generate_series(1, 1000000) n");
      long total = 0;
      while (result.next()) {
        total += result.getInt(1);
      }
      assertThat(total).isEqualTo(500_000_500_000L);
    }
    connection.commit();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO shop VALUES (1)",
        "update shop SET size = 1",
        "CREATE TABLE t (a int)",
        "SELECT 1 INTO t",
        "WITH d AS (DELETE FROM shop) SELECT 1",
        "SELECT city FROM shop FOR UPDATE"
      })
  void refusesWrites(String sql) {
    assertFails("25006", () -> rows(connection, sql));
  }

  @Test
  void stopsAQueryOnRequestOrAtItsTimeout() throws SQLException {
    try (Statement statement = connection.createStatement()) {
      CompletableFuture<?> cancelled =
          CompletableFuture.runAsync(
              () -> assertFails("57014", () -> statement.execute(TestPort.ENDLESS)));
      await().until(() -> server.queries.running(Identity.LOCAL).size() == 1);
      statement.cancel();
      assertThat(cancelled).succeedsWithin(Duration.ofSeconds(20));
      statement.execute("SET statement_timeout = 100");
      assertThatThrownBy(() -> statement.execute(TestPort.ENDLESS))
          .hasMessageContaining("statement timeout");
      statement.execute("RESET ALL");
    }
    assertThat(rows(connection, "SELECT 1")).isEqualTo("1");
  }

  @Test
  void sendsNoticesOfEstimatesAndWarnings(@TempDir Path folder) throws IOException, SQLException {
    try (TestPort own = new TestPort(folder, null, PostgresLimits.DEFAULT);
        Connection client = own.connect("user=ann&options=-c%20TimeZone=cube");
        Statement statement = client.createStatement()) {
      assertThat(rows(statement.executeQuery("SELECT min(ts) FROM shop")))
          .isEqualTo("2025-01-31 19:00:00+09");
      assertThat((Throwable) statement.getWarnings()).isNull();
      statement.execute("SELECT approx_percentile(amount, 0.5) FROM shop");
      assertThat((Throwable) statement.getWarnings()).hasMessageContaining("approximate");
      statement.execute("SELECT count(*) FROM shop WHERE ts > '2025-01-31 19:30'");
      assertThat(statement.getWarnings().getSQLState()).isEqualTo("01000");
      own.shop.commit(
          "axxyyzzww"
              .chars()
              .mapToObj(page -> TestPort.sale("10:00", "Oslo", 1, Character.toString(page), "1.00"))
              .toList());
      statement.execute("SELECT page, count(*) FROM shop GROUP BY 1 ORDER BY 2 DESC LIMIT 1");
      assertThat(((PSQLWarning) statement.getWarnings()).getServerErrorMessage().getDetail())
          .matches("(?s)\\{\\w}: from \\d+ to \\d+.*");
    }
  }

  @Test
  void neverGivesOneSessionsAnswerToAnother() throws SQLException {
    String sql =
        "SELECT current_setting('application_name') || city, count(*) FROM shop WHERE size = 1 AND (SELECT count(*) FROM generate_series(1, 300000)) > 0 GROUP BY 1";
    try (Connection other = server.connect("user=bo&ApplicationName=b")) {
      connection.setClientInfo("ApplicationName", "a");
      ExecutorService thread = Executors.newSingleThreadExecutor();
      Future<String> theirs =
          thread.submit(
              () -> {
                other.createStatement().execute("SET TIME ZONE 'UTC'");
                return rows(other, sql);
              });
      thread.shutdown();
      assertThat(rows(connection, sql)).isEqualTo("aOslo|1");
      assertThat(theirs).succeedsWithin(Duration.ofSeconds(20)).isEqualTo("bOslo|1");
      assertThat(rows(other, sql)).isEqualTo("bOslo|1");
    }
  }
}
