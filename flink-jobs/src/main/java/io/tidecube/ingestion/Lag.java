package io.tidecube.ingestion;

import io.tidecube.catalog.StreamProgress;
import io.tidecube.kafka.Topic;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** How far a cube is behind its topic, from the log ends seen over time. */
final class Lag {
  private static final int MAX_SIGHTINGS = 256;

  private record Sighting(Instant at, List<Long> ends) {
    long beyond(Map<Integer, Long> offsets) {
      long records = 0;
      for (int partition = 0; partition < ends.size() && !offsets.isEmpty(); partition++) {
        records += Math.max(0, ends.get(partition) - offsets.getOrDefault(partition, 0L));
      }
      return records;
    }
  }

  /** Oldest first, each with other ends than the one before. */
  private final List<Sighting> sightings = new ArrayList<>();

  private String topicId = "";

  synchronized void saw(Topic topic, List<Long> ends, Instant now) {
    if (!topic.id().equals(topicId)) {
      topicId = topic.id();
      sightings.clear();
    }
    if (!sightings.isEmpty() && sightings.get(sightings.size() - 1).ends.equals(ends)) {
      return;
    }
    if (sightings.size() == MAX_SIGHTINGS) {
      // The longer the lag, the less its last second matters.
      for (int i = MAX_SIGHTINGS - 1; i > 0; i -= 2) {
        sightings.remove(i);
      }
    }
    sightings.add(new Sighting(now, ends));
  }

  synchronized long records(StreamProgress progress) {
    if (sightings.isEmpty()) {
      return progress.backlog();
    }
    return sightings.get(sightings.size() - 1).beyond(offsetsIn(progress));
  }

  synchronized double seconds(StreamProgress progress, Instant now) {
    while (sightings.size() > 1 && sightings.get(0).beyond(offsetsIn(progress)) == 0) {
      sightings.remove(0);
    }
    return sightings.isEmpty() || records(progress) == 0
        ? 0
        : Math.max(0, Duration.between(sightings.get(0).at, now).toMillis()) / 1000.0;
  }

  /** Offsets in a topic that has since been created again say nothing of the new one. */
  private Map<Integer, Long> offsetsIn(StreamProgress progress) {
    return progress.topicId() == null || topicId.equals(progress.topicId())
        ? progress.offsets()
        : Map.of(0, 0L);
  }
}
