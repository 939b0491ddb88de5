package io.tidecube.kafka;

import static java.util.Objects.requireNonNull;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Reads the latest records of a topic, evenly from its partitions, and commits nothing. */
public final class TopicSample {
  private static final int RECORDS = 100_000;
  private static final Duration LIMIT = Duration.ofSeconds(10);
  private static final Duration POLL = Duration.ofMillis(200);

  private TopicSample() {}

  public static void read(Brokers brokers, String name, Consumer<byte[]> values) {
    long deadline = System.nanoTime() + LIMIT.toNanos();
    try (var consumer = brokers.newConsumer(new ByteArrayDeserializer())) {
      Topic topic =
          requireNonNull(brokers.describe(Set.of(name), LIMIT).get(name))
              .join()
              .orElseThrow(
                  () ->
                      new TidecubeException(
                          ErrorCode.NOT_FOUND,
                          "There is no topic " + name + ". Send it some events first."));
      List<Long> starts = brokers.offsets(topic, Brokers.Mark.START, LIMIT);
      List<Long> ends = brokers.offsets(topic, Brokers.Mark.STABLE_END, LIMIT);
      List<TopicPartition> partitions =
          IntStream.range(0, topic.partitions())
              .mapToObj(index -> new TopicPartition(name, index))
              .toList();
      consumer.assign(partitions);
      partitions.forEach(
          each ->
              consumer.seek(
                  each,
                  Math.max(
                      starts.get(each.partition()),
                      ends.get(each.partition()) - Math.max(1, RECORDS / partitions.size()))));
      while (System.nanoTime() - deadline < 0
          && partitions.stream()
              .anyMatch(each -> consumer.position(each, LIMIT) < ends.get(each.partition()))) {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
          if (record.value() != null) {
            values.accept(record.value());
          }
        }
      }
    } catch (CompletionException | KafkaException failure) {
      throw new TidecubeException(
          ErrorCode.UNAVAILABLE,
          "Cannot read topic "
              + name
              + " at "
              + brokers.address()
              + " ("
              + failure.getMessage()
              + "). Check its name and the brokers.",
          failure);
    }
  }
}
