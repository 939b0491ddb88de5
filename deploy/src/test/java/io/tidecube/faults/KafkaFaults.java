package io.tidecube.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;

/** What happens to a topic, and what is sent to it. */
final class KafkaFaults {
  private static final int HUGE_BYTES = 10_000_000;
  private static final int FLOOD = 30_000;
  private static final Pattern COMMAND =
      Pattern.compile("run: tidecube (resume events --accept-gap)");

  private KafkaFaults() {}

  /** Between two that commit, one is aborted, and one is left open by a producer that dies. */
  static String abortTransactions(Trial trial) throws Exception {
    Feed feed = trial.feed;
    int partition = trial.random.nextInt(feed.partitions());
    Map<String, Object> settings =
        Map.of("transactional.id", "faults", "transaction.timeout.ms", 600_000);
    long start = endOf(trial, partition);
    int doomed = 1 + trial.random.nextInt(300);
    Producer<String, String> dead = feed.newProducer(settings);
    try (Producer<String, String> next = feed.newProducer(settings)) {
      dead.initTransactions();
      commit(trial, dead, partition);
      begin(feed, dead, partition, feed.events("doomed", doomed));
      dead.abortTransaction();
      begin(feed, dead, partition, feed.events("doomed", doomed));
      trial.sleepUpTo(1000);
      next.initTransactions();
      commit(trial, next, partition);
    } finally {
      dead.close(Duration.ZERO);
    }
    assertThat(endOf(trial, partition) - start).isGreaterThan(2L * doomed);
    return 2 * doomed + " aborted records in partition " + partition;
  }

  private static void commit(Trial trial, Producer<String, String> producer, int partition) {
    List<Event> events = trial.feed.events(trial.newLane("transaction"), 20);
    events.forEach(trial.oracle::add);
    begin(trial.feed, producer, partition, events);
    producer.commitTransaction();
  }

  private static void begin(
      Feed feed, Producer<String, String> producer, int partition, List<Event> events) {
    producer.beginTransaction();
    events.forEach(event -> feed.send(producer, partition, event.json()));
    producer.flush();
  }

  static String addPartitions(Trial trial) throws Exception {
    int count = trial.feed.partitions() + 1 + trial.random.nextInt(2);
    trial
        .feed
        .admin()
        .createPartitions(Map.of(Feed.TOPIC, NewPartitions.increaseTo(count)))
        .all()
        .get();
    trial.feed.usePartitions(count);
    trial.feed.burst(200);
    trial.waiting.until(
        "the cube reads them", () -> trial.watcher.status().path("offsets").size() == count);
    return "now " + count;
  }

  /** Under a running job, or with unread records. The new log may pass the old offsets. */
  static String recreateTopic(Trial trial) {
    trial.settle();
    JsonNode offsets = trial.waiting.answer("the status", trial.watcher::status).path("offsets");
    boolean unread = trial.random.nextBoolean();
    if (unread) {
      trial.call("cubes/events/pause", Map.of());
      trial.feed.sendDoomed(0, 100);
    }
    trial.feed.startAfresh(() -> recreate(trial));
    trial.feed.burst(trial.random.nextInt(3000));
    trial.feed.start();
    if (unread) {
      trial.call("cubes/events/resume", Map.of());
    }
    return acceptGap(
        trial,
        "In partition 0, the topic was deleted and created again, and any records from offset "
            + offsets.path("0")
            + " on");
  }

  private static void recreate(Trial trial) {
    Admin admin = trial.feed.admin();
    admin.deleteTopics(List.of(Feed.TOPIC)).all().toCompletionStage().toCompletableFuture().join();
    NewTopic topic = new NewTopic(Feed.TOPIC, Feed.PARTITIONS, (short) 1);
    admin.createTopics(List.of(topic)).all().toCompletionStage().toCompletableFuture().join();
  }

  /** Kafka drops records while the cube is paused. */
  static String expireOffsets(Trial trial) throws Exception {
    trial.settle();
    trial.call("cubes/events/pause", Map.of());
    int partition = trial.random.nextInt(trial.feed.partitions());
    long from = endOf(trial, partition);
    trial.feed.sendDoomed(partition, 1 + trial.random.nextInt(500));
    long to = endOf(trial, partition);
    trial.feed.start();
    var expired =
        Map.of(new TopicPartition(Feed.TOPIC, partition), RecordsToDelete.beforeOffset(to));
    trial.feed.admin().deleteRecords(expired).all().get();
    trial.call("cubes/events/resume", Map.of());
    return acceptGap(
        trial, "In partition %s, offsets %s to %s expired".formatted(partition, from, to - 1));
  }

  /** The cube must fail, name the loss and a command, warn readers, and go on after the command. */
  private static String acceptGap(Trial trial, String loss) {
    trial.waiting.until(
        "the cube fails with a command",
        () -> COMMAND.matcher(trial.watcher.status().path("error").asText()).find());
    JsonNode failed = trial.waiting.answer("the status", trial.watcher::status);
    assertThat(failed.path("state").asText()).isEqualTo("failed");
    assertThat(failed.path("error").asText()).contains(loss);
    assertThat(
            trial
                .call("sql", Map.of("sql", "SELECT COUNT(*) FROM events"))
                .path("warnings")
                .toString())
        .containsIgnoringCase("failed");
    String command =
        COMMAND.matcher(failed.path("error").asText()).results().findFirst().orElseThrow().group(1);
    trial.cluster.command(List.of(command.split(" ")));
    trial.waiting.until(
        "the gap is on record",
        () -> trial.watcher.status().path("gaps").size() > failed.path("gaps").size());
    return "failed with \"" + loss + "\", resumed";
  }

  /** One is an event with a huge field that the cube ignores. One is a reject, to be kept whole. */
  static String sendHugeRecords(Trial trial) {
    String noise = trial.feed.noise(HUGE_BYTES);
    trial.feed.sendEvent(
        trial.random.nextInt(trial.feed.partitions()), "huge", "\"unread\":\"" + noise + "\",");
    trial.feed.sendReject("{\"ts\":" + System.currentTimeMillis() + ",\"item\":\"" + noise + "\"}");
    return "an event and a reject of " + noise.length() + " bytes";
  }

  /** Every event has a value of its own. */
  static String floodDimension(Trial trial) {
    for (int sent = 0; sent < FLOOD; sent++) {
      trial.feed.sendEvent(sent % trial.feed.partitions(), trial.feed.noise(32), "");
    }
    trial.settle();
    trial.checkSessions();
    return trial.oracle.sessions() + " values counted exactly";
  }

  private static long endOf(Trial trial, int number) throws Exception {
    TopicPartition partition = new TopicPartition(Feed.TOPIC, number);
    return trial
        .feed
        .admin()
        .listOffsets(Map.of(partition, OffsetSpec.latest()))
        .partitionResult(partition)
        .get()
        .offset();
  }
}
