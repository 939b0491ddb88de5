package io.tidecube.load;

import io.tidecube.catalog.RecordCounts;
import io.tidecube.catalog.Reject;
import io.tidecube.catalog.TimeRanges;
import io.tidecube.column.Events;
import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.column.Selection;
import io.tidecube.decode.Decoded;
import io.tidecube.decode.EventDecoder;
import io.tidecube.dictionary.NumberingBuilder;
import io.tidecube.segment.LookupUse;
import io.tidecube.segment.Segment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One thread's share of a {@link Load}: it decodes, clips, numbers distinct values and rolls up.
 */
final class Lane {
  /** What a {@link Reject} holds. With no reason yet, it is to be decoded. */
  @SuppressWarnings("ArrayRecordComponent") // The bytes are only carried.
  record Input(
      int partition, long offset, byte @Nullable [] key, byte[] value, @Nullable String reason) {}

  /** What became of one batch. */
  record Outcome(
      RecordCounts counts, long clipped, List<Reject> rejects, Map<String, LookupUse> lookups) {}

  private final Loader loader;
  private final TimeRanges times;
  private final Supplier<EventDecoder> decoders;
  private final List<Segment> segments = new ArrayList<>();
  private final UnaryOperator<Events> filter;
  private @Nullable EventDecoder decoder;
  private final NumberingBuilder filling;

  Lane(Loader loader, TimeRanges times, Supplier<EventDecoder> decoders) {
    this.loader = loader;
    this.times = times;
    this.decoders = decoders;
    filter = loader.filters.get();
    filling = new NumberingBuilder(loader.cube, loader.dictionaries, loader.segmentBytes);
  }

  Outcome decode(List<Input> records) {
    if (decoder == null) {
      decoder = decoders.get();
      decoder.keepOnly(times);
    }
    List<Reject> rejects = new ArrayList<>();
    for (Input record : records) {
      String reason =
          record.reason != null ? record.reason : decoder.add(record.value, 0, record.value.length);
      if (reason != null) {
        rejects.add(new Reject(record.partition, record.offset, record.key, record.value, reason));
      }
    }
    Decoded decoded = decoder.finish();
    RecordCounts counts = decoded.counts(rejects.size(), 0);
    return new Outcome(
        keep(decoded.events(), counts),
        records.size() - counts.total(),
        rejects,
        decoded.lookups());
  }

  Outcome add(Decoded decoded) {
    Events all = decoded.events();
    Events events = all.size() == 0 || times.equals(TimeRanges.ALL) ? all : clip(all);
    return new Outcome(
        keep(events, new RecordCounts(events.size(), 0, 0, 0, 0)),
        all.size() - events.size(),
        List.of(),
        decoded.lookups());
  }

  /** Rolls up the events that pass the filter, and counts the others as filtered. */
  private RecordCounts keep(Events events, RecordCounts counts) {
    Events kept = events.size() == 0 ? events : filter.apply(events);
    if (kept.size() > 0) {
      filling.add(kept);
      if (filling.isFull()) {
        write();
      }
    }
    int dropped = events.size() - kept.size();
    return counts.plus(new RecordCounts(-dropped, 0, 0, dropped, 0));
  }

  private Events clip(Events events) {
    long[] time = ((LongColumn) events.values(Field.TIME_ID).plain()).values();
    int[] rows =
        IntStream.range(0, events.size()).filter(row -> times.contains(time[row])).toArray();
    return rows.length == events.size() ? events : events.take(new Selection(rows, rows.length));
  }

  private void write() {
    segments.add(filling.drain().write(loader.sink, loader.lineage));
  }

  List<Segment> finish() {
    if (!filling.isEmpty()) {
      write();
    }
    return segments;
  }
}
