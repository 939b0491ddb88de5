package io.tidecube.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetEventsTest {
  @TempDir Path folder;

  private Path written(String query, String options) throws SQLException {
    Path file = folder.resolve("rows.parquet");
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      statement.execute("COPY (%s) TO '%s' (FORMAT parquet, %s)".formatted(query, file, options));
    }
    return file;
  }

  private static List<String> events(Path file, ExpectedColumn... expected) {
    List<String> events = new ArrayList<>();
    try (InputFile input =
        InputFile.open(file, "rows.parquet", InputOptions.DEFAULTS, List.of(expected))) {
      for (byte[] event; (event = input.next()) != null; ) {
        events.add(new String(event, UTF_8).replace('"', '\''));
      }
    }
    return events;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"uncompressed", "snappy", "zstd", "gzip", "lz4_raw", "zstd, PARQUET_VERSION v2"})
  void readsEveryRowGroupInEachCodec(String codec) throws SQLException {
    Path file =
        written(
            "SELECT i, 'v' || i % 7 AS v FROM range(5000) t(i)",
            "ROW_GROUP_SIZE 2048, COMPRESSION " + codec);
    assertThat(events(file))
        .isEqualTo(
            IntStream.range(0, 5000)
                .mapToObj(i -> "{'i':%s,'v':'v%s'}".formatted(i, i % 7))
                .toList());
  }

  @Test
  void keepsEveryValueExactly() throws SQLException {
    Path file =
        written(
            """
        SELECT -1.25::DECIMAL(4,2) a, 0.0000001::DECIMAL(18,7) b, -12345678901234567890.12::DECIMAL(38,2) c,
          18446744073709551615::UBIGINT d, 4294967295::UINTEGER e, 0.1::FLOAT f, DATE '1969-12-31' g,
          TIMESTAMPTZ '2024-01-02 03:04:05.678901+02' h, TIMESTAMP_NS '1969-12-31 23:59:59.999999999' i,
          TIMESTAMP_MS '2024-01-02 03:04:00' j, {'city': 'Köln', 'zip': NULL} k, [1, NULL] l, MAP {'x': true} m,
          UUID '00112233-4455-6677-8899-aabbccddeeff' n, '\\xFF'::BLOB o, NULL::INT p, TIME '03:04:00' q
        """,
            "COMPRESSION snappy");
    assertThat(events(file))
        .containsExactly(
            "{'a':-1.25,'b':0.0000001,'c':-12345678901234567890.12,'d':18446744073709551615,'e':4294967295,'f':0.1,'g':'1969-12-31',"
                + "'h':'2024-01-02T01:04:05.678901Z','i':'1969-12-31T23:59:59.999999999','j':'2024-01-02T03:04:00','k':{'city':'Köln'},"
                + "'l':[1,null],'m':{'x':true},'n':'00112233-4455-6677-8899-aabbccddeeff','o':'\\\\xff','q':'03:04:00'}");
  }

  @Test
  void readsOnlyTheExpectedColumnsAndNamesWhatIsWrong() throws SQLException, IOException {
    Path file = written("SELECT 1 AS \"User ID\", 2 AS other", "COMPRESSION snappy");
    assertThat(events(file, new ExpectedColumn("user_id", true, true)))
        .containsExactly("{'user_id':1}");
    assertThatThrownBy(() -> events(file, new ExpectedColumn("ts", false, true)))
        .hasMessageContaining("has no column ts");
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 60));
    assertThatThrownBy(() -> events(file)).hasMessageContaining("cut short");
  }
}
