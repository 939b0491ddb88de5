package io.tidecube.load;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.TimeRanges;
import io.tidecube.catalog.Writer;
import io.tidecube.column.Events;
import io.tidecube.column.Field;
import io.tidecube.cube.Cube;
import io.tidecube.decode.EventDecoder;
import io.tidecube.dictionary.GlobalDictionary;
import io.tidecube.dictionary.Shards;
import io.tidecube.environment.Daemons;
import io.tidecube.segment.FileSink;
import io.tidecube.segment.Lineage;
import io.tidecube.segment.LiveSegmentBuilder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Builds a cube's segments as its stream does, on every core. Its {@link Load}s, one after another,
 * share the threads and the dictionaries. One thread uses a loader.
 */
public final class Loader implements AutoCloseable {
  private static final long MIN_SEGMENT_BYTES = 4 << 20;

  /** A thread holds a segment, as much again to write it, and rows that wait for their ids. */
  private static final int SEGMENTS_PER_THREAD = 3;

  final Cube cube;
  final FileSink sink;
  final Lineage lineage;
  final Map<Field, GlobalDictionary> dictionaries = new LinkedHashMap<>();
  final Runnable checkCancelled;
  final int threads;
  final long segmentBytes;
  final ExecutorService pool;
  Supplier<UnaryOperator<Events>> filters = UnaryOperator::identity;

  /** Takes an eighth of the heap, and the dictionaries. The check throws to stop the work. */
  public Loader(
      Catalog catalog, Writer.Leased writer, Cube cube, Lineage lineage, Runnable checkCancelled) {
    this.cube = cube;
    this.lineage = lineage;
    this.checkCancelled = checkCancelled;
    sink = catalog.sink(writer);
    cube.distinctFields()
        .forEach(
            field ->
                dictionaries.put(field, new GlobalDictionary(catalog, writer, field, Shards.ALL)));
    long budget = Runtime.getRuntime().maxMemory() / 8 / SEGMENTS_PER_THREAD;
    threads =
        (int)
            Math.max(
                1,
                Math.min(Runtime.getRuntime().availableProcessors(), budget / MIN_SEGMENT_BYTES));
    segmentBytes = Math.min(LiveSegmentBuilder.MAX_BYTES, budget / threads);
    pool = Executors.newFixedThreadPool(threads, Daemons.named("tidecube-load-" + cube.name()));
  }

  /**
   * Starts a load.
   *
   * @param times keeps the events whose time, floored to the grain, is among these
   * @param decoders gives each thread its own, once it meets a record
   */
  public Load begin(TimeRanges times, Supplier<EventDecoder> decoders) {
    return new Load(this, times, decoders);
  }

  /** Starts a load of events that are decoded already. */
  public Load begin(TimeRanges times) {
    return begin(
        times,
        () -> {
          throw new IllegalStateException("This load takes no records");
        });
  }

  /** Has later loads pass their events through a filter, of which each thread gets its own. */
  public void keepOnly(Supplier<UnaryOperator<Events>> newFilter) {
    filters = newFilter;
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }
}
