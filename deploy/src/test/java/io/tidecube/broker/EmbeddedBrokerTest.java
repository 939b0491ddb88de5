package io.tidecube.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedBrokerTest {
  @TempDir static Path folder;
  private static EmbeddedBroker broker;

  @BeforeAll
  static void start() {
    broker = EmbeddedBroker.start(folder.resolve("a folder, with a comma"), 0);
  }

  @AfterAll
  static void stop() {
    broker.close();
  }

  @Test
  void keepsLargeRecordsThroughARestartOnAnotherPort() throws Exception {
    String large = "x".repeat(10 << 20);
    send("large", "small", large);
    stop();
    start();
    assertThat(read("large")).containsExactly("small", large);
  }

  @Test
  void hidesAbortedTransactions() throws Exception {
    try (var producer = producer(Map.of("transactional.id", "test"))) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>("paid", 0, null, "aborted")).get();
      producer.abortTransaction();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>("paid", 0, null, "committed")).get();
      producer.commitTransaction();
    }
    await().untilAsserted(() -> assertThat(read("paid")).containsExactly("committed"));
  }

  @Test
  void reclaimsOnlyWhatIsBothReadAndOld() throws Exception {
    send("aging", "a", "b", "c");
    Map<TopicPartition, Long> read = Map.of(new TopicPartition("aging", 0), 2L);
    broker.reclaim(read, Instant.now().minus(Duration.ofDays(7)));
    assertThat(read("aging")).containsExactly("a", "b", "c");
    broker.reclaim(read, Instant.now().plusSeconds(60));
    assertThat(read("aging")).containsExactly("c");
  }

  /** Opening many partitions takes long enough for an eager producer to get there first. */
  @Test
  void refusesNoBatchOfABurstIntoANewTopic() throws Exception {
    int partitions = 60;
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.address()));
        var producer = producer(Map.of("retry.backoff.ms", 1, "retry.backoff.max.ms", 1))) {
      producer.send(new ProducerRecord<>("warm", "up")).get();
      double retriesBefore = retries(producer);
      admin.createTopics(List.of(new NewTopic("burst", partitions, (short) 1))).all().get();
      List<Future<RecordMetadata>> sent = new ArrayList<>();
      for (int record = 0; record < 20 * partitions; record++) {
        sent.add(
            producer.send(
                new ProducerRecord<>("burst", record % partitions, null, "x".repeat(4000))));
      }
      for (int record = 0; record < sent.size(); record++) {
        assertThat(sent.get(record).get(1, TimeUnit.MINUTES).offset())
            .isEqualTo(record / partitions);
      }
      assertThat(retries(producer)).isEqualTo(retriesBefore);
    }
  }

  private static double retries(KafkaProducer<?, ?> producer) {
    return producer.metrics().values().stream()
        .filter(metric -> metric.metricName().name().equals("record-retry-total"))
        .mapToDouble(metric -> (Double) metric.metricValue())
        .sum();
  }

  /** The records claim to be from 1970, which must not make them old. */
  private static void send(String topic, String... values) throws Exception {
    try (var producer = producer(Map.of("max.request.size", EmbeddedBroker.MAX_RECORD_BYTES))) {
      for (String value : values) {
        producer.send(new ProducerRecord<>(topic, 0, 1L, null, value)).get();
      }
    }
  }

  private static KafkaProducer<String, String> producer(Map<String, Object> extra) {
    Map<String, Object> settings = new HashMap<>(extra);
    settings.put("bootstrap.servers", broker.address());
    return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
  }

  private static List<String> read(String topic) {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            broker.address(),
            "isolation.level",
            "read_committed",
            "fetch.max.wait.ms",
            20);
    try (var consumer =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      TopicPartition partition = new TopicPartition(topic, 0);
      consumer.assign(List.of(partition));
      consumer.seekToBeginning(List.of(partition));
      long end = consumer.endOffsets(List.of(partition)).get(partition);
      List<String> values = new ArrayList<>();
      while (consumer.position(partition) < end) {
        consumer.poll(Duration.ofMillis(50)).forEach(record -> values.add(record.value()));
      }
      return values;
    }
  }
}
