package io.tidecube.refresh;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.Reject;
import io.tidecube.catalog.Rejects;
import io.tidecube.catalog.TimeRanges;
import io.tidecube.decode.EventDecoder;
import io.tidecube.load.Load;
import io.tidecube.load.Loader;
import io.tidecube.load.RunningJob;
import io.tidecube.segment.Lineage;
import io.tidecube.segment.Segment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decodes a cube's rejects under its present definition, and adds those that now fit. */
final class Replay {
  private final RunningJob job;
  private final CubeSnapshot cube;
  private final EventDecoder ofTopic;
  private final EventDecoder ofText;
  private final EventDecoder ofParquet;
  private final List<Rejects.Replayed> replayed = new ArrayList<>();
  private final List<Segment> segments = new ArrayList<>();
  private long stillRejected;
  private @Nullable String reason;

  Replay(RunningJob job) {
    this.job = job;
    cube = job.cube();

    ofTopic = EventDecoder.forTopic(cube.cube(), job.catalog());
    ofText = EventDecoder.ofFiles(cube.cube(), job.catalog(), false);
    ofParquet = EventDecoder.ofFiles(cube.cube(), job.catalog(), true);
  }

  /** Takes the rejects up to a number. */
  void run(long last) {
    try (Loader loader = job.loader(cube, Lineage.Origin.REFRESH)) {
      Iterator<Rejects.Waiting> batches =
          job.catalog().rejects().waiting(cube.uuid(), last).iterator();
      Rejects.Waiting batch = batches.hasNext() ? batches.next() : null;
      while (batch != null) {
        TimeRanges times = batch.times();
        try (Load load = loader.begin(times)) {
          for (;
              batch != null && batch.times().equals(times);
              batch = batches.hasNext() ? batches.next() : null) {
            job.report(Math.max(0, 1 - (double) batch.first() / (double) Math.max(1, last)));
            decode(batch, load);
          }
          segments.addAll(load.finish().segments());
        }
      }
    }
    long events = Segment.eventsOf(segments);
    String result =
        JsonNodeFactory.instance
            .objectNode()
            .put("added", events)
            .put(
                "left_out",
                replayed.stream().mapToLong(batch -> batch.which().cardinality()).sum() - events)
            .put("still_rejected", stillRejected)
            .put("reason", reason)
            .toString();
    job.catalog()
        .rejects()
        .replay(job.writer(), cube.definitionVersion(), replayed, segments, result);
  }

  private void decode(Rejects.Waiting batch, Load load) {
    BitSet decoded = new BitSet();
    for (Rejects.Entry entry : batch.entries()) {
      byte[] value = entry.reject().value();
      String rejection = decoderOf(entry.reject()).add(value, 0, value.length);
      if (rejection == null) {
        decoded.set((int) (entry.number() - batch.first()));
      } else {
        stillRejected++;
        reason = reason == null ? rejection : reason;
      }
    }
    Stream.of(ofTopic, ofText, ofParquet)
        .map(EventDecoder::finish)
        .filter(some -> some.events().size() > 0)
        .forEach(load::add);
    if (!decoded.isEmpty()) {
      replayed.add(new Rejects.Replayed(batch.first(), batch.times(), decoded));
    }
  }

  private EventDecoder decoderOf(Reject reject) {
    return switch (reject.partition()) {
      case Reject.FILE -> ofText;
      case Reject.TYPED_FILE -> ofParquet;
      default -> ofTopic;
    };
  }
}
