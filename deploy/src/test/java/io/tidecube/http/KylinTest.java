package io.tidecube.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidecube.testing.TestServer;
import java.math.BigDecimal;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Kylin 4's own JDBC driver, and the requests that its REST callers send. */
class KylinTest {
  private static final TestServer server = TestServer.shared();
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static Connection connection;

  @BeforeAll
  static void connect() throws SQLException {
    server.produce(
        "kylin_sales",
        List.of(
            "{\"ts\":\"2025-03-01T10:15:00.250Z\",\"city\":\"Köln?\",\"units\":1,\"buyer\":5000000000,\"ratio\":0.5,\"price\":1.50,\"paid\":true,\"due\":\"2025-04-01\"}",
            "{\"ts\":\"2025-03-02T10:00:00Z\",\"city\":\"O'Hare\",\"units\":2,\"buyer\":2,\"ratio\":1e20,\"price\":2.25,\"paid\":false,\"due\":\"2025-04-02\"}",
            "{\"ts\":\"2025-03-03T10:00:00Z\",\"units\":3}"));
    server
        .api()
        .apply(
            """
            name: kylin_sales
            source: {topic: kylin_sales}
            time: {column: ts, grain: millisecond, zone: Europe/Berlin}
            columns: {city: varchar, units: integer, buyer: bigint, ratio: double, price: "decimal(12,2)", paid: boolean, due: date}
            dimensions: [city, units, buyer, ratio, price, paid, due]
            """);
    server.awaitRecords("kylin_sales", 3);
    connection =
        DriverManager.getConnection(
            server.url().replace("http:", "jdbc:kylin:") + "/any_project", "ADMIN", "KYLIN");
  }

  @AfterAll
  static void disconnect() throws SQLException {
    connection.close();
  }

  @Test
  void theDriverListsTablesAndColumns() throws SQLException {
    DatabaseMetaData metadata = connection.getMetaData();
    assertThat(column(metadata.getSchemas(), "TABLE_SCHEM")).containsExactly("DEFAULT");
    assertThat(column(metadata.getTables(null, "DEFAULT", "KYLIN%", null), "TABLE_NAME"))
        .containsExactly("KYLIN_SALES");
    assertThat(column(metadata.getColumns(null, null, "KYLIN_SALES", "%"), "COLUMN_NAME"))
        .containsExactly("TS", "CITY", "UNITS", "BUYER", "RATIO", "PRICE", "PAID", "DUE");
    assertThat(column(metadata.getColumns(null, null, "KYLIN_SALES", "%"), "DATA_TYPE"))
        .containsExactly(
            Types.TIMESTAMP,
            Types.VARCHAR,
            Types.INTEGER,
            Types.BIGINT,
            Types.DOUBLE,
            Types.DECIMAL,
            Types.BOOLEAN,
            Types.DATE);
    assertThat(column(metadata.getColumns(null, null, "KYLIN_SALES", "PRICE"), "DECIMAL_DIGITS"))
        .containsExactly(2);
  }

