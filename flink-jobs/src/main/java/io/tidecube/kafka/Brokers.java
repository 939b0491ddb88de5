package io.tidecube.kafka;

import static java.util.Objects.requireNonNull;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * One Kafka cluster. It is safe for many threads, connects when first asked, and creates nothing.
 */
public final class Brokers implements AutoCloseable {
  /** The places in a partition's log that can be asked for. */
  public enum Mark {
    /** The oldest record that is kept. */
    START,
    /** The first record of a transaction that is still open, or else the end. */
    STABLE_END,
    END
  }

  private static final Map<String, Object> ONE_BATCH =
      Map.of(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, 1);

  private final Map<String, Object> properties = new HashMap<>();
  private @Nullable Admin admin;
  private boolean closed;

  /** Takes client properties, which must include {@code bootstrap.servers}. */
  public Brokers(Map<String, ?> clientProperties) {
    properties.put(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, false);
    properties.put(CommonClientConfigs.METRIC_REPORTER_CLASSES_CONFIG, "");
    properties.put(CommonClientConfigs.RECONNECT_BACKOFF_MAX_MS_CONFIG, 500);
    properties.put(CommonClientConfigs.RECEIVE_BUFFER_CONFIG, -1);
    properties.putAll(clientProperties);
  }

  public String address() {
    return String.valueOf(properties.get(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG));
  }

  /** The names of the topics, Kafka's own aside, in order. */
  public List<String> topicNames(Duration limit) {
    try {
      var options = new ListTopicsOptions().timeoutMs((int) limit.toMillis());
      return future(admin().listTopics(options).names()).join().stream().sorted().toList();
    } catch (CompletionException | KafkaException failure) {
      throw new TidecubeException(
          ErrorCode.UNAVAILABLE,
          "Cannot list the topics at %s (%s). Check the brokers."
              .formatted(address(), failure.getMessage()),
          failure);
    }
  }

  /** Describes each topic, as empty if it does not exist. */
  public Map<String, CompletableFuture<Optional<Topic>>> describe(
      Set<String> names, Duration limit) {
    Map<String, CompletableFuture<Optional<Topic>>> topics = new HashMap<>();
    admin()
        .describeTopics(names, new DescribeTopicsOptions().timeoutMs((int) limit.toMillis()))
        .topicNameValues()
        .forEach(
            (name, reply) ->
                topics.put(
                    name,
                    future(reply)
                        .thenApply(
                            found ->
                                Optional.of(
                                    new Topic(
                                        name,
                                        found.topicId().toString(),
                                        found.partitions().size())))
                        .exceptionally(Brokers::emptyIfUnknown)));
    return topics;
  }

  private static Optional<Topic> emptyIfUnknown(Throwable failure) {
    if (failure.getCause() instanceof UnknownTopicOrPartitionException) {
      return Optional.empty();
    }
    throw new CompletionException(failure.getCause());
  }

  /** The offset of a mark in each partition of each topic, by partition. */
  public Map<Topic, CompletableFuture<List<Long>>> offsets(
      Set<Topic> topics, Mark mark, Duration limit) {
    OffsetSpec spec = mark == Mark.START ? OffsetSpec.earliest() : OffsetSpec.latest();
    ListOffsetsResult result =
        admin()
            .listOffsets(
                topics.stream()
                    .flatMap(Brokers::partitions)
                    .collect(Collectors.toMap(partition -> partition, unused -> spec)),
                new ListOffsetsOptions(
                        mark == Mark.STABLE_END
                            ? IsolationLevel.READ_COMMITTED
                            : IsolationLevel.READ_UNCOMMITTED)
                    .timeoutMs((int) limit.toMillis()));
    Map<Topic, CompletableFuture<List<Long>>> offsets = new HashMap<>();
    for (Topic topic : topics) {
      var replies =
          partitions(topic).map(partition -> future(result.partitionResult(partition))).toList();
      offsets.put(
          topic,
          CompletableFuture.allOf(replies.toArray(CompletableFuture<?>[]::new))
              .thenApply(unused -> replies.stream().map(reply -> reply.join().offset()).toList()));
    }
    return offsets;
  }

