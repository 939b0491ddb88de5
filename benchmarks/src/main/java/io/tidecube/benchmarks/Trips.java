package io.tidecube.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Taxi trips over two months. Nearly every one differs in its 20 dimensions, so they do not roll
 * up. An event depends only on its number and on how many there are.
 */
final class Trips {
  private static final Instant START = Instant.parse("2025-06-01T00:00:00Z");
  private static final Duration SPAN = Duration.ofDays(61);
  private static final int CITIES = 2000;
  private static final int DIMENSIONS = 20;
  private static final String MONEY = "decimal(10,2)";
  private static final String UNUSED_FIELDS =
      """
      ,"route":{"from":[48.137154,11.576124],"to":[48.353889,11.786111],"tags":["airport","toll"]},\
      "agent":"Mozilla/5.0 (Linux; Android 14) AppleWebKit/537.36 (KHTML, like Gecko) Mobile"}""";

  /** The random choices of one event. Its rider has a city, which has a country. */
  private record Draw(SplittableRandom random, long number, int rider, int city) {
    int skewed(int values) {
      return (int) (values * Math.pow(random.nextDouble(), 3));
    }
  }

  /** A column, within an object of the JSON form. */
  private record Attribute(
      String object, String name, String type, Function<Draw, @Nullable Object> value) {}

  private static final List<Attribute> ATTRIBUTES =
      List.of(
          new Attribute("place", "country", "varchar", draw -> "country-" + draw.city % 30),
          new Attribute("place", "city", "varchar", draw -> "city-" + draw.city),
          new Attribute("place", "currency", "varchar", draw -> "currency-" + draw.city % 10),
          label("place", "zone", 300),
          label("place", "weather", 6),
          label("app", "platform", 4),
          label("app", "app_version", 25),
          label("app", "language", 12),
          label("app", "channel", 7),
          new Attribute(
              "app",
              "campaign",
              "varchar",
              draw -> draw.random.nextInt(4) == 0 ? "campaign-" + draw.skewed(150) : null),
          label("order", "product", 8),
          label("order", "payment", 5),
          label("order", "status", 5),
          label("order", "tier", 4),
          new Attribute("order", "surge", "boolean", draw -> draw.random.nextInt(5) == 0),
          new Attribute("order", "pooled", "boolean", draw -> draw.random.nextInt(9) == 0),
          new Attribute("order", "passengers", "integer", draw -> 1 + draw.skewed(6)),
          new Attribute("order", "rating", "integer", draw -> 5 - draw.skewed(5)),
          label("car", "vehicle", 6),
          label("car", "fleet", 400),
          new Attribute("car", "driver_id", "varchar", draw -> "driver-" + draw.skewed(50_000)),
          new Attribute("trip", "trip_id", "varchar", draw -> idOf(draw.number)),
          new Attribute("trip", "rider_id", "varchar", draw -> "rider-" + draw.rider),
          new Attribute("trip", "fare", MONEY, draw -> cents(300 + draw.skewed(12_000))),
          new Attribute("trip", "tip", MONEY, draw -> cents(50 * draw.skewed(20))),
          new Attribute("trip", "distance_m", "integer", draw -> 200 + draw.skewed(60_000)),
          new Attribute("trip", "wait_s", "integer", draw -> 20 + draw.skewed(1500)));

  private final long count;
  private final Schema avroSchema = avroSchema();
  private final GenericDatumWriter<GenericRecord> avroWriter = new GenericDatumWriter<>(avroSchema);

  Trips(long count) {
    this.count = count;
  }

  long count() {
    return count;
  }

  private static Attribute label(String object, String name, int values) {
    return new Attribute(object, name, "varchar", draw -> name + "-" + draw.skewed(values));
  }

  private static BigDecimal cents(int cents) {
    return BigDecimal.valueOf(cents, 2);
  }

  /** Another text of 21 characters for each number, in no order. */
  static String idOf(long number) {
    return "trip-" + HexFormat.of().toHexDigits(number * 0x9E3779B97F4A7C15L);
  }

  Instant timeOf(long number) {
    return START.plusMillis((long) ((double) number / (double) count * (double) SPAN.toMillis()));
  }

  private List<@Nullable Object> values(long number) {
    SplittableRandom random = new SplittableRandom(number);
    int rider = (int) ((double) count / 4 * Math.pow(random.nextDouble(), 2));
    int city = (int) (CITIES * Math.pow(new SplittableRandom(~rider).nextDouble(), 3));
    Draw draw = new Draw(random, number, rider, city);
    List<@Nullable Object> values = new ArrayList<>(ATTRIBUTES.size());
    ATTRIBUTES.forEach(attribute -> values.add(attribute.value.apply(draw)));
    return values;
  }

