package io.tidecube.decode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidecube.column.CodedColumn;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Events;
import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.cube.Cube;
import io.tidecube.cube.CubeFile;
import io.tidecube.cuboid.TimeLevel;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EventDecoderTest {
  private static final Clock NOW =
      Clock.fixed(Instant.parse("2025-01-01T00:00:00Z"), ZoneOffset.UTC);
  private static final String TIME = "\"ts\":\"2024-05-06T10:00:00Z\"";

  private static Cube cube(String time, String column, String more) {
    return CubeFile.parse(
        """
        name: c
        source: {topic: t}
        time: {column: ts, %s}
        columns: {v: %s, unused: integer}
        dimensions: [v]
        %s
        """
            .formatted(time, column, more),
        null);
  }

  private static Cube withColumn(String column) {
    return cube("grain: second", column, "");
  }

  /** The value of a field as text, or the reason for the rejection. */
  private static String read(Cube cube, Field field, String record) {
    EventDecoder decoder = new EventDecoder(cube, NOW);
    String rejection = add(decoder, record);
    Events events = decoder.finish().events();
    assertThat(events.size()).isEqualTo(rejection == null ? 1 : 0);
    return rejection != null
        ? rejection
        : String.valueOf(events.values(field.id()).box(field.type(), 0));
  }

  private static String value(Cube cube, String members) {
    return read(cube, cube.dimensions().get(0), "{" + TIME + "," + members + "}");
  }

  private static String add(EventDecoder decoder, String record) {
    // Bytes on both sides show up any read outside the record.
    byte[] padded = ("9\"" + record + "9\"}").getBytes(UTF_8);
    return decoder.add(padded, 2, padded.length - 3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          varchar        | "żółw 🐢"                   | żółw 🐢
          varchar        | "\\u017c\\ud83d\\udc22\\/"  | ż🐢/
          varchar        | ""                          | ''
          varchar        | 1.50e3                      | 1.50e3
          varchar        | true                        | true
          boolean        | "TRUE"                      | true
          boolean        | false                       | false
          boolean        | 0                           | false
          integer        | "12"                        | 12
          integer        | " +12 "                     | 12
          integer        | 12.00                       | 12
          integer        | 1.2e3                       | 1200
          integer        | -2147483648                 | -2147483648
          integer        | null                        | null
          bigint         | 9223372036854775807         | 9223372036854775807
          bigint         | -9223372036854775808        | -9223372036854775808
          double         | 0.1                         | 0.1
          double         | -0.0                        | 0.0
          double         | 0e5                         | 0.0
          double         | "1e300"                     | 1.0E300
          decimal(5,2)   | 1.005                       | 1.01
          decimal(5,2)   | -1.005                      | -1.01
          decimal(5,2)   | 1.00499999999999999999999   | 1.00
          decimal(5,2)   | 999.994                     | 999.99
          decimal(5,2)   | 5e-3                        | 0.01
          decimal(5,2)   | ".5"                        | 0.50
          decimal(19,4)  | 700000000000000.0001        | 700000000000000.0001
          decimal(38,2)  | -123456789012345678901.235  | -123456789012345678901.24
          date           | "2024-02-29"                | 2024-02-29
          date           | "2024-02-29T23:00:00-05:00" | 2024-02-29
          timestamp      | "2024-05-06 10:00:00.25+02" | 2024-05-06T08:00:00.250Z
          """)
  void readsValues(String type, String json, String expected) {
    assertThat(value(withColumn('"' + type + '"'), "\"v\":" + json)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          varchar      | {"a":1}             | does not fit the type varchar
          varchar      | [1]                 | does not fit the type varchar
          varchar      | "\\ud83d!"          | does not fit the type varchar
          boolean      | "maybe"             | is not a boolean
          boolean      | 2                   | is not a boolean
          integer      | 1.5                 | is not a whole number
          integer      | 2147483648          | is out of range for integer
          integer      | ""                  | is not a number
          integer      | "-"                 | is not a number
          integer      | "1,000"             | is not a number
          integer      | true                | is not a number
          bigint       | 9223372036854775808 | is out of range for bigint
          bigint       | 1e999999999         | is out of range
          double       | NaN                 | does not fit the type double
          double       | -Infinity           | does not fit the type double
          double       | "NaN"               | is not a finite number
          double       | 1e999               | is out of range for double
          double       | 1e-999              | is out of range for double
          double       | "1d"                | is not a number
          decimal(5,2) | 999.995             | is out of range for decimal(5,2)
          decimal(5,2) | 1e9999              | is out of range for decimal(5,2)
          date         | "2023-02-29"        | ISO 8601
          date         | "01/02/2024"        | ISO 8601
          timestamp    | 1714989600          | ISO 8601
          """)
  void rejectsOrNullsValuesThatDoNotFit(String type, String json, String reason) {
    assertThat(value(withColumn('"' + type + '"'), "\"v\":" + json))
        .startsWith("v: ")
        .endsWith(reason + ".");
    assertThat(value(withColumn("{type: \"" + type + "\", on_error: set_null}"), "\"v\":" + json))
        .isEqualTo("null");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          v        | "v":1,"v":2                        | 2
          v        | "v":"bad","v":null                 | null
          v        | "V":1                              | 1
          v        | "v":1,"V":2                        | 1
          v        | "V":2,"v":1                        | 1
          v        | "\\u0076":1                        | 1
          v        | "x":{"v":1},"y":[{"v":2}]          | null
          v        | "v":1,"x":NaN,"y":"\\ud83d"        | 1
          geo.city | "geo":{"zip":2,"city":1},"city":3  | 1
          geo.city | "GEO":{"City":1}                   | 1
          geo.city | "geo":{"city":1},"geo":{}          | null
          geo.city | "geo":5                            | null
          geo.city | "geo":[{"city":1}]                 | null
          """)
  void findsFields(String path, String members, String expected) {
    assertThat(value(withColumn("{type: integer, path: " + path + "}"), members))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          iso                 | "2024-05-06"                         | 2024-05-05T22:00:00Z
          iso                 | "2024-05-06 18:01"                   | 2024-05-06T16:01:00Z
          iso                 | "2024-05-06T12:00:00-0230"           | 2024-05-06T14:30:00Z
          iso                 | "2024-05-06T23:59:59.999999999Z"     | 2024-05-06T23:59:59.999Z
          iso                 | "2024-05-06t23:59:59,9999999z"       | 2024-05-06T23:59:59.999Z
          iso                 | "2024-05-06 10:00:00 UTC"            | 2024-05-06T10:00:00Z
          iso                 | "2024-03-31 02:30:00"                | 2024-03-31T01:30:00Z
          iso                 | "2024-10-27 02:30:00"                | 2024-10-27T01:30:00Z
          iso                 | "1969-12-31T23:59:59.9995Z"          | 1969-12-31T23:59:59.999Z
          epoch_seconds       | 1714989600.2509999                   | 2024-05-06T10:00:00.250Z
          epoch_seconds       | 1.7149896e9                          | 2024-05-06T10:00:00Z
          epoch_seconds       | -1                                   | 1969-12-31T23:59:59Z
          epoch_millis        | "1714989600001"                      | 2024-05-06T10:00:00.001Z
          epoch_micros        | 1714989600001999                     | 2024-05-06T10:00:00.001Z
          dd/MM/yyyy          | "06/05/2024"                         | 2024-05-05T22:00:00Z
          yyyyMMddHH          | 2024050612                           | 2024-05-06T10:00:00Z
          dd/MMM/uuuu:HH:mm Z | "06/MAY/2024:12:00 +0300"            | 2024-05-06T09:00:00Z
          """)
  void readsTimes(String format, String json, String expected) {
    assertThat(time(format, json)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          iso           | null                      | has no time
          iso           | "2024-02-30T10:00:00Z"    | ISO 8601
          iso           | "2024-05-06T25:00:00Z"    | ISO 8601
          iso           | "2024-05-06T10:00:00Zulu!"| ISO 8601
          iso           | "05/06/2024"              | ISO 8601
          iso           | {"a":1}                   | ISO 8601
          iso           | 1714989600000             | Set time.format
          iso           | "2026-06-01"              | past the latest time allowed
          epoch_millis  | 1714989660                | unit is probably wrong
          epoch_millis  | 0                         | unit is probably wrong
          epoch_millis  | 1714989720000000000       | unit is probably wrong
          epoch_seconds | 1714989600000             | unit is probably wrong
          epoch_seconds | "2024-05-06"              | is not a number
          dd/MM/yyyy    | "30/02/2024"              | pattern dd/MM/yyyy
          """)
  void rejectsTimes(String format, String json, String reason) {
    assertThat(time(format, json)).contains(reason);
  }

  private static String time(String format, String json) {
    Cube cube =
        cube("grain: millisecond, zone: Europe/Berlin, format: \"" + format + '"', "integer", "");
    return read(cube, cube.time().field(), "{\"ts\":" + json + "}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"UTC", "America/Havana", "Australia/Lord_Howe", "Asia/Kathmandu", "Pacific/Apia"})
  void readsAndFloorsLocalTimesAsTheZoneRulesDo(String name) {
    ZoneId zone = ZoneId.of(name);
    SplittableRandom random = new SplittableRandom(1);
    for (TimeLevel grain : List.of(TimeLevel.MINUTE, TimeLevel.HOUR, TimeLevel.DAY)) {
      EventDecoder decoder =
          new EventDecoder(cube("grain: " + grain + ", zone: " + name, "integer", ""), NOW);
      LongArrayList expected = new LongArrayList();
      LocalDateTime local = LocalDateTime.parse("2011-01-01T00:00");
      while (local.getYear() < 2013) {
        local = local.plusSeconds(random.nextInt(-20_000, 30_000));
        String text = DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(local);
        assertThat(add(decoder, "{\"ts\":\"" + text + "\"}")).isNull();
        Instant instant = local.atZone(zone).withLaterOffsetAtOverlap().toInstant();
        expected.add(grain.floor(ColumnType.micros(instant), zone));
      }
      LongColumn times = (LongColumn) decoder.finish().events().values(Field.TIME_ID).plain();
      assertThat(Arrays.equals(times.values(), expected.toLongArray())).as(grain.name()).isTrue();
    }
  }

  @Test
  void roundsDecimalsAsBigDecimalDoes() {
    SplittableRandom random = new SplittableRandom(2);
    Cube cube = withColumn("\"decimal(18,3)\"");
    for (int i = 0; i < 3000; i++) {
      BigDecimal sent =
          BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(8));
      BigDecimal rounded = sent.setScale(3, RoundingMode.HALF_UP);
      assertThat(value(cube, "\"v\":" + sent.toPlainString()))
          .endsWith(rounded.precision() > 18 ? "range for decimal(18,3)." : rounded.toString());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                | is empty
          not json          | not a JSON object
          [{"v":1}]         | not a JSON object
          {"v":12           | is cut off
          {"v":"a           | is cut off
          {"v":tr           | is cut off
          {"v":1}{"v":2}    | expected the end of the record at byte 8
          {"v":01}          | expected a comma or } at byte 7
          {"v":1,}          | expected a name in double quotes at byte 8
          {"x":"\\x"}       | expected a valid escape at byte 8
          {"x":"\\u12g4"}   | expected a hexadecimal digit at byte 11
          """)
  void saysWhereARecordDoesNotParse(String record, String reason) {
    String rejection = add(new EventDecoder(withColumn("integer"), NOW), record);
    assertThat(rejection).contains(reason);
  }

  @Test
  void passesOverAByteOrderMarkAndALineEnd() {
    Cube cube = withColumn("integer");
    assertThat(read(cube, cube.dimensions().get(0), "\uFEFF { " + TIME + ", \"v\" : 1 }\r\n"))
        .isEqualTo("1");
  }

  @Test
  void refusesWhatIsTooDeepOrTooLong() {
    Cube cube = withColumn("varchar");
    int levels = JsonFormat.MAX_DEPTH - 1;
    assertThat(value(cube, "\"v\":1,\"x\":" + "[".repeat(levels) + "]".repeat(levels)))
        .isEqualTo("1");
    assertThat(value(cube, "\"x\":" + "[{\"a\":".repeat(100_000))).contains("nested more than");
    String huge = '"' + "x".repeat(ValueReader.MAX_TEXT_BYTES + 1) + '"';
    assertThat(value(cube, "\"v\":" + huge)).contains("is longer than").hasSizeLessThan(200);
    assertThat(value(cube, "\"v\":1,\"x\":" + huge)).isEqualTo("1");
    assertThat(value(withColumn("bigint"), "\"v\":" + "9".repeat(1_000_000)))
        .contains("out of range");
  }

  @Test
  void keepsNothingOfRejectedOrExpiredRecords() {
    Cube cube = cube("grain: day", "varchar", "retention: 400d");
    EventDecoder decoder = new EventDecoder(cube, NOW);
    assertThat(add(decoder, "{" + TIME + ",\"v\":\"a\"}")).isNull();
    assertThat(add(decoder, "{" + TIME + ",\"v\":\"b\",\"unused\":\"x\"}")).startsWith("unused: ");
    assertThat(add(decoder, "{\"ts\":\"2020-01-01\",\"v\":\"c\"}")).isNull();
    assertThat(add(decoder, "{" + TIME + ",\"unused\":1}")).isNull();

    Decoded decoded = decoder.finish();

    Field v = cube.dimensions().get(0);
    assertThat(decoded.pastRetention()).isEqualTo(1);
    assertThat(decoded.events().values()).containsOnlyKeys(Field.TIME_ID, v.id());
    CodedColumn column = (CodedColumn) decoded.events().values(v.id());
    assertThat(Arrays.asList(column.box(v.type(), 0), column.box(v.type(), 1)))
        .containsExactly("a", null);
    assertThat(column.dictionary().size()).isEqualTo(2);
    assertThat(decoder.finish().events().size()).isZero();
  }
}