  /** As {@link #offsets(Set, Mark, Duration)}, for one topic, and waits. */
  public List<Long> offsets(Topic topic, Mark mark, Duration limit) {
    return requireNonNull(offsets(Set.of(topic), mark, limit).get(topic)).join();
  }

  /** A consumer of committed records that is in no group, and never moves but by reading. */
  public <V> Consumer<byte[], V> newConsumer(Deserializer<V> values) {
    return newConsumer(values, Map.of());
  }

  private <V> Consumer<byte[], V> newConsumer(
      Deserializer<V> values, Map<String, Object> overrides) {
    Map<String, Object> settings = new HashMap<>();
    settings.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 8192);
    settings.put(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, 4 << 20);
    // The system sizes the buffer. Kafka's own 64 KB takes dozens of reads for one fetch.
    settings.put(ConsumerConfig.RECEIVE_BUFFER_CONFIG, -1);
    // A fetch returns as soon as there is a record, so this only sets how often an idle one is
    // sent.
    settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 2000);
    settings.putAll(properties);
    settings.putAll(overrides);
    settings.remove(ConsumerConfig.GROUP_ID_CONFIG);
    settings.remove(ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG);
    settings.put(ConsumerConfig.GROUP_PROTOCOL_CONFIG, "classic");
    settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
    settings.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), values);
  }

  /**
   * Moves a consumer to an offset. With the leader epoch of the record before it, which is negative
   * if unknown, the consumer first checks that the log still has that record.
   */
  public static void seek(
      Consumer<?, ?> consumer, TopicPartition partition, long offset, int leaderEpoch) {
    consumer.seek(
        partition,
        new OffsetAndMetadata(offset, Optional.of(leaderEpoch).filter(epoch -> epoch >= 0), ""));
  }

  /**
   * The offset to which a log has been cut back since it was read up to another, even if it has
   * grown again. It is the offset that was read up to where the brokers cannot tell.
   */
  public OptionalLong cutBackTo(
      TopicPartition partition, long readUpTo, int leaderEpoch, Duration limit) {
    Consumer<byte[], byte[]> consumer = newConsumer(new ByteArrayDeserializer());
    try {
      consumer.assign(List.of(partition));
      // A position is checked only if the consumer knows the partition's leader by then.
      consumer.endOffsets(List.of(partition), limit);
      seek(consumer, partition, readUpTo, leaderEpoch);
      consumer.position(partition, limit);
      return OptionalLong.empty();
    } catch (LogTruncationException cut) {
      OffsetAndMetadata common = cut.divergentOffsets().get(partition);
      return OptionalLong.of(common == null ? readUpTo : common.offset());
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  /**
   * The first offset from a given one that is not known to be in a batch that cannot be unpacked.
   * Kafka does not tell where such a batch ends, so each offset is tried, for a limited time.
   */
  public long firstReadable(TopicPartition partition, long from, long end, Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    Consumer<byte[], byte[]> consumer = newConsumer(new ByteArrayDeserializer(), ONE_BATCH);
    try {
      consumer.assign(List.of(partition));
      long offset = from;
      while (offset < end
          && System.nanoTime() - deadline < 0
          && failsAt(consumer, partition, offset, limit)) {
        offset++;
      }
      return offset;
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  private static boolean failsAt(
      Consumer<?, ?> consumer, TopicPartition partition, long offset, Duration limit) {
    consumer.seek(partition, offset);
    try {
      consumer.poll(limit);
      return false;
    } catch (KafkaException failure) {
      if (UnreadableRecordsException.isSignOfOne(failure)) {
        return true;
      }
      throw failure;
    }
  }

  private static Stream<TopicPartition> partitions(Topic topic) {
    return IntStream.range(0, topic.partitions())
        .mapToObj(index -> new TopicPartition(topic.name(), index));
  }

  private static <T> CompletableFuture<T> future(KafkaFuture<T> reply) {
    return reply.toCompletionStage().toCompletableFuture();
  }

  private synchronized Admin admin() {
    if (closed) {
      throw new TidecubeException(ErrorCode.UNAVAILABLE, "The server is stopping.");
    }
    if (admin == null) {
      admin = Admin.create(properties);
    }
    return admin;
  }

  /** Fails every request that is still waiting. */
  @Override
  public synchronized void close() {
    closed = true;
    if (admin != null) {
      admin.close(Duration.ZERO);
    }
  }
}
