package io.tidecube.ingestion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import io.tidecube.column.Selection;
import io.tidecube.cuboid.CuboidRows;
import io.tidecube.kernel.GroupedRows;
import io.tidecube.kernel.Grouper;
import io.tidecube.measure.Accumulator;
import io.tidecube.measure.IdSet;
import io.tidecube.measure.Measure;
import io.tidecube.segment.PartReader;
import io.tidecube.segment.RowGroup;
import io.tidecube.segment.Segment;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Sends random events to a topic, and checks a cube's stored rows against what it sent. */
final class Feed {
  private static final String CUBE =
      """
      name: %s
      source: {topic: %s, start: %s}
      time: {column: ts, grain: hour}
      columns: {k: varchar, u: varchar, n: bigint, v: bigint}
      dimensions: [k]
      measures: [sum(v), count_distinct(u), count_distinct(n)]
      """;

  private record Event(String k, String u, Long n, long v) {}

  private final String topic;
  private final SplittableRandom random = new SplittableRandom(5);
  private final List<Event> expected = new ArrayList<>();

  Feed(String topic) {
    this.topic = topic;
  }

  static Producer<String, String> producer(String address, Map<String, Object> more) {
    Map<String, Object> settings = new HashMap<>(more);
    settings.putAll(
        Map.of(
            "bootstrap.servers", address, "enable.metrics.push", false, "compression.type", "lz4"));
    return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
  }

  String cubeFile(String name, String start) {
    return CUBE.formatted(name, topic, start);
  }

  /** Sends events that cubes must count, to partitions {@code [0, partitions)} in turn. */
  void send(Producer<String, String> producer, int partitions, int count) {
    expected.addAll(produce(producer, partitions, count));
  }

  /** Sends events that cubes must not count. */
  void sendUncounted(Producer<String, String> producer, int partitions, int count) {
    produce(producer, partitions, count);
  }

  private List<Event> produce(Producer<String, String> producer, int partitions, int count) {
    List<Event> events = new ArrayList<>();
    List<Future<?>> replies = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int range = expected.size() + i + 10;
      Event event =
          new Event(
              "k" + random.nextInt(4),
              random.nextInt(10) == 0 ? null : "user " + random.nextInt(range),
              random.nextInt(10) == 0 ? null : (Long) ((long) random.nextInt(range) << 32),
              random.nextLong(1 << 30));
      String json =
          "{\"ts\":\"%s\",\"k\":\"%s\",\"u\":%s,\"n\":%s,\"v\":%s}"
              .formatted(
                  Instant.ofEpochSecond(1_600_000_000 + random.nextInt(100_000_000)),
                  event.k,
                  event.u == null ? null : '"' + event.u + '"',
                  event.n,
                  event.v);
      replies.add(producer.send(new ProducerRecord<>(topic, i % partitions, null, json)));
      events.add(event);
    }
    producer.flush();
    assertThat(replies).allSatisfy(Future::get);
    return events;
  }

  /** Waits for the cube to have as many events as it should, and checks that they are the ones. */
  void awaitIn(Catalog catalog, String cube) {
    await()
        .atMost(Duration.ofSeconds(60))
        .pollInterval(Duration.ofMillis(20))
        .until(() -> catalog.snapshot(cube).counts().accepted(), count -> count >= expected.size());
    Map<Object, List<Long>> totals = new HashMap<>();
    expected.stream()
        .collect(Collectors.groupingBy(Event::k))
        .forEach((k, events) -> totals.put(k, totalsOf(events)));
    assertThat(stored(catalog, catalog.snapshot(cube))).isEqualTo(totals);
  }

  private static List<Long> totalsOf(List<Event> events) {
    return List.of(
        (long) events.size(),
        events.stream().mapToLong(Event::v).sum(),
        events.stream().map(Event::u).filter(Objects::nonNull).distinct().count(),
        events.stream().map(Event::n).filter(Objects::nonNull).distinct().count());
  }

  private static Map<Object, List<Long>> stored(Catalog catalog, CubeSnapshot cube) {
    List<Field> fields = cube.cube().columns();
    List<Measure> measures =
        List.of(
            Measure.COUNT_ALL,
            Measure.of(Measure.Kind.SUM, fields.get(3)),
            Measure.of(Measure.Kind.COUNT_DISTINCT, fields.get(1)),
            Measure.of(Measure.Kind.COUNT_DISTINCT, fields.get(2)));
    List<Accumulator> states = measures.stream().map(Measure::newAccumulator).toList();
    Grouper byKey = new Grouper(List.of(ColumnType.VARCHAR));
    PartReader reader = new PartReader(catalog.files(), 0);
    for (Segment segment : cube.segments()) {
      for (RowGroup group : reader.rowGroups(segment.base())) {
        CuboidRows rows = group.open();
        GroupedRows grouped =
            GroupedRows.assign(byKey, List.of(rows.key(fields.get(0))), Selection.all(rows.size()));
        for (int i = 0; i < measures.size(); i++) {
          rows.mergeInto(states.get(i), measures.get(i), grouped);
        }
      }
    }
    Map<Object, List<Long>> totals = new HashMap<>();
    IntStream.range(0, byKey.groupCount())
        .forEach(
            group ->
                totals.put(
                    byKey.key(0).box(ColumnType.VARCHAR, group),
                    states.stream()
                        .map(state -> state.finish(group))
                        .map(
                            total ->
                                total instanceof IdSet ids
                                    ? ids.count()
                                    : ((Number) total).longValue())
                        .toList()));
    return totals;
  }
}
