package io.tidecube.job;

import static java.util.Objects.requireNonNull;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.RecordCounts;
import io.tidecube.catalog.Reject;
import io.tidecube.catalog.RejectBatch;
import io.tidecube.catalog.StopWritingException;
import io.tidecube.catalog.StreamCommit.Range;
import io.tidecube.catalog.StreamProgress;
import io.tidecube.decode.Decoded;
import io.tidecube.decode.EventDecoder;
import io.tidecube.error.TidecubeException;
import io.tidecube.flink.Failures;
import io.tidecube.kafka.Brokers;
import io.tidecube.kafka.UnreadableRecordsException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.connector.base.source.reader.RecordsBySplits;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsChange;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RecordDeserializationException;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Polls some partitions, and turns each poll into one batch. Records are decoded as the consumer
 * unpacks them, so that only the bytes of rejects are kept.
 */
final class PartitionFetcher implements SplitReader<Fetched, PartitionSplit> {
  private static final Duration POLL_LIMIT = Duration.ofSeconds(10);

  /** The value of a record that was not rejected, which is in the decoder's batch. */
  private static final Object DECODED = new Object();

  private final String topic;
  private final EventDecoder decoder;
  private final Catalog catalog;
  private final String cubeUuid;
  private final Consumer<byte[], Object> consumer;
  private final Map<TopicPartition, Long> positions = new HashMap<>();
  private String anySplitId = "";

  PartitionFetcher(StreamJob job, JobServices services) {
    catalog = services.catalog();
    cubeUuid = job.writer().cubeUuid();
    topic = job.topic().name();
    decoder = EventDecoder.forTopic(job.cube(), catalog);

    consumer = services.brokers().newConsumer(new Decoding(decoder));
  }

  /** Gives {@link #DECODED}, null for a tombstone, or a reject that does not know its place yet. */
  private record Decoding(EventDecoder decoder) implements Deserializer<Object> {
    @Override
    public @Nullable Object deserialize(String topic, byte @Nullable [] value) {
      return value == null ? null : decode(value, 0, value.length);
    }

    @Override
    public @Nullable Object deserialize(String topic, Headers headers, @Nullable ByteBuffer value) {
      if (value == null || !value.hasArray()) {
        return deserialize(topic, Utils.toNullableArray(value));
      }
      return decode(
          value.array(),
          value.arrayOffset() + value.position(),
          value.arrayOffset() + value.limit());
    }

    private Object decode(byte[] bytes, int from, int to) {
      String reason = decoder.add(bytes, from, to);
      return reason == null
          ? DECODED
          : new Reject(-1, -1, null, Arrays.copyOfRange(bytes, from, to), reason);
    }
  }

  @Override
  public RecordsWithSplitIds<Fetched> fetch() {
    RecordsBySplits.Builder<Fetched> fetched = new RecordsBySplits.Builder<>();
    ConsumerRecords<byte[], Object> records;
    try {
      records = consumer.poll(POLL_LIMIT);
    } catch (WakeupException woken) {
      return fetched.build();
    } catch (RecordDeserializationException failure) {
      throw failure.getCause() instanceof TidecubeException explained ? explained : failure;
    } catch (KafkaException failure) {
      if (!UnreadableRecordsException.isSignOfOne(failure)) {
        throw failure;
      }
      consumer.pause(positions.keySet());
      fetched.add(
          anySplitId,
          new Fetched.Stuck(
              new Parcel.Unreadable(String.valueOf(Failures.rootOf(failure).getMessage()))));
      return fetched.build();
    }
    Map<Integer, Range> offsets = advance(records);
    if (!offsets.isEmpty()) {
      fetched.add(anySplitId, account(records, offsets));
    }
    return fetched.build();
  }

  /** A position also moves past transaction markers and aborted records, with no record to show. */
  private Map<Integer, Range> advance(ConsumerRecords<byte[], Object> records) {
    Map<Integer, Range> offsets = new HashMap<>();
    records
        .nextOffsets()
        .forEach(
            (partition, next) -> {
              long from = requireNonNull(positions.put(partition, next.offset()));
              if (next.offset() != from) {
                offsets.put(
                    partition.partition(),
                    new Range(from, next.offset(), next.leaderEpoch().orElse(-1)));
              }
            });
    return offsets;
  }

  private Fetched account(ConsumerRecords<byte[], Object> records, Map<Integer, Range> offsets) {
    List<Reject> rejects = new ArrayList<>();
    int tombstones = 0;
    Decoded decoded = decoder.finish();
    if (decoded.counts(0, 0).total() < records.count()) {
      for (ConsumerRecord<byte[], Object> record : records) {
        if (record.value() == null) {
          tombstones++;
        } else if (record.value() instanceof Reject reject) {
          rejects.add(
              new Reject(
                  record.partition(),
                  record.offset(),
                  record.key(),
                  reject.value(),
                  reject.reason()));
        }
      }
    }
    RecordCounts counts = decoded.counts(rejects.size(), tombstones);
    if (counts.total() != records.count()) {
      throw new IllegalStateException("Decoded " + counts + " of " + records.count() + " records");
    }
    Map<Integer, Long> backlog = new HashMap<>();
    positions
        .keySet()
        .forEach(
            each ->
                backlog.put(each.partition(), Math.max(0, consumer.currentLag(each).orElse(0))));
    return new Fetched.Records(
        decoded.events(),
        new Parcel.Receipt(
            offsets,
            counts,
            RejectBatch.pack(rejects),
            backlog,
            decoded.lookups(),
            decoder.tally()));
  }

  @Override
  public void handleSplitsChanges(SplitsChange<PartitionSplit> added) {
    StreamProgress progress =
        catalog
            .findByUuid(cubeUuid)
            .orElseThrow(() -> new StopWritingException("The cube was dropped."))
            .progress();
    for (PartitionSplit split : added.splits()) {
      long offset = requireNonNull(progress.offsets().get(split.partition()));
      TopicPartition partition = new TopicPartition(topic, split.partition());
      positions.put(partition, offset);
      anySplitId = split.splitId();
      consumer.assign(positions.keySet());
      Brokers.seek(consumer, partition, offset, progress.leaderEpoch(split.partition()));
    }
  }

  @Override
  public void wakeUp() {
    consumer.wakeup();
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
