package io.tidecube.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.tidecube.access.Access;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.StoreAddress;
import io.tidecube.query.QueryService;
import io.tidecube.testing.TestCube;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.StringJoiner;
import javax.net.ssl.SSLContext;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Two cubes in a real catalog, behind a PostgreSQL port on loopback. */
final class TestPort implements AutoCloseable {
  /** Runs for minutes unless it is stopped. */
  static final String ENDLESS =
      "SELECT count(*) FROM generate_series(1, 100000) a JOIN generate_series(1, 100000) b ON a + b < 0";

  static final String SHOP =
      """
      name: shop
      source: {topic: shop}
      time: {column: ts, grain: hour, zone: Asia/Tokyo}
      columns: {city: varchar, size: integer, page: varchar, amount: "decimal(12,2)"}
      dimensions: [city, size]
      measures:
        - sum(amount)
        - percentile(amount)
        - top_n(page, count(*), 2, 3, approximate)
      """;

  final Catalog catalog;
  final TestCube shop;
  final QueryService queries;
  final Access access;
  final int port;
  private final PostgresServer server;

  TestPort(Path folder, SSLContext tls, PostgresLimits limits) throws IOException {
    catalog = Catalog.open(StoreAddress.local(folder));
    shop = new TestCube(catalog, SHOP);
    shop.commit(
        List.of(sale("10:00", "Oslo", 1, "a", "1.50"), sale("16:00", "Zürich", 2, "a", "20.25")));
    catalog.cubes().apply(SHOP.replace("shop", "wages"));
    queries = new QueryService(catalog, new SimpleMeterRegistry());
    access = new Access(catalog, false);
    ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    port = listener.getLocalPort();
    server = new PostgresServer(listener, queries, access, tls, limits);
  }

  static Object[] sale(String time, String city, long size, String page, String amount) {
    return new Object[] {
      Instant.parse("2025-01-31T" + time + ":00Z"), city, size, page, new BigDecimal(amount)
    };
  }

  Connection connect(String parameters) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://localhost:" + port + "/tidecube?" + parameters);
  }

  static String rows(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return rows(statement.executeQuery(sql));
    }
  }

  /** The named columns or else all, as in {@code a|1, b|2}. */
  static String rows(ResultSet result, String... columns) throws SQLException {
    StringJoiner rows = new StringJoiner(", ");
    while (result.next()) {
      StringJoiner row = new StringJoiner("|");
      for (int i = 0;
          i < (columns.length > 0 ? columns.length : result.getMetaData().getColumnCount());
          i++) {
        row.add(columns.length > 0 ? result.getString(columns[i]) : result.getString(i + 1));
      }
      rows.add(row.toString());
    }
    return rows.toString();
  }

  static void assertFails(String sqlState, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            SQLException.class,
            failure ->
                assertThat(failure.getSQLState()).as(failure.getMessage()).isEqualTo(sqlState));
  }

  @Override
  public void close() {
    server.close();
    queries.close();
    catalog.close();
  }
}
