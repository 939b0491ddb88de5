package io.tidecube.decode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.TextNode;
import com.sun.net.httpserver.HttpServer;
import io.tidecube.catalog.Tally;
import io.tidecube.column.Events;
import io.tidecube.cube.Cube;
import io.tidecube.cube.CubeFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Avro records are written by Avro's own library. */
class TopicFormatsTest {
  private static final String FIRST =
      """
      {"type": "record", "name": "Sale", "fields": [
        {"name": "ts", "type": {"type": "long", "logicalType": "timestamp-micros"}},
        {"name": "tags", "type": {"type": "array", "items": "string"}},
        {"name": "geo", "type": {"type": "record", "name": "Geo", "fields": [{"name": "city", "type": ["null", "string"]}]}},
        {"name": "amount", "type": {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}},
        {"name": "Count", "type": "int"}]}
      """;
  private static final String FIRST_SALE =
      "{\"ts\": 1714989600000000, \"tags\": [\"a\", \"b\"], \"geo\": {\"city\": {\"string\": \"Łódź\"}}, \"amount\": \"\\u0004\\u00d2\", \"Count\": -3}";
  private static final String LATER =
      """
      {"type": "record", "name": "Sale", "fields": [
        {"name": "paid", "aliases": ["amount"], "type": "float"},
        {"name": "geo", "type": {"type": "map", "values": {"type": "enum", "name": "City", "symbols": ["Oslo", "Rome"]}}},
        {"name": "new", "type": "boolean"},
        {"name": "ts", "type": "long"}]}
      """;
  private static final String LATER_SALE =
      "{\"paid\": 0.1, \"geo\": {\"near\": \"Oslo\", \"city\": \"Rome\"}, \"new\": true, \"ts\": 1714989660000}";

  private final List<String> authorizations = new ArrayList<>();
  private HttpServer registry;
  private volatile boolean down;

  @AfterEach
  void stop() {
    if (registry != null) {
      registry.stop(0);
    }
  }

  @Test
  void csvRowsAreReadByTheirDeclaredFields() {
    Cube cube = cube("format: csv, separator: ';', fields: [Count, unused, ts, geo.city, amount]");
    EventDecoder decoder =
        new EventDecoder(cube, cube.source().encoding(), Clock.systemUTC(), null);
    Function<String, String> add = row -> add(decoder, row.getBytes(UTF_8));
    assertThat(add.apply(" 7 ;x;1714989600000;\"a; \"\"b\"\"\";1.5\r\n")).isNull();
    assertThat(add.apply(";;1714989660000;;")).isNull();
    assertThat(add.apply("1,x,1714989600000,a,1")).contains("has 1 fields", "separator");
    assertThat(add.apply("1;x;1714989600000;\"a;1")).contains("quote");
    assertThat(add.apply("many;x;1714989600000;a;1")).startsWith("count:");
    assertThat(rows(cube, decoder))
        .containsExactly(
            "[2024-05-06T10:00:00Z, a; \"b\", 1.50, 7]",
            "[2024-05-06T10:01:00Z, null, null, null]");
    assertThat(decoder.tally())
        .isEqualTo(
            new Tally(
                2,
                Map.of(Tally.UNREADABLE, 2L, "count", 1L),
                Map.of("city", 1L, "amount", 1L, "count", 1L)));
  }

  @Test
  void aComputedColumnNeedsNoCsvField() {
    String file =
        "{name: t, source: {topic: t, format: csv, fields: [ts, n]}, time: {column: ts, grain: day}, columns: {n: integer, big: {type: boolean, expression: n > 5}}, dimensions: [n, big]}";
    Cube cube = CubeFile.parse(file, null);
    EventDecoder decoder =
        new EventDecoder(cube, cube.source().encoding(), Clock.systemUTC(), null);
    assertThat(add(decoder, "2024-05-06,7".getBytes(UTF_8))).isNull();
    assertThat(rows(cube, decoder)).containsExactly("[2024-05-06T00:00:00Z, 7, true]");
  }

  @Test
  void avroOfOneSchemaIsReadAndNoDamageEscapesAsAnError() throws IOException {
    Cube cube =
        CubeFile.parse(
            CubeFile.withSchemaInlined(
                file("format: avro, schema: 'sale.avsc'"),
                name -> Map.of("sale.avsc", FIRST).get(name)),
            null);
    EventDecoder decoder =
        new EventDecoder(cube, cube.source().encoding(), Clock.systemUTC(), null);
    byte[] sale = avro(FIRST, FIRST_SALE, -1);
    assertThat(add(decoder, sale)).isNull();
    assertThat(rows(cube, decoder)).containsExactly("[2024-05-06T10:00:00Z, Łódź, 12.34, -3]");
    for (int length = 0; length <= sale.length + 1; length++) {
      assertThat(add(decoder, Arrays.copyOf(sale, length)) == null)
          .isEqualTo(length == sale.length);
    }
    Random random = new Random(1);
    long rejected =
        IntStream.range(0, 20_000)
            .filter(
                trial -> {
                  byte[] damaged = sale.clone();
                  random
                      .ints(1 + random.nextInt(9), 0, sale.length)
                      .forEach(
                          at ->
                              damaged[at] = (byte) (random.nextBoolean() ? -1 : random.nextInt()));
                  return add(decoder, damaged) != null;
                })
            .count();
    assertThat(rejected).isGreaterThan(15_000);
  }

