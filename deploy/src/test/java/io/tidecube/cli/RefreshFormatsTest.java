package io.tidecube.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.TextNode;
import com.sun.net.httpserver.HttpServer;
import io.tidecube.broker.Loopback;
import io.tidecube.client.EventSender;
import io.tidecube.testing.TestServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Refresh, rebuild and replay read a topic again in its own format, and files in theirs. */
class RefreshFormatsTest {
  private static final TestServer SERVER = TestServer.shared();
  private static final String SCHEMA =
      """
      {"type": "record", "name": "Sale", "fields": [
        {"name": "ts", "type": {"type": "long", "logicalType": "timestamp-millis"}},
        {"name": "city", "type": "string"}, {"name": "buyer", "type": "string"},
        {"name": "amount", "type": "string"}]}""";

  private static HttpServer registry;

  enum Format {
    CSV,
    AVRO,
    REGISTRY;

    String source() {
      return switch (this) {
        case CSV -> "format: csv, separator: ';', fields: [ts, city, buyer, amount]";
        case AVRO -> "format: avro, schema: " + TextNode.valueOf(SCHEMA);
        case REGISTRY ->
            "format: avro, registry: 'http://127.0.0.1:" + registry.getAddress().getPort() + "'";
      };
    }

    byte[] sale(String time, String city, String buyer, String amount) throws IOException {
      if (this == CSV) {
        return String.join(";", time, '"' + city + '"', buyer, amount).getBytes(UTF_8);
      }
      Schema schema = new Schema.Parser().parse(SCHEMA);
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      bytes.write(new byte[] {0, 0, 0, 0, 7}, 0, this == REGISTRY ? 5 : 0);
      BinaryEncoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);
      new GenericDatumWriter<GenericRecord>(schema)
          .write(
              new GenericRecordBuilder(schema)
                  .set("ts", Instant.parse(time).toEpochMilli())
                  .set("city", city)
                  .set("buyer", buyer)
                  .set("amount", amount)
                  .build(),
              out);
      return bytes.toByteArray();
    }
  }

  @BeforeAll
  static void startRegistry() throws IOException {
    registry = HttpServer.create(new InetSocketAddress(Loopback.ADDRESS, 0), 0);
    byte[] reply =
        JsonNodeFactory.instance.objectNode().put("schema", SCHEMA).toString().getBytes(UTF_8);
    registry.createContext(
        "/schemas/ids/7",
        exchange -> {
          exchange.sendResponseHeaders(200, reply.length);
          exchange.getResponseBody().write(reply);
          exchange.close();
        });
    registry.start();
  }

  @AfterAll
  static void stopRegistry() {
    registry.stop(0);
  }

  @ParameterizedTest
  @EnumSource
  void rebuildsRefreshesAndReplays(Format format, @TempDir Path folder) throws IOException {
    String cube = "formats_" + format.name().toLowerCase(Locale.ROOT);
    byte[] unfit = format.sale("2024-01-02T11:00:00Z", "Köln", "cy", "n/a");
    try (EventSender sender = new EventSender(SERVER.kafka(), cube)) {
      sender.send(format.sale("2024-01-01T10:00:00Z", "Köln; Rhein", "ann", "1"));
      sender.send(format.sale("2024-01-02T10:00:00Z", "Rome", "bo", "2"));
      sender.send(format.sale("2024-01-02T10:00:00Z", "Rome", "bot", "4"));
      sender.send(unfit);
      sender.send(new byte[] {(byte) 0xff});
    }
    String definition =
        """
        name: %1$s
        source: {topic: %1$s, %2$s}
        time: {column: ts, grain: hour}
        columns: {city: varchar, buyer: varchar, amount: integer}
        dimensions: []
        measures: [sum(amount)]
        """
            .formatted(cube, format.source());
    SERVER.api().apply(definition);
    SERVER.awaitRecords(cube, 5);
    assertThat(SERVER.api().get("cubes/" + cube + "/rejects").path("rejects").valueStream())
        .as("kept whole, even if binary")
        .anyMatch(
            reject ->
                Arrays.equals(
                    unfit,
                    reject.has("record_base64")
                        ? Base64.getDecoder().decode(reject.path("record_base64").asText())
                        : reject.path("record").asText().getBytes(UTF_8)));
    Path old =
        Files.writeString(
            folder.resolve("old.csv"),
            "ts,city,buyer,amount\n2023-01-01,Oslo,di,8\n2023-01-01,Oslo,ed,lots\n");

    String withCity = definition.replace("dimensions: []", "dimensions: [city]");
    String rebuild = SERVER.api().apply(withCity).at("/rebuilds/0/job").asText();
    run("jobs", "--follow", rebuild);
    assertThat(
            run(
                "refresh",
                cube,
                "--from",
                "2024-01-02",
                "--to",
                "2024-01-03",
                "--where",
                "buyer <> 'bot'"))
        .contains("2 events before, 1 after (source: kafka)");
    assertThat(run("backfill", cube, old.toString())).contains("Added 1 event", "Rejected 1 row");

    SERVER.api().apply(withCity.replace("integer", "{type: integer, on_error: set_null}"));
    assertThat(run("rejects", cube, "--replay")).contains("added: 2", "Still rejected: 1");
    assertThat(run("rejects", cube, "--replay")).contains("added: 0", "Still rejected: 1");
    assertThat(
            SERVER.rows(
                "SELECT city, COUNT(*), SUM(amount) FROM " + cube + " GROUP BY 1 ORDER BY 1"))
        .isEqualTo("[[\"Köln\",1,null],[\"Köln; Rhein\",1,1],[\"Oslo\",2,8],[\"Rome\",1,2]]");
    run("drop", cube);
  }

  private static String run(String... args) {
    return Outcome.of(Map.of("TIDECUBE_SERVER", SERVER.url()), "", false, args).succeeded();
  }
}