  @Test
  void theDriverReadsEveryType() throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery(
                "SELECT ts, city, units, buyer, ratio, price, paid, due, AVG(price) AS \"Mean\", COUNT(*) n FROM \"DEFAULT\".\"KYLIN_SALES\" GROUP BY 1, 2, 3, 4, 5, 6, 7, 8 ORDER BY 1")) {
      assertThat(rows.getMetaData().getColumnLabel(2)).isEqualTo("CITY");
      assertThat(rows.getMetaData().getColumnLabel(9)).isEqualTo("Mean");
      assertThat(rows.next()).isTrue();
      assertThat(rows.getTimestamp("ts")).hasToString("2025-03-01 11:15:00.25");
      assertThat(rows.getObject("city")).isEqualTo("Köln?");
      assertThat(rows.getObject("units")).isEqualTo(1);
      assertThat(rows.getObject("buyer")).isEqualTo(5_000_000_000L);
      assertThat(rows.getObject("ratio")).isEqualTo(0.5);
      assertThat(rows.getBigDecimal("price")).isEqualTo(new BigDecimal("1.50"));
      assertThat(rows.getObject("paid")).isEqualTo(true);
      assertThat(rows.getDate("due")).hasToString("2025-04-01");
      assertThat(rows.getBigDecimal("Mean")).isEqualByComparingTo("1.5");
      assertThat(rows.getLong("n")).isEqualTo(1);
      assertThat(rows.next()).isTrue();
      assertThat(rows.getDouble("ratio")).isEqualTo(1e20);
      assertThat(rows.next()).isTrue();
      for (String name : List.of("city", "buyer", "ratio", "price", "paid", "due")) {
        assertThat(rows.getObject(name)).isNull();
      }
    }
  }

  @Test
  void theDriverBindsEveryType() throws SQLException {
    assertThat(unitsWhere("city=?", "O'Hare")).containsExactly(2);
    assertThat(unitsWhere("city = ?", "x' OR 1 = 1 --")).isEmpty();
    assertThat(unitsWhere("units IN (?,?)", (byte) 1, (short) 3)).containsExactly(1, 3);
    assertThat(unitsWhere("units>?+1", 1)).containsExactly(3);
    assertThat(unitsWhere("units < ?", 1.4)).containsExactly(1);
    assertThat(unitsWhere("buyer = ?", 5_000_000_000L)).containsExactly(1);
    assertThat(unitsWhere("ratio = ? OR ratio = ?", 0.5f, 1e20)).containsExactly(1, 2);
    assertThat(unitsWhere("price = ?", new BigDecimal("2.25"))).containsExactly(2);
    assertThat(unitsWhere("paid = ?", true)).containsExactly(1);
    assertThat(unitsWhere("due = ?", Date.valueOf("2025-04-02"))).containsExactly(2);
    assertThat(unitsWhere("ts = ?", Timestamp.valueOf("2025-03-01 11:15:00.25")))
        .containsExactly(1);
    assertThat(unitsWhere("CAST(ts AS time) = ?", Time.valueOf("11:00:00"))).containsExactly(2, 3);
  }

  @Test
  void theDriverKeepsToItsRowLimitAndReportsErrors() throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setMaxRows(2);
      assertThat(
              column(
                  statement.executeQuery(
                      "SELECT units FROM DEFAULT.kylin_sales GROUP BY 1 ORDER BY 1 LIMIT 3"),
                  "units"))
          .containsExactly(1, 2);
      assertThatThrownBy(() -> statement.executeQuery("SELECT cty FROM kylin_sales"))
          .isInstanceOf(SQLException.class)
          .hasMessageContaining("city");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ;-- the end?                       | 0 | 0 | 123
          ''                                 | 2 | 0 | 12
          ;                                  | 1 | 1 | 2
          -- limit 1                         | 0 | 2 | 3
          LIMIT 2                            | 1 | 1 | 23
          OFFSET 1                           | 1 | 2 | 2
          FETCH FIRST 2 ROWS ONLY            | 1 | 0 | 12
          ', (SELECT 1 LIMIT 1 OFFSET 0)'    | 1 | 2 | 3
          """)
  void aRequestsLimitAndOffsetYieldToTheQuerys(String ending, int limit, int offset, String units)
      throws Exception {
    String sql =
        "SELECT units FROM defaultCatalog.default.kylin_sales GROUP BY 1 ORDER BY 1 " + ending;
    JsonNode reply =
        post(
            200,
            Map.of(
                "sql",
                sql,
                "limit",
                limit,
                "offset",
                "" + offset,
                "project",
                "p",
                "acceptPartial",
                false));
    assertThat(reply.path("results").toString().replaceAll("\\D", "")).isEqualTo(units);
  }

  @Test
  void aReplyHasKylinsShape() throws Exception {
    JsonNode reply =
        post(
            200,
            Map.of(
                "sql",
                "SELECT MAX(ts) AS last, COUNT(*), '\"DEFAULT\".?', MIN(?) FROM kylin_sales WHERE city = 'Köln?'",
                "params",
                List.of(
                    Call.JSON
                        .createObjectNode()
                        .put("className", "java.lang.Long")
                        .putNull("value"))));
    assertThat(reply.path("results"))
        .hasToString("[[\"2025-03-01 11:15:00.25\",\"1\",\"\\\"DEFAULT\\\".?\",null]]");
    assertThat(reply.at("/columnMetas/0").toString())
        .contains("\"label\":\"LAST\"", "\"columnTypeName\":\"TIMESTAMP\"", "catelogName");
    assertThat(reply.toString())
        .contains("\"isException\":false", "\"pushDown\":false", "\"duration\":");

    JsonNode failure = post(500, Map.of("sql", "SELECT 1 / 0"));
    assertThat(failure.path("isException").asBoolean()).isTrue();
    for (String key : List.of("exceptionMessage", "exception", "msg")) {
      assertThat(failure.path(key).asText()).contains("division by zero");
    }
    assertThat(post(400, Map.of("sql", "SELECT 1", "limit", "1; x")).toString())
        .contains("limit must be");
    assertThat(post(400, Map.of("sql", "SELECT ?", "params", List.of(1))).toString())
        .contains("className");
  }

  private static JsonNode post(int status, Map<String, ?> body) throws Exception {
    HttpResponse<String> reply =
        HTTP.send(
            HttpRequest.newBuilder(URI.create(server.url() + "/kylin/api/query"))
                .POST(HttpRequest.BodyPublishers.ofString(Call.JSON.writeValueAsString(body)))
                .build(),
            HttpResponse.BodyHandlers.ofString());
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(status);
    return Call.JSON.readTree(reply.body());
  }

  private static List<Object> unitsWhere(String condition, Object... parameters)
      throws SQLException {
    try (PreparedStatement statement =
        connection.prepareStatement(
            "SELECT units FROM kylin_sales WHERE " + condition + " GROUP BY 1 ORDER BY 1")) {
      for (int i = 0; i < parameters.length; i++) {
        if (parameters[i] instanceof BigDecimal number) {
          statement.setBigDecimal(i + 1, number);
        } else {
          statement.setObject(i + 1, parameters[i]);
        }
      }
      return column(statement.executeQuery(), "UNITS");
    }
  }

  private static List<Object> column(ResultSet rows, String name) throws SQLException {
    try (rows) {
      List<Object> values = new ArrayList<>();
      while (rows.next()) {
        values.add(rows.getObject(name));
      }
      return values;
    }
  }
}
