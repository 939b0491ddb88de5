package io.tidecube.refresh;

import static java.util.Objects.requireNonNull;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.Cut;
import io.tidecube.catalog.Reject;
import io.tidecube.catalog.Rejects;
import io.tidecube.catalog.StopWritingException;
import io.tidecube.catalog.TopicMarks;
import io.tidecube.catalog.TopicMarks.Mark;
import io.tidecube.column.Column;
import io.tidecube.column.Events;
import io.tidecube.column.Field;
import io.tidecube.cube.Cube;
import io.tidecube.decode.Decoded;
import io.tidecube.decode.EventDecoder;
import io.tidecube.decode.Rederiver;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.kafka.Brokers;
import io.tidecube.load.Load;
import io.tidecube.load.RunningJob;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * A cube's topic up to a cut, as the source of a refresh. It is read from as early as it goes,
 * since today's definition may keep records that an earlier one left out. Rejects are left to a
 * replay.
 */
final class TopicEvents {
  private static final Duration POLL_LIMIT = Duration.ofMillis(200);
  private static final Duration MAX_SILENCE = Duration.ofSeconds(30);

  private final RunningJob job;
  private final Cut cut;
  private final TopicHistory history;
  private final Cube cube;
  private final EventDecoder decoder;
  private final Rederiver rederiver;
  private final Map<Integer, LongSet> rejected = new HashMap<>();

  /** For each field with a value for the past, where the past ended. */
  private final Map<Field, Mark> pastEnds = new HashMap<>();

  private long records;
  private long recordsSinceFirstFed;
  private @Nullable String firstRejection;

  TopicEvents(
      RunningJob job, CubeSnapshot snapshot, Cut cut, TopicHistory history, Set<Field> wanted) {
    this.job = job;
    this.cut = cut;
    this.history = history;
    cube = snapshot.cube();
    Catalog catalog = job.catalog();
    Map<Long, Mark> fields = catalog.topicMarks().of(snapshot.uuid(), TopicMarks.Kind.FIELD);
    for (Field field : cube.columns()) {
      Mark mark = fields.get((long) field.id());
      if (mark != null && pastOf(field) != null && cube.flat().derivationOf(field).isEmpty()) {
        pastEnds.put(field, mark);
      }
    }
    decoder =
        EventDecoder.forTopic(
            pastEnds.isEmpty() && cube.keptFields().containsAll(wanted)
                ? cube
                : cube.keepingEveryColumn(),
            catalog);
    rederiver = new Rederiver(cube, catalog, wanted);
    for (Rejects.Waiting batch :
        catalog.rejects().waiting(snapshot.uuid(), snapshot.counts().rejected())) {
      for (Rejects.Entry entry : batch.entries()) {
        Reject reject = entry.reject();
        rejected
            .computeIfAbsent(reject.partition(), unused -> new LongOpenHashSet())
            .add(identity(reject.offset(), reject.value()));
      }
    }
  }

  /** An offset alone may also be that of a record in an earlier topic of the same name. */
  private static long identity(long offset, byte[] value) {
    return HashCommon.mix(offset) + Arrays.hashCode(value);
  }

  private @Nullable String pastOf(Field field) {
    Cube.Past past = cube.reading(field).before();
    return past == null ? null : past.value();
  }

  /** Why the first record that is not among the rejects could not be decoded, if there was one. */
  @Nullable String firstRejection() {
    return firstRejection;
  }