  byte[] json(long number) {
    List<@Nullable Object> values = values(number);
    StringBuilder json = new StringBuilder(1024).append("{\"ts\":\"").append(timeOf(number));
    for (int i = 0; i < values.size(); i++) {
      Attribute attribute = ATTRIBUTES.get(i);
      if (i > 0 && ATTRIBUTES.get(i - 1).object.equals(attribute.object)) {
        json.append(",\"");
      } else {
        json.append(i == 0 ? "\",\"" : "},\"").append(attribute.object).append("\":{\"");
      }
      String quote = values.get(i) instanceof String ? "\"" : "";
      json.append(attribute.name).append("\":").append(quote).append(values.get(i)).append(quote);
    }
    return json.append('}').append(UNUSED_FIELDS).toString().getBytes(UTF_8);
  }

  static String csvHeader() {
    return "ts," + list(ATTRIBUTES, Attribute::name).replace(" ", "");
  }

  byte[] csv(long number) {
    StringBuilder row = new StringBuilder(512).append(timeOf(number));
    values(number).forEach(value -> row.append(',').append(value == null ? "" : value));
    return row.toString().getBytes(UTF_8);
  }

  private static Schema avroSchema() {
    SchemaBuilder.FieldAssembler<Schema> fields =
        SchemaBuilder.record("trip").fields().requiredString("ts");
    for (Attribute attribute : ATTRIBUTES) {
      switch (attribute.type) {
        case "boolean" -> fields.requiredBoolean(attribute.name);
        case "integer" -> fields.requiredInt(attribute.name);
        default -> fields.optionalString(attribute.name);
      }
    }
    return fields.endRecord();
  }

  byte[] avro(long number) {
    GenericRecord trip = new GenericData.Record(avroSchema);
    trip.put(0, timeOf(number).toString());
    int field = 1;
    for (Object value : values(number)) {
      trip.put(field++, value instanceof BigDecimal ? value.toString() : value);
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(512);
    BinaryEncoder encoder = EncoderFactory.get().directBinaryEncoder(bytes, null);
    try {
      avroWriter.write(trip, encoder);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return bytes.toByteArray();
  }

  /** The forms in which events are sent. */
  enum Format {
    JSON,
    CSV,
    AVRO
  }

  byte[] event(Format format, long number) {
    return switch (format) {
      case JSON -> json(number);
      case CSV -> csv(number);
      case AVRO -> avro(number);
    };
  }

  /** The cube, which reads the topic of its own name if it is streamed. */
  String cubeFile(String name, Format format, boolean streamed) {
    String encoding =
        switch (format) {
          case JSON -> "";
          case CSV -> ", format: csv, fields: [" + csvHeader() + "]";
          case AVRO -> ", format: avro, schema: '" + avroSchema + "'";
        };
    return """
        name: %s
        %s
        time: {column: ts, grain: minute}
        columns: {%s}
        dimensions: [%s]
        measures:
          - sum(tip)
          - sum(distance_m)
          - max(wait_s)
          - percentile(wait_s)
          - count_distinct(rider_id)
          - count_distinct(trip_id)
          - top_n(driver_id, sum(fare), 100)
        keep_raw: forever
        """
        .formatted(
            name,
            streamed ? "source: {topic: " + name + encoding + "}" : "",
            list(
                ATTRIBUTES,
                each ->
                    "%s: {type: '%s', path: %s%s}"
                        .formatted(
                            each.name,
                            each.type,
                            format == Format.JSON ? each.object + "." : "",
                            each.name)),
            list(ATTRIBUTES.subList(0, DIMENSIONS), Attribute::name));
  }

  /** DuckDB's query for the events of a file, as the cube sees them. */
  static String duckDbQuery(Format format, Path file) {
    String columns = list(ATTRIBUTES, each -> each.name + ": '" + each.type + "'");
    if (format == Format.CSV) {
      return "SELECT * REPLACE (DATE_TRUNC('minute', ts) AS ts) FROM read_csv(%s, header = true, columns = {ts: 'timestamp', %s})"
          .formatted(DuckDb.literal(file), columns);
    }
    Map<String, List<Attribute>> objects =
        ATTRIBUTES.stream().collect(Collectors.groupingBy(Attribute::object));
    return "SELECT DATE_TRUNC('minute', ts) AS ts, %s FROM read_json(%s, format = 'newline_delimited', columns = {ts: 'timestamp', %s})"
        .formatted(
            list(objects.keySet(), object -> "\"" + object + "\".*"),
            DuckDb.literal(file),
            list(
                objects.entrySet(),
                object ->
                    "'%s': 'struct(%s)'"
                        .formatted(
                            object.getKey(),
                            list(object.getValue(), each -> each.name + " " + each.type))));
  }

  /** The rows of a lookup, as CSV. */
  static String cities() {
    return IntStream.range(0, CITIES)
        .mapToObj(city -> "city-" + city + ",region-" + city % 45 + "," + 50_000_000 / (city + 2))
        .collect(Collectors.joining("\n", "city,region,population\n", "\n"));
  }

  private static <T> String list(Collection<T> items, Function<T, String> text) {
    return items.stream().map(text).collect(Collectors.joining(", "));
  }
}