  @Test
  void aRegistrysSchemasEvolveAndItsOutageRejectsNothing() throws IOException {
    Cube cube = cube("format: avro, registry: '" + startRegistry() + "/'");
    EventDecoder decoder =
        new EventDecoder(cube, cube.source().encoding(), Clock.systemUTC(), null);
    assertThat(add(decoder, avro(FIRST, FIRST_SALE, 1))).isNull();
    assertThat(add(decoder, avro(FIRST, FIRST_SALE, 9))).contains("schema 9", "does not have");
    assertThat(add(decoder, "{}".getBytes(UTF_8))).contains("zero byte");
    down = true;
    assertThat(add(decoder, avro(FIRST, FIRST_SALE, 1))).isNull();
    assertThatThrownBy(() -> add(decoder, avro(LATER, LATER_SALE, 300)))
        .hasMessageContaining("HTTP status 503");
    down = false;
    assertThat(add(decoder, avro(LATER, LATER_SALE, 300))).isNull();
    assertThat(rows(cube, decoder)).hasSize(3).endsWith("[2024-05-06T10:01:00Z, Rome, 0.10, null]");
  }

  @Test
  void aRegistrysPasswordGoesOnlyToItsOwnUrl() throws IOException {
    String url = startRegistry();
    new SchemaRegistry(url, url.replace("//", "//ann:p@ss@")).schema(1);
    new SchemaRegistry(url, url.replace("//", "//ann:p@ss@") + "/other").schema(1);
    assertThat(authorizations)
        .containsExactly(
            "Basic " + Base64.getEncoder().encodeToString("ann:p@ss".getBytes(UTF_8)), null);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "format: csv | needs each field's name",
        "format: csv, fields: [ts, amount, count] | no field is named geo.city",
        "fields: [ts] | is for format: csv",
        "format: avro | either schema",
        "format: avro, schema: /etc/hosts | reads no files",
        "format: avro, schema: '{}' | not a valid Avro schema",
        "format: avro, registry: 'http://ann:secret@localhost' | may hold no password"
      })
  void aSourceThatCannotWorkIsRefused(String source, String cause) {
    assertThatThrownBy(() -> cube(source))
        .hasMessageContaining(cause)
        .hasMessageNotContaining("secret");
  }

  private String startRegistry() throws IOException {
    registry = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    registry.createContext(
        "/schemas/ids/",
        exchange -> {
          authorizations.add(exchange.getRequestHeaders().getFirst("Authorization"));
          String schema =
              Map.of("1", FIRST, "300", LATER)
                  .get(exchange.getRequestURI().getPath().substring("/schemas/ids/".length()));
          byte[] body =
              (down
                      ? "busy"
                      : schema == null
                          ? "{\"error_code\": 40403}"
                          : "{\"schema\": " + new TextNode(schema) + "}")
                  .getBytes(UTF_8);
          exchange.sendResponseHeaders(down ? 503 : schema == null ? 404 : 200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    registry.start();
    return "http://127.0.0.1:" + registry.getAddress().getPort();
  }

  private static byte[] avro(String schemaText, String json, int id) throws IOException {
    Schema schema = new Schema.Parser().parse(schemaText);
    Object record =
        new GenericDatumReader<>(schema).read(null, DecoderFactory.get().jsonDecoder(schema, json));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    if (id >= 0) {
      out.write(ByteBuffer.allocate(5).put((byte) 0).putInt(id).array());
    }
    BinaryEncoder encoder = EncoderFactory.get().blockingBinaryEncoder(out, null);
    new GenericDatumWriter<>(schema).write(record, encoder);
    encoder.flush();
    return out.toByteArray();
  }

  private static String add(EventDecoder decoder, byte[] record) {
    return decoder.add(record, 0, record.length);
  }

  private static List<String> rows(Cube cube, EventDecoder decoder) {
    Events events = decoder.finish().events();
    return IntStream.range(0, events.size())
        .mapToObj(
            row ->
                cube.fields().stream()
                    .map(field -> events.values(field.id()).box(field.type(), row))
                    .toList()
                    .toString())
        .toList();
  }

  private static Cube cube(String source) {
    return CubeFile.parse(file(source), null);
  }

  private static String file(String source) {
    return """
        name: sales
        source: {topic: sales, %s}
        time: {column: ts, format: epoch_millis, grain: minute}
        columns: {city: {type: varchar, path: geo.city}, amount: 'decimal(9,2)', count: integer}
        dimensions: [city, amount, count]
        """
        .formatted(source);
  }
}
