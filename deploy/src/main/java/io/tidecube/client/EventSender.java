package io.tidecube.client;

import io.tidecube.broker.EmbeddedBroker;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Sends events to a topic, in compressed batches and without duplicates. */
public final class EventSender implements AutoCloseable {
  /** Leaves room for Kafka's own headers. */
  public static final int MAX_EVENT_BYTES = EmbeddedBroker.MAX_RECORD_BYTES - (1 << 20);

  private final String brokers;
  private final String topic;
  private final KafkaProducer<byte[], byte[]> producer;
  private final AtomicLong delivered = new AtomicLong();
  private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();

  public EventSender(String brokers, String topic) {
    this(Map.of("bootstrap.servers", brokers), topic);
  }

  /** Takes client properties, which must include {@code bootstrap.servers}. */
  public EventSender(Map<String, Object> client, String topic) {
    brokers = String.valueOf(client.get("bootstrap.servers"));
    this.topic = topic;
    Map<String, Object> settings =
        new HashMap<>(
            Map.of(
                "compression.type",
                "lz4",
                "batch.size",
                256 << 10,
                "max.request.size",
                EmbeddedBroker.MAX_RECORD_BYTES,
                "buffer.memory",
                2L * EmbeddedBroker.MAX_RECORD_BYTES,
                "max.block.ms",
                30_000,
                // A user's broker may refuse a new topic's first batch, take the second, and then
                // never take the first (KAFKA-15591).
                "max.in.flight.requests.per.connection",
                1,
                "enable.metrics.push",
                false));
    settings.putAll(client);
    try {
      producer =
          new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    } catch (KafkaException unusable) {
      throw refusal(unusable.getCause() == null ? unusable : unusable.getCause());
    }
  }

  public void send(byte[] event) {
    send(event, unused -> {});
  }

  /** Queues an event, and tells where it landed once it has. Throws if an earlier one failed. */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback sees the outcome.
  public void send(byte[] event, Consumer<RecordMetadata> landed) {
    producer.send(
        new ProducerRecord<>(topic, event),
        (place, refused) -> {
          if (refused == null) {
            delivered.incrementAndGet();
            landed.accept(place);
          } else {
            failure.compareAndSet(null, refused);
          }
        });
    throwIfFailed();
  }

  /** Waits until the brokers have every event. */
  public void flush() {
    producer.flush();
    throwIfFailed();
  }

  /** How many events the brokers have acknowledged. */
  public long delivered() {
    return delivered.get();
  }

  private void throwIfFailed() {
    Exception refused = failure.get();
    if (refused != null) {
      throw refusal(refused);
    }
  }

  private TidecubeException refusal(Throwable cause) {
    return new TidecubeException(
        cause instanceof TimeoutException ? ErrorCode.UNAVAILABLE : ErrorCode.INVALID_VALUE,
        "Cannot send to topic "
            + topic
            + " at "
            + brokers
            + " ("
            + cause.getMessage()
            + "). Check the brokers and the topic's name.",
        cause);
  }

  /** Delivers what is queued, as far as it can. */
  @Override
  public void close() {
    producer.close();
  }
}