  /** Gives the events of all times, and then where reading began. */
  Mark read(Brokers brokers, long from, long to, Load load) {
    Mark fed =
        history
            .firstFed(from, to)
            .filter(mark -> mark.records() < cut.streamed())
            .orElse(new Mark(cut.progress().offsets(), cut.streamed(), 0));
    Map<Integer, Long> starts = new TreeMap<>();
    cut.progress()
        .offsets()
        .keySet()
        .forEach(
            partition ->
                starts.put(partition, Math.min(history.start(partition), history.end(partition))));
    Consumer<byte[], byte[]> consumer = brokers.newConsumer(new ByteArrayDeserializer());
    try {
      consume(consumer, starts, fed, load);
    } catch (OffsetOutOfRangeException expired) {
      throw lost();
    } catch (InterruptException stopping) {
      throw new StopWritingException("The server is stopping.");
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
    if (recordsSinceFirstFed != cut.streamed() - fed.records()) {
      throw lost();
    }
    return new Mark(starts, cut.streamed() - records, cut.progress().gaps().size());
  }

  private static TidecubeException lost() {
    return new TidecubeException(
        ErrorCode.CONFLICT,
        "Kafka no longer has every record that may have fed the range: some have expired or were compacted away. Refresh it from files.");
  }

  private void consume(
      Consumer<byte[], byte[]> consumer, Map<Integer, Long> starts, Mark fed, Load load) {
    Map<TopicPartition, Long> positions = new HashMap<>();
    starts.forEach(
        (partition, start) ->
            positions.put(new TopicPartition(cube.source().topic(), partition), start));
    consumer.assign(positions.keySet());
    positions.forEach(consumer::seek);
    double total = (double) left(positions);
    long heardAt = System.nanoTime();
    for (long left; (left = left(positions)) > 0; ) {
      job.report(1 - (double) left / total);
      consumer.pause(
          positions.keySet().stream()
              .filter(each -> requireNonNull(positions.get(each)) >= history.end(each.partition()))
              .toList());
      ConsumerRecords<byte[], byte[]> polled = consumer.poll(POLL_LIMIT);
      polled
          .partitions()
          .forEach(
              partition -> decode(partition.partition(), polled.records(partition), fed, load));
      polled.nextOffsets().forEach((partition, next) -> positions.put(partition, next.offset()));
      if (left(positions) < left) {
        heardAt = System.nanoTime();
      } else if (System.nanoTime() - heardAt > MAX_SILENCE.toNanos()) {
        throw new TidecubeException(
            ErrorCode.UNAVAILABLE,
            "The brokers stopped sending topic "
                + cube.source().topic()
                + ". Check them, and run this again.");
      }
    }
  }

  private long left(Map<TopicPartition, Long> positions) {
    return positions.entrySet().stream()
        .mapToLong(each -> Math.max(0, history.end(each.getKey().partition()) - each.getValue()))
        .sum();
  }

  private void decode(
      int partition, List<ConsumerRecord<byte[], byte[]>> polled, Mark fed, Load load) {
    long end = history.end(partition);
    long firstFed = fed.offset(partition);
    LongSet skipped = rejected.getOrDefault(partition, LongSet.of());
    for (int next = 0; next < polled.size() && polled.get(next).offset() < end; ) {
      long first = polled.get(next).offset();
      List<Field> inPast = new ArrayList<>();
      long batchEnd = end;
      for (Map.Entry<Field, Mark> past : pastEnds.entrySet()) {
        if (first < past.getValue().offset(partition)) {
          inPast.add(past.getKey());
          batchEnd = Math.min(batchEnd, past.getValue().offset(partition));
        }
      }
      for (; next < polled.size() && polled.get(next).offset() < batchEnd; next++) {
        long offset = polled.get(next).offset();
        byte[] value = polled.get(next).value();
        records++;
        recordsSinceFirstFed += offset >= firstFed ? 1 : 0;
        if (value != null && (skipped.isEmpty() || !skipped.contains(identity(offset, value)))) {
          String rejection = decoder.add(value, 0, value.length);
          firstRejection = firstRejection == null ? rejection : firstRejection;
        }
      }
      Decoded decoded = decoder.finish();
      if (decoded.events().size() > 0) {
        load.add(inPast.isEmpty() ? decoded : rederiver.apply(withPast(decoded.events(), inPast)));
      }
    }
  }

  /**
   * A record from before a field was stored keeps the value for the past, unless it has its own.
   */
  private Events withPast(Events events, List<Field> fields) {
    Map<Integer, Column> values = new HashMap<>(events.values());
    for (Field field : fields) {
      Object past = field.type().parse(requireNonNull(pastOf(field)));
      Column read = events.values(field.id());
      values.put(
          field.id(),
          Column.of(
              field.type(),
              IntStream.range(0, events.size())
                  .mapToObj(row -> Objects.requireNonNullElse(read.box(field.type(), row), past))
                  .toList()));
    }
    return new Events(events.size(), values, Map.of());
  }
}
