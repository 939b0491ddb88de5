package io.tidecube.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidecube.access.Identity;
import io.tidecube.sql.PostgresOracle;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The messages themselves. Where PostgreSQL can hold the same conversation, it is the oracle. */
class ProtocolTest {
  private static TestPort server;
  private static int postgres;

  private interface Script {
    List<String> run(RawClient client) throws IOException;
  }

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException, SQLException {
    server = new TestPort(folder, null, PostgresLimits.DEFAULT);
    postgres = PostgresOracle.shared().port();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static void assertLikePostgres(Script script) throws IOException {
    try (RawClient ours = RawClient.ready(server.port);
        RawClient theirs = RawClient.ready(postgres)) {
      theirs.query("SET TIME ZONE 'UTC'");
      assertThat(script.run(ours)).containsExactlyElementsOf(script.run(theirs));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        " / ;; / -- nothing / SELECT ';'; SELECT 2;; / SELECT 1; SELECT 1 % 0; SELECT 3 / SELECT 'open / SELECT nope / TABLES",
        "BEGIN READ ONLY / BEGIN / SELECT 1 % 0 / SELECT 1 / SHOW timezone / COMMIT / COMMIT / ROLLBACK / START TRANSACTION ISOLATION LEVEL READ UNCOMMITTED, READ ONLY / SHOW transaction isolation level / END / SHOW transaction_isolation",
        "BEGIN; SET application_name = 'a' / SET LOCAL TIME ZONE 'asia/tokyo' / SELECT '2025-01-01 00:00Z'::timestamptz / COMMIT / SHOW TIME ZONE / BEGIN; SET application_name TO b; ROLLBACK / SET application_name = c; SELECT 1 % 0 / SHOW application_name / RESET application_name",
        "SAVEPOINT a / BEGIN; SAVEPOINT a; SET statement_timeout = '2min' / SELECT nope / RELEASE a / ROLLBACK TO SAVEPOINT a / SHOW statement_timeout / RELEASE a / RELEASE a / ABORT",
        "SET nope = 1 / SHOW nope / SET my.own = 'x'; SELECT current_setting('my.own') / SET server_version = '9' / SET TIME ZONE 'Mars' / SET statement_timeout = 'soon' / SET statement_timeout = 60000; SHOW statement_timeout / SET search_path = '$user', public, \"A\"; SHOW search_path / SET DateStyle = 'ISO'; SET NAMES 'utf-8'; SET ROLE NONE / BEGIN; DISCARD ALL / ROLLBACK / DEALLOCATE nope / DEALLOCATE ALL; CLOSE ALL; UNLISTEN *",
        "SET TIME ZONE -7; SELECT '2025-01-01 00:00Z'::timestamptz; SET TIME ZONE INTERVAL '+05:30' HOUR TO MINUTE; SELECT '2025-01-01 00:00Z'::timestamptz; SET TIME ZONE 'GMT-03:00'; SELECT '2025-01-01 00:00Z'::timestamptz; SET TIME ZONE 'CET'; SELECT '2025-07-01 00:00Z'::timestamptz",
        "DECLARE c CURSOR FOR SELECT 1 / BEGIN; DECLARE c NO SCROLL CURSOR FOR SELECT generate_series(1, 4); DECLARE h CURSOR WITH HOLD FOR SELECT 9 / FETCH c; FETCH FORWARD 2 FROM c; FETCH ALL IN c; FETCH c / COMMIT / FETCH c / FETCH h; CLOSE h / CLOSE h"
      })
  void simpleQueries(String statements) throws IOException {
    assertLikePostgres(
        client -> {
          List<String> replies = new ArrayList<>();
          for (String sql : statements.split(" / ", -1)) {
            replies.add(sql + " -> " + client.query(sql));
          }
          return replies;
        });
  }

  @Test
  void extendedQueries() throws IOException {
    assertLikePostgres(
        client ->
            List.of(
                client
                    .parse("s", "SELECT generate_series(1, 5)")
                    .bind("p", "s")
                    .send('D', 'P', "p")
                    .execute("p", 2)
                    .execute("p", 2)
                    .execute("p", 2)
                    .execute("p", 2)
                    .sync(),
                client.execute("p", 0).parse("", "SELECT 1").sync(),
                client.parse("s", "SELECT 1").sync(),
                client.parse("", "SELECT 1; SELECT 2").sync(),
                client.parse("", "").bind("", "").send('D', 'P', "").execute("", 0).sync(),
                client
                    .parse("", "SELECT $1::int8, $2 || 'x', now() > $3")
                    .send('D', 'S', "")
                    .bind("", "")
                    .sync(),
                client.query("BEGIN"),
                client.bind("p", "s").execute("p", 1).sync(),
                client.execute("p", 1).send('C', 'P', "p").send('C', 'S', "s").bind("", "s").sync(),
                client.parse("", "SELECT 1").sync(),
                client.parse("", "ROLLBACK").bind("", "").execute("", 0).sync(),
                client.parse("", "SHOW DateStyle").send('D', 'S', "").send('H').reply(),
                client.sync(),
                client.send('D', 'X', "").sync(),
                client.send('B', "").sync(),
                client.send('Q', (Object) new byte[] {(byte) 0xFF, 0}).replies()));
  }

  @Test
  void binaryResults() throws IOException {
    String sql =
        """
        SELECT true, -2::int2, 3, 4::int8, 1.5::real, -2.5::float8, 'é', NULL::int, 0::numeric, 0.00, 10000::numeric, -12345.678900, 0.00001, 1e20,
          date '1999-12-31', time '10:00:00.5', timestamp '1970-01-01 00:00:00.25', timestamptz '9999-01-31 10:00+02', interval '1 mon -2 days 3 s',
          ARRAY[1, NULL], '{}'::text[], ARRAY[1.5], 'pg_class'::regclass""";
    assertLikePostgres(
        client ->
            List.of(
                client
                    .parse("", sql)
                    .send('B', "", "", (short) 0, (short) 0, (short) 1, (short) 1)
                    .execute("", 0)
                    .sync()));
  }

  @ParameterizedTest
  @CsvSource({
    "16,01",
    "21,fffe",
    "26,fffffffe",
    "700,3fc00000",
    "701,400921fb54442d18",
    "1700,000300014000000600010929" + "1a85",
    "1700,0001fffe0000000503e8",
    "1700,0000000000000002",
    "1082,ffffffff",
    "1083,0000000861c46800",
    "1114,ffffffffffffffff",
    "1184,0002d0000000f001",
    "1186,00000000002dc6c0fffffffe00000001",
    "1009,000000010000000100000019000000020000000100000002612cffffffff",
    "1007,000000000000000000000017",
    "23,0000000001",
    "23,01",
    "1700,00010000000000002710"
  })
  void binaryParameters(int type, String hex) throws IOException {
    byte[] value = HexFormat.of().parseHex(hex);
    assertLikePostgres(
        client ->
            List.of(
                client
                    .send('P', "", "SELECT $1", (short) 1, type)
                    .send(
                        'B',
                        "",
                        "",
                        (short) 1,
                        (short) 1,
                        (short) 1,
                        value.length,
                        value,
                        (short) 0)
                    .execute("", 0)
                    .sync()));
  }

  @Test
  void usesTheCubesZoneUntilOneIsSet() throws IOException {
    try (RawClient client = RawClient.ready(server.port)) {
      String days = "SELECT date_trunc('day', max(ts)) FROM shop";
      assertThat(client.query(days)).contains("D:2025-02-01 00:00:00+09");
      assertThat(client.query("SET TIME ZONE 'UTC';" + days)).contains("D:2025-01-31 00:00:00+00");
      assertThat(client.query("DISCARD ALL;" + days)).contains("D:2025-02-01 00:00:00+09");
    }
  }

  @Test
  void cancelsTheQueryOfAClientThatGoes() throws IOException {
    try (RawClient client = RawClient.ready(server.port)) {
      client
          .parse("", TestPort.ENDLESS)
          .bind("", "")
          .execute("", 0)
          .send('S')
          .send('Q', TestPort.ENDLESS);
      await().until(() -> server.queries.running(Identity.LOCAL).size() == 1);
    }
    await()
        .during(Duration.ofMillis(200))
        .until(() -> server.queries.running(Identity.LOCAL).isEmpty());
  }

  @Test
  void refusesWhatIsBeyondALimitAndGoesOn() throws IOException {
    try (RawClient client = RawClient.ready(server.port)) {
      client.write(
          ByteBuffer.allocate(5).put((byte) 'Q').putInt(PostgresLimits.MESSAGE_BYTES + 5).array());
      assertThat(client.replies()).isEqualTo("E:54000 Z:I");
      client.write(new byte[PostgresLimits.MESSAGE_BYTES + 1]);
      for (int i = 0; i <= PostgresLimits.STATEMENTS; i++) {
        client.parse("s" + i, "SELECT 1");
      }
      assertThat(client.sync()).isEqualTo("1 ".repeat(PostgresLimits.STATEMENTS) + "E:54000 Z:I");
      for (int i = 0; i <= PostgresLimits.PORTALS; i++) {
        client.bind("p" + i, "s0");
      }
      assertThat(client.sync()).isEqualTo("2 ".repeat(PostgresLimits.PORTALS) + "E:54000 Z:I");
      assertThat(client.query("DEALLOCATE s0")).isEqualTo("C:DEALLOCATE Z:I");
      assertThat(client.parse("more", "SELECT 1").sync()).isEqualTo("1 Z:I");
      assertThat(client.send('?').replies()).isEqualTo("E:08P01 closed");
    }
  }

  @Test
  void refusesABrowsersRequestAtItsFirstBytes() throws IOException {
    try (RawClient client = new RawClient(server.port)) {
      assertThat(client.write("POST".getBytes(UTF_8)).replies()).isEqualTo("E:08P01 closed");
    }
  }

  @Test
  void offersItsVersionToANewerClient() throws IOException {
    try (RawClient client = new RawClient(server.port)) {
      assertThat(client.send('\0', (3 << 16) + 2, "user", "ann", "_pq_.x", "1", "").replies())
          .startsWith("v R K")
          .endsWith("Z:I");
    }
  }

  @Test
  void limitsConnectionsAndTheTimeToStart(@TempDir Path folder) throws IOException {
    try (TestPort small = new TestPort(folder, null, new PostgresLimits(1, Duration.ofSeconds(2)));
        RawClient first = RawClient.ready(small.port);
        RawClient second = new RawClient(small.port);
        RawClient silent = new RawClient(small.port)) {
      assertThat(second.send('\0', 3 << 16, "user", "ann", "").replies())
          .isEqualTo("E:53300 closed");
      assertThat(silent.replies()).isEqualTo("closed");
      assertThat(first.query("SELECT 1")).contains("D:1");
    }
  }
}
